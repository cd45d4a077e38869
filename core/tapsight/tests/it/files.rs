use std::io::Cursor;

use image::{DynamicImage, ImageFormat, RgbImage};
use tapsight::{Fault, Frame, PixelFormat, RowOrder, files};

const FORMATS: [ImageFormat; 4] = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Bmp];

fn picture() -> DynamicImage {
    RgbImage::from_fn(40, 24, |x, y| [x as u8 * 6, y as u8 * 10, 128].into()).into()
}

fn encoded(picture: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn the_format_is_told_by_content() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("盤面 'é' $1.txt");
    for format in FORMATS {
        std::fs::write(&path, encoded(&picture(), format)).unwrap();
        let image = files::load(&path).unwrap();
        assert_eq!((image.width(), image.height()), (40, 24));
        let seen = image.frame().rgb(20, 12);
        assert!(seen.iter().zip([120, 120, 128]).all(|(a, b)| a.abs_diff(b) < 6), "{format:?}: {seen:?}");
    }
}

#[test]
fn sixteen_bits_become_eight() {
    let deep = encoded(&picture().into_rgb16().into(), ImageFormat::Png);
    assert_eq!(files::decode(&deep).unwrap().bytes(), picture().as_bytes());
}

#[test]
fn a_file_cut_off_anywhere_is_refused() {
    for format in FORMATS {
        let whole = encoded(&picture(), format);
        // A PNG's pixels are complete before its last checksums and its closing chunk.
        let needed = whole.len() - if format == ImageFormat::Png { 20 } else { 0 };
        for length in 0..needed {
            let error = files::decode(&whole[..length]).expect_err(&format!("{format:?} cut at {length}"));
            assert_eq!(error.fault(), Fault::Image);
        }
    }
}

#[test]
fn an_oversized_picture_is_refused_from_its_header() {
    let mut bmp = encoded(&picture(), ImageFormat::Bmp);
    bmp[18..26].copy_from_slice(&[20_000_u32.to_le_bytes(); 2].concat());
    assert!(files::decode(&bmp).unwrap_err().to_string().contains("20000x20000 pixels is over the limit"));
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shot.png");
    for (contents, cause) in [("", "it is empty"), ("<html>", "not a PNG, JPEG, WebP or BMP")] {
        std::fs::write(&path, contents).unwrap();
        let message = files::load(&path).unwrap_err().to_string();
        assert!(message.contains("shot.png") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_capture_with_no_alpha_saves_opaque_and_upright() {
    let bytes = [1, 2, 3, 0, 9, 9, 4, 5, 6, 0];
    let frame = Frame::new(&bytes, 1, 2, 6, PixelFormat::Bgra, RowOrder::BottomUp).unwrap();
    assert_eq!(files::decode(&files::encode_png(&frame)).unwrap().bytes(), [6, 5, 4, 3, 2, 1]);
}
