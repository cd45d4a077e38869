//! Outlines that the styles share.

use std::f32::consts::TAU;

use tiny_skia::{Path, PathBuilder, Rect};

use super::pen::Xy;

fn built(draw: impl FnOnce(&mut PathBuilder)) -> Path {
    let mut path = PathBuilder::new();
    draw(&mut path);
    path.finish().expect("the art has no empty shape")
}

pub fn oval((x, y): Xy, rx: f32, ry: f32) -> Path {
    built(|path| Rect::from_ltrb(x - rx, y - ry, x + rx, y + ry).into_iter().for_each(|bounds| path.push_oval(bounds)))
}

pub fn circle(center: Xy, radius: f32) -> Path {
    oval(center, radius, radius)
}

pub fn line(points: &[Xy]) -> Path {
    built(|path| {
        path.move_to(points[0].0, points[0].1);
        points[1..].iter().for_each(|&(x, y)| path.line_to(x, y));
    })
}

pub fn polygon(points: &[Xy]) -> Path {
    rounded(points, 0.0)
}

/// A curve from `from` to `to` that leans toward `bend`.
pub fn arc(from: Xy, bend: Xy, to: Xy) -> Path {
    built(|path| {
        path.move_to(from.0, from.1);
        path.quad_to(bend.0, bend.1, to.0, to.1);
    })
}

/// A polygon whose corners are rounded from `reach` along each side, or from its middle if that is nearer.
pub fn rounded(points: &[Xy], reach: f32) -> Path {
    built(|path| {
        for (index, &(x, y)) in points.iter().enumerate() {
            let toward = |step: usize| {
                let (other_x, other_y) = points[(index + step) % points.len()];
                let part = (reach / (other_x - x).hypot(other_y - y)).min(0.5);
                (x + (other_x - x) * part, y + (other_y - y) * part)
            };
            let (enter, leave) = (toward(points.len() - 1), toward(1));
            if index == 0 {
                path.move_to(enter.0, enter.1)
            } else {
                path.line_to(enter.0, enter.1)
            }
            if reach > 0.0 {
                path.quad_to(x, y, leave.0, leave.1);
            }
        }
        path.close();
    })
}

/// A rectangle, by its centre and half its width and height.
pub fn slab((x, y): Xy, rx: f32, ry: f32, round: f32) -> Path {
    rounded(&[(x - rx, y - ry), (x + rx, y - ry), (x + rx, y + ry), (x - rx, y + ry)], round)
}

/// `count` points around the origin, clockwise from the top, taking `radii` in turn.
pub fn ring(count: usize, radii: &[f32]) -> Vec<Xy> {
    let point = |(index, radius): (usize, &f32)| {
        let (sin, cos) = (index as f32 / count as f32 * TAU).sin_cos();
        (sin * radius, -cos * radius)
    };
    radii.iter().cycle().take(count).enumerate().map(point).collect()
}

pub fn heart() -> Path {
    built(|path| {
        path.move_to(0.0, -0.4);
        path.cubic_to(0.25, -0.95, 1.0, -0.65, 0.76, 0.0);
        path.cubic_to(0.62, 0.36, 0.14, 0.72, 0.0, 0.74);
        path.cubic_to(-0.14, 0.72, -0.62, 0.36, -0.76, 0.0);
        path.cubic_to(-1.0, -0.65, -0.25, -0.95, 0.0, -0.4);
        path.close();
    })
}

pub fn droplet() -> Path {
    built(|path| {
        path.move_to(0.0, -0.82);
        path.cubic_to(0.2, -0.7, 0.64, -0.2, 0.64, 0.2);
        path.cubic_to(0.64, 0.96, -0.64, 0.96, -0.64, 0.2);
        path.cubic_to(-0.64, -0.2, -0.2, -0.7, 0.0, -0.82);
        path.close();
    })
}
