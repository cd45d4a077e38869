//! Pickling, which `copy` and `multiprocessing` also go through. A result travels without the image that it came from.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pyclass::boolean_struct::True;
use pyo3::types::{PyDict, PyType};
use pyo3::{PyClass, PyTypeInfo};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tapsight::{Image, identity};

use crate::audit::Findings;
use crate::board::{Board, Cell};
use crate::embedder::{Embedder, Recipe};
use crate::errors::{InputError, OrRaise};
use crate::fingerprint::Comparison;
use crate::identity::{Gallery, Match, Registry, Sighting};
use crate::map::Exploration;
use crate::marks::{Element, Mark, Marks};
use crate::picture::Picture;
use crate::run::{Run, Step};
use crate::screen::{Diff, ScreenState};
use crate::script::ScreenElement;
use crate::shared::Shared;
use crate::swaps::{Rules, Swap};
use crate::templates::{Hit, NearMiss, Template, TemplateSet};
use crate::text::{Number, TextLine, TextReader};

/// Goes up when an older pickle can no longer be read.
const VERSION: u32 = 1;

type Object<'py> = Bound<'py, PyAny>;

trait Pickled: PyClass<Frozen = True> + Sync + for<'py> IntoPyObject<'py> {
    fn state<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>>;
    fn restore(state: &Object<'_>) -> PyResult<Self>;
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a result is plain data")
}

fn parsed<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    serde_json::from_str(json).map_err(|cause| InputError::new_err(format!("the pickle is damaged: {cause}")))
}

/// Classes that are plain data, each with what to store and how to make it again.
macro_rules! as_json {
    ($($class:ty: |$this:ident| $stored:expr, $make:expr;)*) => {$(
        impl Pickled for $class {
            fn state<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
                let $this = self;
                json($stored).into_bound_py_any(py)
            }

            fn restore(state: &Object<'_>) -> PyResult<Self> {
                parsed(state.extract()?).map($make)
            }
        }
    )*};
}

as_json! {
    Board: |it| it.inner(), |board| Board::wrap(board, None);
    Cell: |it| it, |cell| cell;
    Comparison: |it| &it.0, Comparison;
    Element: |it| &it.0, Element;
    Exploration: |it| it, |exploration| exploration;
    Findings: |it| &it.0, Findings;
    Hit: |it| &it.0, Hit;
    Mark: |it| &it.0, Mark;
    Marks: |it| &it.found, |found| Marks { found, image: None };
    Match: |it| &it.0, Match;
    NearMiss: |it| &it.0, NearMiss;
    Number: |it| &it.0, Number;
    Rules: |it| &it.0, Rules;
    Run: |it| it, |run| run;
    ScreenElement: |it| &it.0, ScreenElement;
    ScreenState: |it| it, |state| state;
    Sighting: |it| &it.0, Sighting;
    Step: |it| it, |step| step;
    Swap: |it| &it.0, Swap;
    TextLine: |it| &it.0, TextLine;
}

impl Pickled for Picture {
    fn state<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let image = self.image();
        (image.bytes(), image.width(), image.height(), json(&image.format())).into_bound_py_any(py)
    }

    fn restore(state: &Object<'_>) -> PyResult<Self> {
        let (bytes, width, height, format): (Vec<u8>, _, _, String) = state.extract()?;
        Ok(Image::new(bytes, width, height, parsed(&format)?).or_raise()?.into())
    }
}

impl Pickled for Diff {
    fn state<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        (json(&self.diff), Picture::from(self.after.frame().to_image())).into_bound_py_any(py)
    }

    fn restore(state: &Object<'_>) -> PyResult<Self> {
        let (diff, after): (String, _) = state.extract()?;
        Ok(Self { diff: parsed(&diff)?, after })
    }
}

impl Pickled for Template {
    fn state<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        Picture::from(self.0.image().clone()).into_bound_py_any(py)
    }

    fn restore(state: &Object<'_>) -> PyResult<Self> {
        Self::new(state.py(), state.extract()?)
    }
}

