//! Reading text and numbers.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use tapsight::models::Models;
use tapsight::overlay::Canvas;
use tapsight::text::{Number, ReadText, TextLine, TextTracker, Unit, parse_number};
use tapsight::{Rect, TextOptions, TextReader};

use crate::boundary::{self, Versioned, call, make, required};
use crate::frame::{ts_frame, ts_image, ts_rect};
use crate::status::{Result, ts_status};

/// There is no number, or it is not sure.
pub const TS_NUMBER_NONE: u32 = 0;
/// A number that is neither a percentage nor a time.
pub const TS_NUMBER_COUNT: u32 = 1;
/// A number of hundredths.
pub const TS_NUMBER_PERCENT: u32 = 2;
/// A time, in seconds.
pub const TS_NUMBER_SECONDS: u32 = 3;

/// What a text reader expects. A null field has its default, and so has every field where a function is given null.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ts_text_options {
    /// `sizeof(ts_text_options)`.
    pub struct_size: u32,
    /// Codes with commas between them: "ja,en".
    pub languages: *const c_char,
    /// The game's own words, with commas between them. They settle what the pixels leave in doubt.
    pub words: *const c_char,
}

// SAFETY: `repr(C)`, its size comes first, and all of its fields may be zero.
unsafe impl Versioned for ts_text_options {}

/// A number that was read.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ts_number {
    /// One of `TS_NUMBER_*`.
    pub unit: u32,
    /// Such as 12400000 for "12.4M", 35 for "35/120" and 90 for "01:30". NaN where there is no number.
    pub value: f64,
    /// What it is out of, such as 120 for "35/120". Otherwise NaN.
    pub total: f64,
}

impl From<Option<Number>> for ts_number {
    fn from(number: Option<Number>) -> Self {
        let unit = number.map_or(TS_NUMBER_NONE, |number| match number.unit {
            Unit::Count => TS_NUMBER_COUNT,
            Unit::Percent => TS_NUMBER_PERCENT,
            Unit::Seconds => TS_NUMBER_SECONDS,
        });
        let total = number.and_then(|number| number.total).unwrap_or(f64::NAN);
        Self { unit, value: number.map_or(f64::NAN, |number| number.value), total }
    }
}

/// One line of text.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ts_line {
    /// What it says, or "". It is valid until the lines are freed.
    pub text: *const c_char,
    /// Where it is.
    pub rect: ts_rect,
    /// From 0 to 1. Below 0.8 the reading is a guess.
    pub confidence: f32,
    /// The one number in the line, if the reading is sure.
    pub number: ts_number,
}

/// A list of lines.
pub struct ts_lines {
    items: Vec<ts_line>,
    /// What the items' texts point into.
    _texts: Vec<CString>,
    lines: Vec<TextLine>,
}

impl From<Vec<TextLine>> for ts_lines {
    fn from(lines: Vec<TextLine>) -> Self {
        // The recogniser's alphabet has no zero.
        let texts: Vec<_> = lines.iter().map(|line| CString::new(line.text.as_str()).unwrap_or_default()).collect();
        let items = lines.iter().zip(&texts).map(|(line, text)| ts_line {
            text: text.as_ptr(),
            rect: line.rect.into(),
            confidence: line.confidence,
            number: line.number().into(),
        });
        Self { items: items.collect(), _texts: texts, lines }
    }
}

/// How many lines there are. 0 for null.
#[unsafe(no_mangle)]
pub extern "C" fn ts_lines_count(lines: Option<&ts_lines>) -> usize {
    lines.map_or(0, |lines| lines.items.len())
}

/// The array of lines, which is valid until they are freed. Null for null.
#[unsafe(no_mangle)]
pub extern "C" fn ts_lines_items(lines: Option<&ts_lines>) -> *const ts_line {
    lines.map_or(std::ptr::null(), |lines| lines.items.as_ptr())
}

