//! Templates, sets of them, and the matcher for successive frames.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyMapping};
use tapsight::FindOptions;
use tapsight::overlay::Canvas;
use tapsight::template::{DEFAULT_THRESHOLD, NamedHits, Scales};

use crate::errors::{InputError, OrRaise, blame};
use crate::geometry::{BoxArg, BoxTuple, box_tuple};
use crate::image_arg::ImageArg;
use crate::notebook::{self, shown};
use crate::picture::Picture;
use crate::shared::Shared;

/// A number, or the least and the greatest.
struct ScaleArg(Scales);

impl FromPyObject<'_, '_> for ScaleArg {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let one = object.extract::<f32>().map(Scales::from);
        let scales = one.or_else(|_| object.extract::<[f32; 2]>().map(|[min, max]| Scales { min, max }));
        scales.map(Self).map_err(|_| InputError::new_err(format!("a scale is a number or (min, max): got {}", *object)))
    }
}

fn options(scale: Option<ScaleArg>, region: Option<BoxArg>, threshold: Option<f32>, ignore_color: bool) -> FindOptions {
    let (scale, region) = (scale.map(|scale| scale.0).unwrap_or_default(), region.map(|region| region.0));
    FindOptions { scale, region, threshold: threshold.unwrap_or(DEFAULT_THRESHOLD), ignore_color }
}

/// One occurrence of a template.
#[pyclass(frozen, eq, from_py_object, module = "tapsight")]
#[derive(Clone, PartialEq)]
pub struct Hit(pub tapsight::Hit);

#[pymethods]
impl Hit {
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

    /// From 0 to 1, where 1 is a perfect match.
    #[getter]
    fn score(&self) -> f32 {
        self.0.score
    }

    /// The occurrence's size over the template's.
    #[getter]
    fn scale(&self) -> f32 {
        self.0.scale
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        self.r#box().into_pyobject(py)?.hash()
    }

    fn _repr_png_<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        notebook::png(this)
    }

    fn __repr__(&self) -> String {
        format!("<Hit {}>", self.0)
    }
}

/// The place that came closest to being a hit.
#[pyclass(frozen, from_py_object, module = "tapsight")]
#[derive(Clone)]
pub struct NearMiss(pub tapsight::NearMiss);

#[pymethods]
impl NearMiss {
    /// Its box, score and scale.
    #[getter]
    fn place(&self) -> Hit {
        Hit(self.0.place)
    }

    /// What failed: "shape", "color" or "scale".
    #[getter]
    fn reason(&self) -> &'static str {
        self.0.reason.name()
    }

    fn _repr_png_<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        notebook::png(this)
    }

    fn __repr__(&self) -> String {
        format!("<NearMiss {}>", self.0)
    }
}

type Named = BTreeMap<String, Vec<Hit>>;

pub fn wrap(hits: Vec<tapsight::Hit>) -> Vec<Hit> {
    hits.into_iter().map(Hit).collect()
}

pub fn shown_hits(py: Python<'_>, screen: ImageArg, hits: Vec<tapsight::Hit>) -> PyResult<Bound<'_, PyAny>> {
    shown(py, screen, hits, wrap, |canvas, hits| canvas.hits(hits))
}

fn wrap_named(hits: NamedHits) -> Named {
    hits.into_iter().map(|(name, hits)| (name, wrap(hits))).collect()
}

fn unwrap(hits: Vec<Hit>) -> Vec<tapsight::Hit> {
    hits.into_iter().map(|hit| hit.0).collect()
}

/// A picture to look for. Its alpha, if it has one, is the mask.
#[pyclass(frozen, module = "tapsight")]
pub struct Template(pub tapsight::Template);

#[pymethods]
impl Template {
    #[new]
    pub fn new(py: Python<'_>, image: ImageArg) -> PyResult<Self> {
        py.detach(|| tapsight::Template::new(&image.frame())).map(Self).or_raise()
    }

    /// `(width, height)` in pixels.
    #[getter]
    fn size(&self) -> (usize, usize) {
        self.0.size()
    }

    /// Every occurrence, once, best first.
    ///
    /// `scale` is a number or `(min, max)`, and 0.5 to 2 by default. `threshold` is 0.8 by default.
    #[pyo3(signature = (screen, scale=None, *, region=None, threshold=None, ignore_color=false))]
    fn find_all<'py>(
        &self,
        py: Python<'py>,
        screen: ImageArg,
        scale: Option<ScaleArg>,
        region: Option<BoxArg>,
        threshold: Option<f32>,
        ignore_color: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let hits = py
            .detach(|| self.0.find_all(&screen.frame(), &options(scale, region, threshold, ignore_color)))
            .or_raise()?;
        shown_hits(py, screen, hits)
    }

    /// The best occurrence, or None.
    #[pyo3(signature = (screen, scale=None, *, region=None, threshold=None, ignore_color=false))]
    fn find<'py>(
        &self,
        py: Python<'py>,
        screen: ImageArg,
        scale: Option<ScaleArg>,
        region: Option<BoxArg>,
        threshold: Option<f32>,
        ignore_color: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let hit =
            py.detach(|| self.0.find(&screen.frame(), &options(scale, region, threshold, ignore_color))).or_raise()?;
        shown(py, screen, hit, |hit| hit.map(Hit), |canvas, hit| canvas.hits(hit.as_slice()))
    }

    /// What came closest and why it is no hit. None where there is a hit, or nothing comes close.
    #[pyo3(signature = (screen, scale=None, *, region=None, threshold=None, ignore_color=false))]
    fn near_miss<'py>(
        &self,
        py: Python<'py>,
        screen: ImageArg,
        scale: Option<ScaleArg>,
        region: Option<BoxArg>,
        threshold: Option<f32>,
        ignore_color: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let miss = py
            .detach(|| self.0.near_miss(&screen.frame(), &options(scale, region, threshold, ignore_color)))
            .or_raise()?;
        shown(py, screen, miss, |miss| miss.map(NearMiss), |canvas, miss| miss.iter().fold(canvas, Canvas::near_miss))
    }

    fn _repr_png_(&self) -> Vec<u8> {
        tapsight::files::encode_png(&self.0.image().frame())
    }

    fn __repr__(&self) -> String {
        format!("<Template {}x{}>", self.size().0, self.size().1)
    }
}

