//! Reading text and numbers.

use pyo3::prelude::*;
use tapsight::models::Models;
use tapsight::overlay::Canvas;
use tapsight::text::{self, ReadText};
use tapsight::{Rect, TextOptions};

use crate::errors::OrRaise;
use crate::geometry::{BoxArg, BoxTuple, box_tuple};
use crate::image_arg::ImageArg;
use crate::notebook::shown;
use crate::picture::Picture;
use crate::shared::Shared;

/// One line of text. `str()` gives what it says.
#[pyclass(frozen, eq, from_py_object, module = "tapsight")]
#[derive(Clone, PartialEq)]
pub struct TextLine(pub text::TextLine);

#[pymethods]
impl TextLine {
    /// What it says. Empty where the box holds no text.
    #[getter]
    fn text(&self) -> &str {
        &self.0.text
    }

    /// `(x, y, width, height)`.
    #[getter]
    fn r#box(&self) -> BoxTuple {
        box_tuple(self.0.rect)
    }

    /// The middle of the box.
    #[getter]
    fn center(&self) -> (f32, f32) {
        self.0.rect.center().into()
    }

    /// From 0 to 1. Below 0.8 the reading is a guess.
    #[getter]
    fn confidence(&self) -> f32 {
        self.0.confidence
    }

    /// The one number in the line, or None when unsure.
    #[getter]
    fn number(&self) -> Option<Number> {
        self.0.number().map(Number)
    }

    fn __str__(&self) -> &str {
        &self.0.text
    }

    fn __repr__(&self) -> String {
        format!("<TextLine {:?} at {}, confidence {:.2}>", self.0.text, self.0.rect, self.0.confidence)
    }
}

/// A number that was read. `int()` and `float()` give its value.
#[pyclass(frozen, module = "tapsight")]
pub struct Number(pub text::Number);

#[pymethods]
impl Number {
    /// Such as 12400000 for "12.4M", 35 for "35/120" and 90 for "01:30".
    #[getter]
    fn value(&self) -> f64 {
        self.0.value
    }

    /// What it is out of, such as 120 for "35/120".
    #[getter]
    fn total(&self) -> Option<f64> {
        self.0.total
    }

    /// "count", "percent" or "seconds".
    #[getter]
    fn unit(&self) -> &'static str {
        self.0.unit.name()
    }

    fn __float__(&self) -> f64 {
        self.0.value
    }

    fn __int__(&self) -> i128 {
        self.0.value as i128
    }

    /// Compares as its value does, so that `read_number(...) == 35` means what it says.
    fn __richcmp__<'py>(&self, other: &Bound<'py, PyAny>, op: pyo3::basic::CompareOp) -> PyResult<Bound<'py, PyAny>> {
        self.0.value.into_pyobject(other.py())?.rich_compare(other, op)
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        self.0.value.into_pyobject(py)?.hash()
    }

    fn __repr__(&self) -> String {
        format!("<Number {}>", self.0)
    }
}

fn rects(boxes: Option<Vec<BoxArg>>) -> Option<Vec<Rect>> {
    boxes.map(|boxes| boxes.into_iter().map(|rect| rect.0).collect())
}

fn wrap(lines: Vec<text::TextLine>) -> Vec<TextLine> {
    lines.into_iter().map(TextLine).collect()
}

/// Reads other `languages` than Japanese and English, or expects a game's own `words`.
#[pyclass(frozen, module = "tapsight")]
pub struct TextReader(pub tapsight::TextReader, pub TextOptions);

impl TextReader {
    pub fn shared(py: Python<'_>) -> PyResult<Self> {
        py.detach(tapsight::TextReader::shared).map(|reader| Self(reader, TextOptions::default())).or_raise()
    }

    fn lines(
        &self,
        py: Python<'_>,
        image: &ImageArg,
        boxes: Option<Vec<BoxArg>>,
        alphabet: Option<&str>,
    ) -> PyResult<Vec<text::TextLine>> {
        let reader = self.0.with_alphabet(alphabet).or_raise()?;
        let lines = py.detach(|| match rects(boxes) {
            Some(boxes) => reader.read_boxes(&image.frame(), &boxes),
            None => reader.read_all(&image.frame()),
        });
        lines.or_raise()
    }
}

#[pymethods]
impl TextReader {
    #[new]
    #[pyo3(signature = (*, languages=None, words=None))]
    pub fn new(py: Python<'_>, languages: Option<Vec<String>>, words: Option<Vec<String>>) -> PyResult<Self> {
        let options = TextOptions { languages: languages.unwrap_or_default(), words: words.unwrap_or_default() };
        py.detach(|| tapsight::TextReader::new(&Models::default(), &options))
            .map(|reader| Self(reader, options))
            .or_raise()
    }

