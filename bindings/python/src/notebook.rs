//! Results that show themselves in a notebook, on the image that they came from. `_notebook.py` is the other half.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use tapsight::files;
use tapsight::overlay::Canvas;

use crate::image_arg::ImageArg;

/// Draws one result when it is called, and gives a PNG.
#[pyclass(frozen, module = "tapsight")]
struct Drawing(ImageArg, Box<dyn Fn(&mut Canvas) -> &mut Canvas + Send + Sync>);

#[pymethods]
impl Drawing {
    fn __call__(&self, py: Python<'_>) -> Vec<u8> {
        py.detach(|| files::encode_png(&Canvas::draw(&self.0.frame(), &self.1).frame()))
    }
}

/// What `wrap` makes of `found`. Outside a notebook that is all, so a result neither costs more nor keeps its image.
pub fn shown<'py, Found: Clone + Send + Sync + 'static, Wrapped: IntoPyObject<'py>>(
    py: Python<'py>,
    image: ImageArg,
    found: Found,
    wrap: impl FnOnce(Found) -> Wrapped,
    draw: impl for<'a> Fn(&'a mut Canvas, &Found) -> &'a mut Canvas + Send + Sync + 'static,
) -> PyResult<Bound<'py, PyAny>> {
    static IN_NOTEBOOK: PyOnceLock<bool> = PyOnceLock::new();
    if !*IN_NOTEBOOK.get_or_try_init(py, || py.import("builtins")?.hasattr("__IPYTHON__"))? {
        return wrap(found).into_bound_py_any(py);
    }
    let result = wrap(found.clone()).into_bound_py_any(py)?;
    let drawing = Drawing(image, Box::new(move |canvas| draw(canvas, &found)));
    py.import("tapsight._notebook")?.call_method1("remember", (result, drawing))
}

/// The `_repr_png_` of a result that came through [`shown`].
pub fn png<'py>(result: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    result.py().import("tapsight._notebook")?.call_method1("png", (result,))
}
