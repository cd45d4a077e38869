//! Boxes as Python has them: `(x, y, width, height)`.

use pyo3::prelude::*;
use tapsight::Rect;

use crate::errors::InputError;

/// A box as a result.
pub type BoxTuple = (usize, usize, usize, usize);

/// Turns a box into a result.
pub fn box_tuple(rect: Rect) -> BoxTuple {
    (rect.x, rect.y, rect.width, rect.height)
}

/// A box as an argument: any sequence of four numbers, rounded to whole pixels.
#[derive(Clone, Copy)]
pub struct BoxArg(pub Rect);

impl FromPyObject<'_, '_> for BoxArg {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match object.extract::<[f64; 4]>() {
            Ok(values) if values.iter().all(|value| value.is_finite() && *value >= 0.0) => {
                Ok(Self(values.map(|value| value.round() as usize).into()))
            }
            _ => Err(InputError::new_err(format!("a box is (x, y, width, height), none negative: got {}", *object))),
        }
    }
}