    /// As `tapsight.read_text`.
    #[pyo3(signature = (image, r#box=None, *, alphabet=None))]
    fn read_text(
        &self,
        py: Python<'_>,
        image: ImageArg,
        r#box: Option<BoxArg>,
        alphabet: Option<&str>,
    ) -> PyResult<String> {
        let lines = self.lines(py, &image, r#box.map(|rect| vec![rect]), alphabet)?;
        Ok(lines.into_iter().map(|line| line.text).collect::<Vec<_>>().join("\n"))
    }

    /// As `tapsight.read_lines`.
    #[pyo3(signature = (image, boxes=None, *, alphabet=None))]
    fn read_lines<'py>(
        &self,
        py: Python<'py>,
        image: ImageArg,
        boxes: Option<Vec<BoxArg>>,
        alphabet: Option<&str>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let lines = self.lines(py, &image, boxes, alphabet)?;
        shown(py, image, lines, wrap, |canvas, lines| canvas.text_lines(lines))
    }

    /// As `tapsight.read_number`.
    #[pyo3(signature = (image, r#box=None))]
    fn read_number(&self, py: Python<'_>, image: ImageArg, r#box: Option<BoxArg>) -> PyResult<Option<Number>> {
        let rect = r#box.map_or_else(|| image.frame().bounds(), |rect| rect.0);
        Ok(py.detach(|| self.0.read_number(&image.frame(), rect)).or_raise()?.map(Number))
    }
}

/// Reads frame after frame, and only what changed.
#[pyclass(frozen, module = "tapsight")]
struct TextTracker(Shared<text::TextTracker>);

#[pymethods]
impl TextTracker {
    #[new]
    #[pyo3(signature = (reader=None))]
    fn new(py: Python<'_>, reader: Option<&TextReader>) -> PyResult<Self> {
        let tracker = match reader {
            Some(reader) => reader.0.tracker(),
            None => TextReader::shared(py)?.0.tracker(),
        };
        Ok(Self(Shared::new(tracker)))
    }

    /// As `tapsight.read_lines`.
    #[pyo3(signature = (image, boxes=None))]
    fn read_lines(&self, py: Python<'_>, image: ImageArg, boxes: Option<Vec<BoxArg>>) -> PyResult<Vec<TextLine>> {
        let lines = self.0.with(py, |tracker| match rects(boxes) {
            Some(boxes) => tracker.read_boxes(&image.frame(), &boxes),
            None => tracker.read_all(&image.frame()),
        });
        lines.map(wrap).or_raise()
    }
}

/// The one line in `box`, or "" where it holds none. With no box, every line of the image, one to a row.
///
/// `alphabet` lists the only characters that the text can hold.
#[pyfunction]
#[pyo3(signature = (image, r#box=None, *, alphabet=None))]
fn read_text(py: Python<'_>, image: ImageArg, r#box: Option<BoxArg>, alphabet: Option<&str>) -> PyResult<String> {
    TextReader::shared(py)?.read_text(py, image, r#box, alphabet)
}

/// A line for each of `boxes`. With none, every line of the image, in reading order.
#[pyfunction]
#[pyo3(signature = (image, boxes=None, *, alphabet=None))]
fn read_lines<'py>(
    py: Python<'py>,
    image: ImageArg,
    boxes: Option<Vec<BoxArg>>,
    alphabet: Option<&str>,
) -> PyResult<Bound<'py, PyAny>> {
    TextReader::shared(py)?.read_lines(py, image, boxes, alphabet)
}

/// The number in `box`, or in an image that is one line. None when unsure.
#[pyfunction]
#[pyo3(signature = (image, r#box=None))]
fn read_number(py: Python<'_>, image: ImageArg, r#box: Option<BoxArg>) -> PyResult<Option<Number>> {
    TextReader::shared(py)?.read_number(py, image, r#box)
}

/// The one number in `text`, such as "12,345", "35/120", "01:59:30", "x15" or "1.2万". None when unsure.
#[pyfunction]
fn parse_number(text: &str) -> Option<Number> {
    text::parse_number(text).map(Number)
}

/// A copy of `image` with the lines boxed and numbered from 1.
#[pyfunction]
fn draw_lines(py: Python<'_>, image: ImageArg, lines: Vec<TextLine>) -> Picture {
    let lines: Vec<_> = lines.into_iter().map(|line| line.0).collect();
    py.detach(|| Canvas::draw(&image.frame(), |canvas| canvas.text_lines(&lines)).into())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<TextLine>()?;
    module.add_class::<Number>()?;
    module.add_class::<TextReader>()?;
    module.add_class::<TextTracker>()?;
    module.add_function(wrap_pyfunction!(read_text, module)?)?;
    module.add_function(wrap_pyfunction!(read_lines, module)?)?;
    module.add_function(wrap_pyfunction!(read_number, module)?)?;
    module.add_function(wrap_pyfunction!(parse_number, module)?)?;
    module.add_function(wrap_pyfunction!(draw_lines, module)?)
}
