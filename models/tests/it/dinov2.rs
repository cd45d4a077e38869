//! Our graph and our kernel against Hugging Face transformers, whose vectors `tests/data/make_vectors.py` keeps.

use tapsight_models::{Dinov2, Engine, Models, Precision};
use tapsight_vision::identity::{Embed, Features};
use tapsight_vision::{Error, Image, PixelFormat};

const WIDTH: usize = 384;
const PICTURES: [(i32, i32, i32); 4] = [(224, 224, 0), (224, 224, 1), (224, 224, 2), (112, 70, 1)];

/// Rings on a chequered ramp.
fn picture((width, height, seed): (i32, i32, i32)) -> Image {
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).flat_map(|(x, y)| {
        let ring = ((x - width / 3).pow(2) + (y - height / 2).pow(2)) / (300 + 500 * seed);
        let square = (x / (9 + 8 * seed) + y / 20) % 2;
        let inside = [ring * 60 + 40 * seed, 255 - ring * 30, ring * 110];
        if ring < 7 { inside } else { [x, y + 90 * square, 200 - 120 * square] }.map(|value| value as u8)
    });
    Image::new(pixels.collect(), width as usize, height as usize, PixelFormat::Rgb).unwrap()
}

fn model(engine: Engine, precision: Precision) -> Dinov2 {
    Dinov2::new(&Models::default().engine(engine), precision).unwrap()
}

fn features(model: &Dinov2, which: &[usize]) -> Vec<Features> {
    let pictures: Vec<Image> = which.iter().map(|&index| picture(PICTURES[index])).collect();
    model.features(&pictures.iter().map(Image::frame).collect::<Vec<_>>()).unwrap()
}

fn cosine(a: &[f32], b: &[f32]) -> f64 {
    assert_eq!(a.len(), b.len());
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum::<f64>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

fn assert_like_transformers(model: &Dinov2, which: &[usize], least: f64) -> Vec<Features> {
    let kept = include_bytes!("../data/dinov2.f32").as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
    let kept: Vec<f32> = kept.collect();
    let ours = features(model, which);
    assert_eq!(ours.len(), which.len());
    for (index, ours) in which.iter().zip(&ours) {
        let (whole, patch) = kept[index * 2 * WIDTH..][..2 * WIDTH].split_at(WIDTH);
        let cosines = [cosine(&ours.whole, whole), cosine(&ours.patches[ours.patches.len() - WIDTH..], patch)];
        println!("{}, picture {index}: {cosines:.7?}", model.name());
        assert!(cosines.iter().all(|&cosine| cosine >= least), "picture {index}: {cosines:?}");
    }
    ours
}

#[test]
fn both_engines_match_transformers_and_each_other() {
    let (ort, tract) = (model(Engine::Ort, Precision::Full), model(Engine::Tract, Precision::Full));
    for which in [&[0, 1, 2][..], &[3]] {
        let [a, b] = [&ort, &tract].map(|model| assert_like_transformers(model, which, 0.9999));
        for (a, b) in a.iter().zip(&b) {
            assert!(cosine(&a.whole, &b.whole) > 0.9999 && cosine(&a.patches, &b.patches) > 0.9999);
        }
    }
}

#[test]
fn eight_bits_stay_close_and_do_not_depend_on_the_batch() {
    let model = model(Engine::Ort, Precision::Int8);
    let together = assert_like_transformers(&model, &[0, 1, 2], 0.99);
    assert_eq!(features(&model, &[1])[0], together[1]);
}

#[test]
fn our_kernel_matches_transformers_in_any_batch() {
    for (precision, least) in [(Precision::Full, 0.9999), (Precision::Int8, 0.99)] {
        let model = Dinov2::new(&Models::default(), precision).unwrap();
        let together = assert_like_transformers(&model, &[0, 1, 2], least);
        assert_like_transformers(&model, &[3], least);
        assert_eq!(features(&model, &[1])[0], together[1]);
    }
}

#[test]
fn the_name_tells_what_really_runs() {
    let name = |engine, precision| model(engine, precision).name();
    assert_eq!(name(Engine::Tract, Precision::Int8), name(Engine::Ort, Precision::Full));
    assert_ne!(name(Engine::Ort, Precision::Int8), name(Engine::Ort, Precision::Full));
}

#[test]
fn pictures_of_a_wrong_size_are_refused() {
    let model = model(Engine::Tract, Precision::Full);
    for sizes in [&[(13, 14)][..], &[(14, 14), (28, 14)], &[(910, 910)]] {
        let pictures: Vec<Image> = sizes.iter().map(|&(w, h)| Image::blank(w, h, PixelFormat::Rgb).unwrap()).collect();
        let result = model.features(&pictures.iter().map(Image::frame).collect::<Vec<_>>());
        assert!(matches!(result, Err(Error::BadInput(_))), "{sizes:?}");
    }
    assert_eq!(model.features(&[]), Ok(Vec::new()));
}
