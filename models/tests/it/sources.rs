//! Folders, memory and the engine's library.

use std::fs;

use ndarray::Array4;
use tapsight_models::manifest::{DINOV2, OCR_DETECTOR};
use tapsight_models::{Dinov2, Engine, Models, Net, Precision, State};
use tapsight_vision::identity::Embed;
use tapsight_vision::{Image, PixelFormat};
use tempfile::tempdir;

use crate::loopback::{FILE, Serve, Server, contents};

fn detect(models: &Models) -> tapsight_vision::Result<Vec<f32>> {
    let input = Array4::from_shape_fn((2, 3, 32, 64), |(item, _, y, x)| ((x / (3 + item) + y / 5) % 2) as f32);
    Ok(Net::of_file(models, &OCR_DETECTOR).run(&[input.view().into_dyn()])?[0].iter().copied().collect())
}

#[test]
fn a_folder_is_filled_only_on_request_and_its_files_are_kept() {
    let (server, home) = (Server::start(&[Serve::Well]), tempdir().unwrap());
    let models = server.models(home.path(), &[]).folder(home.path().join("モデル"));
    let error = models.require(&FILE).unwrap_err().to_string();
    assert!(error.contains("tapsight models fetch ocr --to") && server.requests().is_empty(), "{error}");

    assert_eq!(models.fetch(&FILE).unwrap().state, State::Ready);
    let path = home.path().join("モデル/net/inference.onnx");
    assert_eq!(fs::read(&path).unwrap(), contents());

    fs::write(&path, "my own").unwrap();
    assert_eq!(models.fetch(&FILE).unwrap().state, State::Custom);
    assert_eq!(models.read(&FILE).unwrap(), "my own");
}

#[test]
fn a_model_in_memory_needs_no_file_and_both_engines_agree_on_it() {
    let contents = Models::default().read(&OCR_DETECTOR).unwrap();
    let empty = tempdir().unwrap();
    let models = Models::default().folder(empty.path()).memory(&OCR_DETECTOR, contents);
    let [ort, tract] = [Engine::Ort, Engine::Tract].map(|engine| detect(&models.clone().engine(engine)).unwrap());
    assert_eq!((ort.len(), tract.len()), (2 * 32 * 64, 2 * 32 * 64));
    assert!(ort.iter().zip(&tract).all(|(a, b)| (a - b).abs() < 1e-3));
}

#[test]
fn contents_that_are_no_model_are_named() {
    let picture = Image::blank(14, 14, PixelFormat::Rgb).unwrap();
    let cut_off = Models::default().read(&OCR_DETECTOR).unwrap().slice(..100_000);
    for contents in [cut_off, "".into(), "version https://git-lfs.github.com/spec/v1\n".into()] {
        let models = Models::default().memory(&OCR_DETECTOR, contents.clone()).memory(&DINOV2, contents);
        let error = detect(&models).unwrap_err().to_string();
        assert!(error.contains(&OCR_DETECTOR.label()) && error.contains("cut off"), "{error}");
        let error = Dinov2::new(&models, Precision::Full).unwrap().features(&[picture.frame()]).unwrap_err();
        assert!(error.to_string().contains(&DINOV2.label()), "{error}");
    }
}

#[test]
fn weights_that_end_early_are_named() {
    let cut_off = Models::default().read(&DINOV2).unwrap().slice(..5_000_000);
    let model = Dinov2::new(&Models::default().memory(&DINOV2, cut_off), Precision::Int8).unwrap();
    let error = model.features(&[Image::blank(14, 14, PixelFormat::Rgb).unwrap().frame()]).unwrap_err().to_string();
    assert!(error.contains("cannot read its tensor") && error.contains("cut off"), "{error}");
}

#[test]
fn a_library_is_never_searched_for() {
    let error = detect(&Models::default().engine(Engine::Ort).onnxruntime("libm.so.6")).unwrap_err().to_string();
    assert!(error.contains("libm.so.6: No such file") && error.contains("TAPSIGHT_ENGINE=tract"), "{error}");
}

#[test]
fn a_gpu_that_the_library_lacks_is_an_error_and_no_silent_fallback() {
    let error = detect(&Models::default().engine(Engine::DirectMl)).unwrap_err().to_string();
    assert!(error.contains("directml"), "{error}");
}
