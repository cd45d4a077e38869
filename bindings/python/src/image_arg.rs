//! Whatever a caller passes as an image, as a frame.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::{PyArrayDyn, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyMemoryView, PyString};
use tapsight::frame::check_size;
use tapsight::{Frame, Image, PixelFormat, RowOrder, files};

use crate::errors::{ImageError, OrRaise};
use crate::picture::Picture;

/// An image argument: an array, a PIL image, a `Picture`, a path or encoded bytes. Take one as a parameter, and call
/// [`ImageArg::frame`] inside `py.detach`.
pub struct ImageArg(Pixels);

enum Pixels {
    /// The frame points into the array's memory, and lives as long as `_array` and no longer.
    Borrowed {
        _array: Py<PyAny>,
        frame: Frame<'static>,
    },
    Owned(Arc<Image>),
}

impl From<Arc<Image>> for ImageArg {
    fn from(image: Arc<Image>) -> Self {
        Self(Pixels::Owned(image))
    }
}

impl ImageArg {
    /// The pixels. An array's are not copied.
    pub fn frame(&self) -> Frame<'_> {
        match &self.0 {
            Pixels::Borrowed { frame, .. } => *frame,
            Pixels::Owned(image) => image.frame(),
        }
    }

    /// The pixels, to keep. Those that were decoded are not copied again.
    pub fn into_image(self) -> Image {
        match self.0 {
            Pixels::Owned(image) => Arc::unwrap_or_clone(image),
            Pixels::Borrowed { .. } => self.frame().to_image(),
        }
    }

    fn decoded(py: Python<'_>, decode: impl FnOnce() -> tapsight::Result<Image> + Send) -> PyResult<Self> {
        Ok(Self(Pixels::Owned(Arc::new(py.detach(decode).or_raise()?))))
    }

    fn from_array(array: &Bound<'_, PyUntypedArray>) -> PyResult<Self> {
        let refuse = || {
            let (shape, dtype) = (array.shape(), array.dtype());
            ImageError::new_err(format!("an image array is uint8, HxW, HxWx3 or HxWx4: got {dtype} of shape {shape:?}"))
        };
        let bytes = array.cast::<PyArrayDyn<u8>>().map_err(|_| refuse())?;
        let (height, width, channels) = match *array.shape() {
            [height, width] => (height, width, 1),
            [height, width, channels @ (1 | 3 | 4)] => (height, width, channels),
            _ => return Err(refuse()),
        };
        check_size(width, height).or_raise()?;
        let Some((format, lowest_channel)) = format_of(width, channels, array.strides()) else {
            return Self::from_array(array.call_method0("copy")?.cast()?);
        };
        let row = width * channels;
        // NumPy gives an axis of length one any stride it likes.
        let step = if height == 1 { row as isize } else { array.strides()[0] };
        let stride = step.unsigned_abs();
        if stride < row {
            return Self::from_array(array.call_method0("copy")?.cast()?);
        }
        let order = if step < 0 { RowOrder::BottomUp } else { RowOrder::TopDown };
        let lowest = step.min(0) * (height as isize - 1) + lowest_channel;
        // SAFETY: by the shape and strides just checked, the slice runs from the array's lowest byte to its highest,
        // which lie in one allocation. `_array` keeps that alive, and NumPy does not resize an array that is referred
        // to. As with NumPy's own functions, the caller must not write to it from another thread during a call.
        let memory = unsafe { std::slice::from_raw_parts(bytes.data().offset(lowest), stride * (height - 1) + row) };
        let frame = Frame::new(memory, width, height, stride, format, order).or_raise()?;
        Ok(Self(Pixels::Borrowed { _array: array.clone().into_any().unbind(), frame }))
    }
}

/// The format of an array whose pixels lie side by side, and the offset of a pixel's first byte in memory.
fn format_of(width: usize, channels: usize, strides: &[isize]) -> Option<(PixelFormat, isize)> {
    if width > 1 && strides[1] != channels as isize {
        return None;
    }
    match (channels, strides.get(2)) {
        (1, _) => Some((PixelFormat::Gray, 0)),
        (3, Some(1)) => Some((PixelFormat::Rgb, 0)),
        // `bgr[..., ::-1]`, the usual way to hand over OpenCV's pictures.
        (3, Some(-1)) => Some((PixelFormat::Bgr, -2)),
        (4, Some(1)) => Some((PixelFormat::Rgba, 0)),
        _ => None,
    }
}

impl FromPyObject<'_, '_> for ImageArg {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let py = object.py();
        if let Ok(array) = object.cast::<PyUntypedArray>() {
            Self::from_array(&array)
        } else if let Ok(picture) = object.cast::<Picture>() {
            Ok(Self(Pixels::Owned(picture.get().image())))
        } else if let Ok(bytes) = object.cast::<PyBytes>() {
            let bytes = bytes.as_bytes();
            Self::decoded(py, || files::decode(bytes))
        } else if object.is_instance_of::<PyByteArray>() || object.is_instance_of::<PyMemoryView>() {
            py.get_type::<PyBytes>().call1((object,))?.extract()
        } else if object.is_instance_of::<PyString>() || object.hasattr("__fspath__")? {
            let path: PathBuf = object.extract()?;
            Self::decoded(py, || files::load(path))
        } else if object.hasattr("getbands")? {
            let (width, height) = object.getattr("size")?.extract()?;
            check_size(width, height).or_raise()?;
            py.import("tapsight._pillow")?.call_method1("to_array", (object,))?.extract()
        } else {
            let given = object.get_type().name()?;
            Err(PyTypeError::new_err(format!("an image is a uint8 array, a PIL image, a path or bytes, not {given}")))
        }
    }
}
