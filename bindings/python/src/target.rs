//! What the calls of a connected game are aimed at, and what they find.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use tapsight::screen::seconds;
use tapsight::script::Aim;
use tapsight::{Point, Target, Wanted};

use crate::errors::{InputError, OrRaise, in_range};
use crate::geometry::{BoxArg, BoxTuple, box_tuple};
use crate::script::ScreenElement;
use crate::templates::Template;

/// Where a target is.
#[pyclass(frozen, module = "tapsight")]
pub struct Found(pub tapsight::Found);

#[pymethods]
impl Found {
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

    /// The whole line or caption, for text.
    #[getter]
    fn text(&self) -> Option<&str> {
        self.0.text.as_deref()
    }

    /// How good the match or how sure the reading is, from 0 to 1.
    #[getter]
    fn score(&self) -> f32 {
        self.0.score
    }

    fn __repr__(&self) -> String {
        format!("<Found {}{}>", self.text().map_or(String::new(), |text| format!("{text:?} ")), self.0.rect)
    }
}

fn wanted(given: &Bound<'_, PyAny>) -> PyResult<Wanted> {
    if let Ok(text) = given.cast::<PyString>() {
        let text = text.to_cow()?;
        return given.py().detach(|| Wanted::named(&text)).or_raise();
    }
    if let Ok(found) = given.cast::<Found>() {
        return Ok(Wanted::Point(found.get().0.rect.center()));
    }
    if let Ok(element) = given.cast::<ScreenElement>() {
        return Ok(Wanted::Point(element.get().0.center()));
    }
    if let Ok(template) = given.cast::<Template>() {
        return Ok(Wanted::Template(template.get().0.clone()));
    }
    match given.extract::<[f32; 2]>() {
        Ok([x, y]) => Ok(Wanted::Point(Point { x, y })),
        Err(_) => Ok(Wanted::Template(Template::new(given.py(), given.extract()?)?.0)),
    }
}

/// A target with the keywords that go with it.
pub fn aimed(given: &Bound<'_, PyAny>, options: Option<&Bound<'_, PyDict>>) -> PyResult<Target> {
    let mut target = Target::from(wanted(given)?);
    for (name, value) in options.into_iter().flatten() {
        match name.extract::<String>()?.as_str() {
            "timeout" => {
                target.timeout =
                    value.extract::<Option<f64>>()?.map(|it| seconds(it, "timeout")).transpose().or_raise()?
            }
            "region" => target.region = value.extract::<Option<BoxArg>>()?.map(|region| region.0),
            "index" => target.index = in_range(&value)?,
            "exact" => target.exact = value.extract()?,
            name => {
                return Err(InputError::new_err(format!("no option {name:?}: use timeout, region, index or exact")));
            }
        }
    }
    Ok(target)
}

/// An element, a description, a Found or a point.
pub fn aim(given: &Bound<'_, PyAny>) -> PyResult<Aim> {
    if let Ok(element) = given.cast::<ScreenElement>() {
        return Ok(element.get().0.clone().into());
    } else if let Ok(description) = given.cast::<PyString>() {
        return Ok(Aim::Described(description.to_cow()?.into()));
    } else if let Ok(found) = given.cast::<Found>() {
        return Ok(found.get().0.rect.center().into());
    }
    let wrong = |_| InputError::new_err(format!("give one element, a description or a point: got {given}"));
    given.extract::<[f32; 2]>().map(|[x, y]| Point { x, y }.into()).map_err(wrong)
}