impl Pickled for TemplateSet {
    fn state<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let named = PyDict::new(py);
        self.0.names().iter().try_for_each(|name| named.set_item(name, self.0.get(name).cloned().map(Template)))?;
        Ok(named.into_any())
    }

    fn restore(state: &Object<'_>) -> PyResult<Self> {
        Self::new(state.py(), state)
    }
}

impl Pickled for TextReader {
    fn state<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        (&self.1.languages, &self.1.words).into_bound_py_any(py)
    }

    fn restore(state: &Object<'_>) -> PyResult<Self> {
        let (languages, words) = state.extract()?;
        Self::new(state.py(), languages, words)
    }
}

impl Pickled for Embedder {
    fn state<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.1.into_bound_py_any(py)
    }

    fn restore(state: &Object<'_>) -> PyResult<Self> {
        Self::of(state.py(), state.extract()?)
    }
}

impl Pickled for Gallery {
    fn state<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        (py.detach(|| self.read().to_bytes()), self.1).into_bound_py_any(py)
    }

    fn restore(state: &Object<'_>) -> PyResult<Self> {
        with_embedder(state, identity::Gallery::from_bytes).map(|(gallery, recipe)| Self(gallery.into(), recipe))
    }
}

impl Pickled for Registry {
    fn state<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        (self.0.with(py, |registry| registry.to_bytes()), self.1).into_bound_py_any(py)
    }

    fn restore(state: &Object<'_>) -> PyResult<Self> {
        with_embedder(state, identity::Registry::from_bytes).map(|(known, recipe)| Self(Shared::new(known), recipe))
    }
}

fn with_embedder<T: Send>(
    state: &Object<'_>,
    read: fn(identity::Embedder, &[u8]) -> Result<T, tapsight::VisionError>,
) -> PyResult<(T, Recipe)> {
    let (py, (bytes, recipe)): (_, (Vec<u8>, _)) = (state.py(), state.extract()?);
    let embedder = Embedder::of(py, recipe)?.0;
    Ok((py.detach(|| read(embedder, &bytes)).or_raise()?, recipe))
}

/// How one class is pickled.
struct Way {
    class: for<'py> fn(Python<'py>) -> Bound<'py, PyType>,
    state: for<'py> fn(&Object<'py>) -> PyResult<Object<'py>>,
    restore: for<'py> fn(&Object<'py>) -> PyResult<Object<'py>>,
}

macro_rules! ways {
    ($($class:ty),*) => {
        &[$(Way {
            class: <$class>::type_object,
            state: |object| object.cast::<$class>()?.get().state(object.py()),
            restore: |state| <$class>::restore(state)?.into_bound_py_any(state.py()),
        }),*]
    };
}

const WAYS: &[Way] = ways! {
    Board, Cell, Comparison, Diff, Element, Embedder, Exploration, Findings, Gallery, Hit, Mark, Marks, Match, NearMiss,
    Number, Picture, Registry, Rules, Run, ScreenElement, ScreenState, Sighting, Step, Swap, Template, TemplateSet,
    TextLine, TextReader
};

fn way_of(class: &Bound<'_, PyType>) -> PyResult<&'static Way> {
    let way = WAYS.iter().find(|way| (way.class)(class.py()).is(class));
    way.ok_or_else(|| InputError::new_err(format!("{class} is not pickled this way")))
}

#[pyfunction]
fn _reduce<'py>(object: &Object<'py>) -> PyResult<Object<'py>> {
    let (py, class) = (object.py(), object.get_type());
    let state = (way_of(&class)?.state)(object)?;
    (py.import("tapsight._native")?.getattr("_restore")?, (class, VERSION, state)).into_bound_py_any(py)
}

#[pyfunction]
fn _restore<'py>(class: &Bound<'py, PyType>, version: u32, state: &Object<'py>) -> PyResult<Object<'py>> {
    if version != VERSION {
        return Err(InputError::new_err(format!("the pickle has version {version}, and this release reads {VERSION}")));
    }
    (way_of(class)?.restore)(state)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let (copyreg, reduce) = (module.py().import("copyreg")?, wrap_pyfunction!(_reduce, module)?);
    module.setattr("_restore", wrap_pyfunction!(_restore, module)?)?;
    WAYS.iter().try_for_each(|way| copyreg.call_method1("pickle", ((way.class)(module.py()), &reduce)).map(drop))
}
