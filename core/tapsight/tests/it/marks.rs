//! Marks on the sample game, whose art the network was not trained on.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tapsight::marks::{Given, MAX_GIVEN, Sign, Source};
use tapsight::sample::SampleGame;
use tapsight::text::{ReadText, TextLine};
use tapsight::{Device, Element, Frame, Image, Mark, MarkFinder, Marks, PixelFormat, Rect, RowOrder, VisionError};

fn screen(spec: &str) -> (Image, Vec<Element>) {
    let mut game = SampleGame::new(spec.parse().unwrap()).unwrap();
    game.sleep(std::time::Duration::from_secs(6));
    (game.capture().unwrap().to_image(), game.truth().elements)
}

fn find(image: &Image, given: &Given<'_>) -> Marks {
    MarkFinder::new(None).find(&image.frame(), given).unwrap()
}

fn on(found: &Marks, rect: Rect) -> Option<&Mark> {
    found.marks.iter().find(|mark| mark.rect.overlap(rect) > 0.4)
}

fn named(elements: &[Element], name: &str) -> Rect {
    elements.iter().find(|element| element.name == name).unwrap_or_else(|| panic!("no {name} in {elements:?}")).rect
}

fn paint(image: &mut Image, rect: Rect, level: u8) {
    let (bytes, stride) = (image.format().bytes(), image.frame().stride());
    for y in rect.y..rect.bottom() {
        image.bytes_mut()[y * stride..][rect.x * bytes..rect.right() * bytes].fill(level);
    }
}

/// Reads each box as its place, and counts them.
#[derive(Default)]
struct Places(AtomicUsize);

impl ReadText for Places {
    fn read_boxes(&self, _: &Frame<'_>, boxes: &[Rect]) -> Result<Vec<TextLine>, VisionError> {
        self.0.fetch_add(boxes.len(), Ordering::Relaxed);
        Ok(boxes.iter().map(|&rect| TextLine { rect, text: rect.to_string(), confidence: 1.0 }).collect())
    }

    fn find_boxes(&self, _: &Frame<'_>) -> Result<Vec<Rect>, VisionError> {
        unreachable!("marks find their own lines")
    }
}

#[test]
fn the_buttons_of_menus_get_marks_at_any_size() {
    for spec in
        ["@720x1280,start=title", "@1080x2400,start=shop", "@1920x1080,start=settings,lang=ja", "@540x960,start=lost"]
    {
        let (image, elements) = screen(&format!("sample{spec}"));
        let found = find(&image, &Given::default());
        for element in elements.iter().filter(|element| element.tappable) {
            let mark = on(&found, element.rect).unwrap_or_else(|| panic!("{spec}: {element:?} in\n{found}"));
            assert!(element.rect.contains(mark.rect.center()) && !mark.behind && mark.text.is_none(), "{spec}: {mark}");
        }
        assert!(found.marks.iter().map(|mark| mark.number).eq(1..=found.marks.len() as u32));
    }
}

#[test]
fn nothing_behind_a_dialog_outranks_it() {
    let (image, elements) = screen("sample,start=offer");
    let corner = Element { rect: Rect::new(10, 10, 90, 60), name: "under".into(), text: String::new(), tappable: true };
    let found = find(&image, &Given { elements: &[corner], ..Given::default() });
    assert_eq!(on(&found, named(&elements, "close")).unwrap().sign, Some(Sign::Close));
    assert!(found.dialog.is_some() && found.marks.is_sorted_by_key(|mark| mark.behind), "{found}");
    assert!(found.marks.iter().find(|mark| mark.source == Source::Element).unwrap().behind);
    assert_eq!(find(&screen("sample").0, &Given::default()).dialog, None);
}

#[test]
fn a_dimmed_button_that_stands_out_from_dark_art_is_behind_the_dialog() {
    for spec in ["sample:2@450x1000,style=pixel,start=item", "sample:2@854x480,start=inventory"] {
        let found = find(&screen(spec).0, &Given::default());
        let is_outside = |mark: &&Mark| mark.score > 0.5 && mark.rect.intersect(found.dialog.unwrap()).is_none();
        let outside: Vec<_> = found.marks.iter().filter(is_outside).collect();
        assert!(!outside.is_empty() && outside.iter().all(|mark| mark.behind), "{spec}: {found}");
    }
    // The map's buttons peep out under this one.
    let found = find(&screen("sample:7,start=offer").0, &Given::default());
    let low = found.marks.iter().filter(|mark| mark.score > 0.5 && mark.rect.y > 610);
    assert_eq!(low.map(|mark| mark.behind).collect::<Vec<_>>(), [true; 3], "{found}");
}