/// A copy of `frame` with the lines boxed and numbered from 1. Free the result with `ts_image_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_lines_overlay(
    lines: Option<&ts_lines>,
    frame: *const ts_frame,
    out: Option<&mut MaybeUninit<*mut ts_image>>,
) -> ts_status {
    make(out, || {
        // SAFETY: the header's contract.
        let (frame, lines) = (unsafe { ts_frame::view(frame, "frame") }?, required(lines, "lines")?);
        Ok(ts_image(Canvas::draw(&frame, |canvas| canvas.text_lines(&lines.lines))))
    })
}

/// Frees a list of lines.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_lines_free(lines: *mut ts_lines) {
    // SAFETY: the header's contract.
    unsafe { boundary::free(lines) }
}

/// Finds and reads text.
pub struct ts_text_reader {
    pub(crate) reader: TextReader,
    tracker: TextTracker,
}

/// The pointer is null or valid for the call. Null with no count asks for the whole frame.
unsafe fn rects(boxes: *const ts_rect, count: usize) -> Result<Option<Vec<Rect>>> {
    // SAFETY: this function's own contract.
    let given = unsafe { boundary::array(boxes, count, "boxes") }?;
    Ok((!boxes.is_null()).then(|| given.iter().map(|&rect| rect.into()).collect()))
}

/// Makes a reader, and downloads its model on first use. Free the result with `ts_text_reader_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_text_reader_new(
    options: *const ts_text_options,
    out: Option<&mut MaybeUninit<*mut ts_text_reader>>,
) -> ts_status {
    let list = |text: Option<&str>| text.unwrap_or("").split_terminator(',').map(String::from).collect();
    make(out, || {
        let mut wanted = TextOptions::default();
        if !options.is_null() {
            // SAFETY: the header's contract.
            unsafe {
                let given = boundary::read(options, "options")?;
                wanted.languages = list(boundary::optional_text(given.languages, "options->languages")?);
                wanted.words = list(boundary::optional_text(given.words, "options->words")?);
            }
        }
        let reader = TextReader::new(&Models::default(), &wanted)?;
        Ok(ts_text_reader { tracker: reader.tracker(), reader })
    })
}

/// Reads one line in each of `count` boxes. With null and 0, finds and reads every line, in reading order. `alphabet`
/// is null, or lists the only characters that the text can hold. Free the result with `ts_lines_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_text_read(
    reader: Option<&ts_text_reader>,
    frame: *const ts_frame,
    boxes: *const ts_rect,
    count: usize,
    alphabet: *const c_char,
    out: Option<&mut MaybeUninit<*mut ts_lines>>,
) -> ts_status {
    make(out, || {
        // SAFETY: the header's contract.
        let (frame, boxes, alphabet) = unsafe {
            (ts_frame::view(frame, "frame")?, rects(boxes, count)?, boundary::optional_text(alphabet, "alphabet")?)
        };
        let reader = required(reader, "reader")?.reader.with_alphabet(alphabet)?;
        Ok(boxes.map_or_else(|| reader.read_all(&frame), |boxes| reader.read_boxes(&frame, &boxes))?.into())
    })
}

/// Like `ts_text_read`, but reads only what changed since this function's last call on the reader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_text_track(
    reader: Option<&mut ts_text_reader>,
    frame: *const ts_frame,
    boxes: *const ts_rect,
    count: usize,
    out: Option<&mut MaybeUninit<*mut ts_lines>>,
) -> ts_status {
    make(out, || {
        // SAFETY: the header's contract.
        let (frame, boxes) = unsafe { (ts_frame::view(frame, "frame")?, rects(boxes, count)?) };
        let tracker = &mut required(reader, "reader")?.tracker;
        Ok(match boxes {
            Some(boxes) => tracker.read_boxes(&frame, &boxes)?.into(),
            None => tracker.read_all(&frame)?.into(),
        })
    })
}

/// Frees a text reader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_text_reader_free(reader: *mut ts_text_reader) {
    // SAFETY: the header's contract.
    unsafe { boundary::free(reader) }
}

/// The one number in `text`, such as "12,345", "35/120" or "01:59:30". It needs no model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_parse_number(text: *const c_char, out: Option<&mut MaybeUninit<ts_number>>) -> ts_status {
    call(|| {
        // SAFETY: the header's contract.
        required(out, "out")?.write(parse_number(unsafe { boundary::text(text, "text") }?).into());
        Ok(())
    })
}
