use tapsight_vision::{Error, Frame, Image, PixelFormat, Rect, RowOrder};

fn colour(x: usize, y: usize) -> [u8; 3] {
    [x as u8, y as u8, (x * 7 + y * 13) as u8]
}

#[test]
fn every_layout_shows_the_same_picture_and_crops_alike() {
    let (width, height) = (9, 6);
    for format in [PixelFormat::Rgb, PixelFormat::Bgr, PixelFormat::Rgba, PixelFormat::Bgra] {
        for order in [RowOrder::TopDown, RowOrder::BottomUp] {
            let stride = width * format.bytes() + 5;
            let mut bytes = vec![0xEE; stride * height - 5];
            for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
                let stored = if order == RowOrder::TopDown { y } else { height - 1 - y };
                for (offset, value) in format.rgb_offsets().into_iter().zip(colour(x, y)) {
                    bytes[stored * stride + x * format.bytes() + offset] = value;
                }
            }
            let frame = Frame::new(&bytes, width, height, stride, format, order).unwrap();
            assert_eq!(frame.rgb(8, 5), colour(8, 5));
            let crop = frame.crop(Rect::new(2, 1, 7, 3)).unwrap().convert(PixelFormat::Rgb);
            let expected: Vec<u8> = (1..4).flat_map(|y| (2..9).flat_map(move |x| colour(x, y))).collect();
            assert_eq!(crop.bytes(), expected, "{format} {order:?}");
        }
    }
}

#[test]
fn conversion_keeps_gray_and_alpha() {
    let gray = Image::new(vec![0, 77, 255], 3, 1, PixelFormat::Gray).unwrap();
    let wide = gray.frame().convert(PixelFormat::Bgra);
    assert_eq!(wide.bytes()[4..8], [77, 77, 77, 255]);
    assert_eq!(wide.frame().convert(PixelFormat::Gray), gray);
    let clear = Image::new(vec![1, 2, 3, 4], 1, 1, PixelFormat::Rgba).unwrap();
    assert_eq!(clear.frame().convert(PixelFormat::Bgra).bytes(), [3, 2, 1, 4]);
}

#[test]
fn impossible_frames_are_refused() {
    let bytes = [0; 48];
    let new = |width, height, stride| Frame::new(&bytes, width, height, stride, PixelFormat::Rgb, RowOrder::TopDown);
    assert!(new(4, 4, 12).is_ok());
    for (width, height, stride) in [(0, 4, 12), (4, 0, 12), (4, 4, 11), (4, 5, 12), (4, 4, usize::MAX)] {
        assert!(matches!(new(width, height, stride), Err(Error::BadFrame(_))), "{width} {height} {stride}");
    }
    assert!(matches!(new(usize::MAX, 2, 12), Err(Error::TooLarge { .. })));
    for rect in [Rect::new(1, 1, 4, 1), Rect::new(0, 0, 0, 1), Rect::new(usize::MAX, 0, 2, 2)] {
        assert!(matches!(new(4, 4, 12).unwrap().crop(rect), Err(Error::OutsideFrame { .. })), "{rect}");
    }
}