#[test]
fn a_button_its_caption_its_hit_and_its_element_are_one_mark() {
    let (image, elements) = screen("sample");
    let play = named(&elements, "play");
    let only = |found: Marks| {
        let marks: Vec<_> = found.marks.into_iter().filter(|mark| mark.rect.share_in(play) > 0.5).collect();
        assert_eq!(marks.len(), 1, "{marks:?}");
        marks[0].clone()
    };
    let read = MarkFinder::new(Some(Arc::new(Places::default()))).find(&image.frame(), &Given::default()).unwrap();
    let caption = read.lines.iter().find(|line| line.rect.share_in(play) > 0.9).unwrap().clone();
    assert_eq!(only(read).text, Some(caption.text));

    let hits = [("start", Rect::new(play.x + play.width / 4, play.y + 8, play.width / 2, play.height - 16))];
    let hit = only(find(&image, &Given { hits: &hits, ..Given::default() }));
    assert!(hit.source == Source::Template && hit.rect.overlap(play) > 0.7, "{hit}");
    let told = only(find(&image, &Given { elements: &elements, hits: &[("start", play)] }));
    assert_eq!((told.source, told.rect, told.name.as_deref()), (Source::Element, play, Some("start")));

    let disabled = Element { rect: play, name: String::new(), text: String::new(), tappable: false };
    assert_eq!(on(&find(&image, &Given { elements: &[disabled], ..Given::default() }), play), None);
}

#[test]
fn a_small_change_keeps_numbers_and_readings_and_is_seen() {
    let (mut image, elements) = screen("sample,start=settings");
    let reader = Arc::new(Places::default());
    let mut finder = MarkFinder::new(Some(reader.clone()));
    let before = finder.find(&image.frame(), &Given::default()).unwrap();
    let first_reads = reader.0.swap(0, Ordering::Relaxed);
    assert_eq!(finder.find(&image.frame(), &Given::default()).unwrap(), before);
    assert!(first_reads > 3 && reader.0.load(Ordering::Relaxed) == 0);

    let (whole, gone) = (image.clone(), on(&before, named(&elements, "back")).unwrap());
    let around = Rect::new(0, 0, gone.rect.right() + 16, gone.rect.bottom() + 16);
    paint(&mut image, around, 60);
    let after = finder.find(&image.frame(), &Given::default()).unwrap();
    assert!(on(&after, gone.rect).is_none_or(|mark| mark.score < 0.3), "{after}");
    for mark in before.marks.iter().filter(|mark| mark.score > 0.5 && mark.number != gone.number) {
        assert_eq!(on(&after, mark.rect).unwrap().number, mark.number);
    }
    let again = finder.find(&whole.frame(), &Given::default()).unwrap();
    assert_eq!(on(&again, gone.rect).map(|mark| (mark.number, mark.sign)), Some((gone.number, Some(Sign::Back))));

    let other = screen("sample@1280x720,start=shop").0;
    let fresh = MarkFinder::new(Some(reader)).find(&other.frame(), &Given::default()).unwrap();
    assert_eq!(finder.find(&other.frame(), &Given::default()).unwrap(), fresh);
}

#[test]
fn a_crowded_screen_says_how_many_were_cut() {
    let image = screen("sample,start=offer").0;
    let element = |index: usize| Element {
        rect: Rect::new(index * 10, 4, 9, 9),
        name: String::new(),
        text: String::new(),
        tappable: true,
    };
    let behind: Vec<_> = (0..70).map(element).collect();
    let found = find(&image, &Given { elements: &behind, ..Given::default() });
    assert_eq!(found.marks.len(), 40);
    assert!(found.cut >= 30);

    let error =
        MarkFinder::new(None).find(&image.frame(), &Given { elements: &vec![element(0); MAX_GIVEN + 1], hits: &[] });
    assert!(error.unwrap_err().to_string().contains("over the limit"));
}

#[test]
fn any_layout_of_pixels_and_any_shape_of_frame_will_do() {
    let image = screen("sample").0;
    let bgra = image.frame().convert(PixelFormat::Bgra);
    let flipped: Vec<u8> = bgra.frame().rows().rev().flatten().copied().collect();
    let (width, height) = (image.width(), image.height());
    let frame = Frame::new(&flipped, width, height, 4 * width, PixelFormat::Bgra, RowOrder::BottomUp).unwrap();
    assert_eq!(MarkFinder::new(None).find(&frame, &Given::default()).unwrap(), find(&image, &Given::default()));
    for (width, height) in [(1, 1), (3, 5000), (5000, 3), (97, 61), (1280, 720)] {
        let blank = Image::blank(width, height, PixelFormat::Gray).unwrap();
        assert_eq!(find(&blank, &Given::default()), Marks::default(), "{width}x{height}");
    }
}