/// Named templates that share the work on a frame. Where two explain the same place, the better one gets it.
///
/// It takes a mapping from names to images or templates, or a folder of pictures.
#[pyclass(frozen, module = "tapsight")]
pub struct TemplateSet(pub tapsight::TemplateSet);

#[pymethods]
impl TemplateSet {
    #[new]
    pub fn new(py: Python<'_>, templates: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(folder) = templates.extract::<PathBuf>() {
            return py.detach(|| tapsight::load_templates(folder)).map(Self).or_raise();
        }
        let mut named = Vec::new();
        for item in templates.cast::<PyMapping>()?.items()? {
            let (name, value): (String, Bound<'_, PyAny>) = item.extract()?;
            let template = match value.cast::<Template>() {
                Ok(template) => Ok(template.get().0.clone()),
                Err(_) => value.extract().and_then(|image| Template::new(py, image)).map(|template| template.0),
            };

            named.push((name.clone(), template.map_err(|error| blame(py, &name, error))?));
        }
        tapsight::TemplateSet::new(named).map(Self).or_raise()
    }

    /// The names, in order.
    #[getter]
    fn names(&self) -> Vec<String> {
        self.0.names().to_vec()
    }

    /// `{name: hits}`, with every name. The options are those of `Template.find_all`.
    #[pyo3(signature = (screen, scale=None, *, region=None, threshold=None, ignore_color=false))]
    fn find_all<'py>(
        &self,
        py: Python<'py>,
        screen: ImageArg,
        scale: Option<ScaleArg>,
        region: Option<BoxArg>,
        threshold: Option<f32>,
        ignore_color: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let hits = py
            .detach(|| self.0.find_all(&screen.frame(), &options(scale, region, threshold, ignore_color)))
            .or_raise()?;
        shown(py, screen, hits, wrap_named, |canvas, hits| canvas.named_hits(hits))
    }

    fn __getitem__(&self, name: String) -> PyResult<Template> {
        self.0.get(&name).cloned().map(Template).ok_or_else(|| PyKeyError::new_err(name))
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.0.names().into_pyobject(py)?.try_iter()
    }

    fn __len__(&self) -> usize {
        self.0.names().len()
    }

    fn __repr__(&self) -> String {
        format!("<TemplateSet of {}>", self.__len__())
    }
}

/// Follows a set from frame to frame. What it remembers saves time, and never changes an answer.
#[pyclass(frozen, module = "tapsight")]
struct Matcher(Shared<tapsight::Matcher>);

#[pymethods]
impl Matcher {
    #[new]
    #[pyo3(signature = (templates, scale=None, *, region=None, threshold=None, ignore_color=false))]
    fn new(
        templates: &TemplateSet,
        scale: Option<ScaleArg>,
        region: Option<BoxArg>,
        threshold: Option<f32>,
        ignore_color: bool,
    ) -> PyResult<Self> {
        let matcher = tapsight::Matcher::new(templates.0.clone(), options(scale, region, threshold, ignore_color));
        matcher.map(Shared::new).map(Self).or_raise()
    }

    /// The device's scale, as learnt from the latest hits.
    #[getter]
    fn scale(&self, py: Python<'_>) -> Option<f32> {
        self.0.with(py, |matcher| matcher.scale())
    }

    /// Exactly what `TemplateSet.find_all` gives. Only the pixels that changed are searched again.
    fn find_all(&self, py: Python<'_>, screen: ImageArg) -> PyResult<Named> {
        self.0.with(py, |matcher| matcher.find_all(&screen.frame())).map(wrap_named).or_raise()
    }

    /// `(name, hit)` for one of those hits, or None. It tries the last places and the learnt scale first.
    fn find_any(&self, py: Python<'_>, screen: ImageArg) -> PyResult<Option<(String, Hit)>> {
        let owned = |(name, hit): (&str, _)| (name.to_owned(), Hit(hit));
        self.0.with(py, |matcher| matcher.find_any(&screen.frame()).map(|found| found.map(owned))).or_raise()
    }
}

#[derive(FromPyObject)]
enum Findings {
    Hit(Option<Hit>),
    Hits(Vec<Hit>),
    Named(Named),
    NearMiss(NearMiss),
}

/// The screen with a hit, a list of them, a set's `{name: hits}` or a near miss drawn on it. None draws nothing.
#[pyfunction]
fn draw_hits(py: Python<'_>, screen: ImageArg, hits: Findings) -> Picture {
    py.detach(|| {
        Canvas::draw(&screen.frame(), |canvas| match hits {
            Findings::Hit(hit) => canvas.hits(hit.map(|hit| hit.0).as_slice()),
            Findings::Hits(hits) => canvas.hits(&unwrap(hits)),
            Findings::Named(named) => {
                canvas.named_hits(&named.into_iter().map(|(name, hits)| (name, unwrap(hits))).collect())
            }
            Findings::NearMiss(miss) => canvas.near_miss(&miss.0),
        })
        .into()
    })
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Hit>()?;
    module.add_class::<NearMiss>()?;
    module.add_class::<Template>()?;
    module.add_class::<TemplateSet>()?;
    module.add_class::<Matcher>()?;
    module.add_function(wrap_pyfunction!(draw_hits, module)?)
}
