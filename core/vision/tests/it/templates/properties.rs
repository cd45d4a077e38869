//! What holds for any template and frame.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tapsight_vision::{FindOptions, Frame, Image, Matcher, PixelFormat, Rect, RowOrder, Template, TemplateSet};

use super::art::{Art, Dice, Screen, overlap};
use super::reference;

/// Bytes of difference up to which the reference's places must be found, and past which none may be.
const CLOSE: f32 = 14.0;
const FAR: f32 = 36.0;

fn art(dice: &mut Dice) -> Art {
    let [width, height] = [0; 2].map(|_| (20.0 + dice.roll(26.0)).round());
    // The dice's own state would give two pictures the same spots, a few rolls apart.
    let seed = dice.roll(1e7) as u64;
    if dice.roll(1.0) < 0.5 { Art::icon(width, seed) } else { Art::plate(width, height, dice.color()).spotted(seed) }
}

fn noise(dice: &mut Dice, (width, height): (usize, usize), format: PixelFormat, levels: f32) -> Image {
    let bytes = (0..width * height * format.bytes()).map(|_| 255 - dice.roll(levels) as u8).collect();
    Image::new(bytes, width, height, format).unwrap()
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_fast_search_finds_what_the_exhaustive_one_finds(seed: u64, scales in [0.6..2_f32, 0.6..2_f32]) {
        let mut dice = Dice(seed);
        let (wanted, other, mut screen) = (art(&mut dice), art(&mut dice), Screen::busy(310, 104, seed));
        let mut drawn = Vec::new();
        for (art, left, scale) in [(&wanted, 0.0, scales[0]), (&other, 104.0, 1.0), (&wanted, 208.0, scales[1])] {
            drawn.push(screen.draw(art, (left + dice.roll(9.0)).round(), dice.roll(9.0).round(), scale));
        }
        let (template, image, hits) = (wanted.image(), screen.image(), screen.find(&wanted));
        let matches = |a: Rect, b: Rect| overlap(a, b) > 0.6;
        for place in reference::search(&template, &image, &scales, CLOSE) {
            prop_assert!(hits.iter().any(|hit| matches(hit.rect, place)), "{place} is not among {hits:?}");
        }
        let scales: Vec<f32> = hits.iter().map(|hit| hit.scale).chain(scales).collect();
        let possible = reference::search(&template, &image, &scales, FAR);
        prop_assert!(possible.iter().any(|&place| matches(place, drawn[0])), "the reference is blind");
        for hit in &hits {
            prop_assert!(possible.iter().any(|&place| matches(hit.rect, place)), "{hit} is not there");
        }
    }

    #[test]
    fn the_layout_of_a_frame_does_not_matter(seed: u64, padding in 0..9_usize) {
        let mut dice = Dice(seed);
        let (wanted, mut screen) = (art(&mut dice), Screen::busy(150 + padding as u32, 101, seed));
        screen.draw(&wanted, dice.roll(70.0), dice.roll(30.0), 0.7 + dice.roll(0.8));
        let (template, expected) = (wanted.template(), screen.find(&wanted));
        prop_assert_eq!(expected.len(), 1);
        for format in [PixelFormat::Rgb, PixelFormat::Bgr, PixelFormat::Bgra] {
            let image = screen.image().frame().convert(format);
            let bytes: Vec<u8> = image.frame().rows().rev().flat_map(|row| [row, &[7; 9][..padding]].concat()).collect();
            let frame = Frame::new(&bytes, image.width(), 101, bytes.len() / 101, format, RowOrder::BottomUp).unwrap();
            prop_assert_eq!(&template.find_all(&frame, &FindOptions::default()).unwrap(), &expected);
        }
    }

    #[test]
    fn a_matcher_never_changes_the_answer(seed: u64, scale in 0.7..1.5_f32) {
        let mut dice = Dice(seed);
        let arts = [art(&mut dice), art(&mut dice), art(&mut dice)];
        let set = TemplateSet::new(["a", "b", "c"].into_iter().zip(arts.iter().map(Art::template))).unwrap();
        let options = FindOptions { region: (seed % 2 == 0).then_some(Rect::new(13, 7, 400, 250)), ..Default::default() };
        let [mut all, mut any] = [0; 2].map(|_| Matcher::new(set.clone(), options).unwrap());
        let mut screen = Screen::busy(400, 300, seed);
        for turn in 0..12 {
            let (x, y) = (dice.roll(380.0), dice.roll(280.0));
            match dice.roll(8.0) as usize {
                0 => screen = Screen::busy(400, 300 - turn % 2, dice.0),
                1 => _ = screen.draw(&Art::plate(1.0 + dice.roll(200.0), 1.0 + dice.roll(200.0), dice.color()), x, y, 1.0),
                2 => {}
                which => _ = screen.draw(&arts[which % 3], x, y, if which == 7 { 1.0 } else { scale }),
            }
            let image = screen.image();
            let expected = set.find_all(&image.frame(), &options).unwrap();
            prop_assert_eq!(&all.find_all(&image.frame()).unwrap(), &expected);
            match any.find_any(&image.frame()).unwrap() {
                Some((name, hit)) => prop_assert!(expected[name].contains(&hit), "{hit} is not in {expected:?}"),
                None => prop_assert!(expected.values().all(Vec::is_empty)),
            }
        }
    }

    #[test]
    fn any_sizes_give_a_sound_answer(
        seed: u64,
        sizes in [(1..40_usize, 1..12_usize), (1..90_usize, 1..50_usize)],
        formats in prop::array::uniform2(prop::sample::select(&[PixelFormat::Gray, PixelFormat::Rgb, PixelFormat::Rgba][..])),
        levels in prop::array::uniform2(prop::sample::select(&[1.0, 12.0, 255.0_f32][..])),
        (least, ratio, threshold, ignore_color) in (0.1..2_f32, 1.0..5_f32, 0.01..1_f32, any::<bool>()),
    ) {
        let [picture, screen] = [0, 1].map(|side| noise(&mut Dice(seed), sizes[side], formats[side], levels[side]));
        let template = Template::new(&picture.frame()).unwrap();
        let options = FindOptions { threshold, ignore_color, ..FindOptions::at_scale(least..=least * ratio) };
        let hits = template.find_all(&screen.frame(), &options).unwrap();
        for hit in &hits {
            prop_assert!((threshold..=1.0).contains(&hit.score) && screen.frame().crop(hit.rect).is_ok(), "{hit}");
        }
        prop_assert!(template.near_miss(&screen.frame(), &options).unwrap().is_none() || hits.is_empty());
    }
}

/// A few cases, or as many as `PROPTEST_CASES` asks for.
fn config() -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(24, |cases| cases.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Default::default()
    }
}
