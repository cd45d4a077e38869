//! DINOv2-small, which turns pictures into vectors.

mod graph;
mod linear;
mod own;
mod weights;

use std::sync::{Arc, Mutex, OnceLock};

use ndarray::{Array2, Array3, ArrayD, ArrayViewMut2, Axis};
use tapsight_vision::identity::net::{PATCH_VALUES, WIDTH, bytes_a_step};
use tapsight_vision::identity::{Embed, Features, PATCH};
use tapsight_vision::{Error, Frame, Result, threads};

use self::graph::Shape;
use self::own::Own;
use self::weights::GRID;
use crate::manifest::DINOV2;
use crate::net::lock;
use crate::{Engine, Models, Net};

/// The mean and deviation of red, green and blue that it was trained with.
const MEAN: [f32; 3] = [0.485, 0.456, 0.406];
const DEVIATION: [f32; 3] = [0.229, 0.224, 0.225];
/// Attention's time and memory grow with the square of this. It is 896x896 pixels, and the model learnt on 518x518.
const MAX_PATCHES: usize = 4096;
/// A run of more tokens than this is no faster, and takes more memory.
const TOKENS_A_RUN: usize = 1024;
/// Our 8-bit kernel beats ONNX Runtime's with AVX-512. That also has instructions for other processors, which ours lacks.
const LEAST_BYTES_A_STEP: usize = 64;

static SHARED: Mutex<[Option<Arc<Dinov2>>; 2]> = Mutex::new([None, None]);

/// How exactly a model computes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Precision {
    /// 32-bit floats, as published.
    Full,
    /// Mostly 8-bit numbers: two or three times as fast, in a third of the memory. Where nothing gains from them, as
    /// on tract or a GPU, [`Full`](Self::Full) is used.
    #[default]
    Int8,
}

/// DINOv2-small, at any size of picture.
pub struct Dinov2 {
    body: Body,
    precision: Precision,
}

enum Body {
    Own(Models, OnceLock<Box<Own>>),
    Engine(Net),
}

impl Dinov2 {
    /// The length of its vectors.
    pub const DIMENSIONS: usize = WIDTH;

    /// Downloads the weights if they are missing. They load on first use.
    pub fn new(models: &Models, precision: Precision) -> Result<Self> {
        let on_cpu_ort = models.chosen_engine()?.0 == Engine::Ort;
        models.require(&DINOV2)?;
        let ort_is_quicker = on_cpu_ort && precision == Precision::Int8 && bytes_a_step() < LEAST_BYTES_A_STEP;
        let is_own = !models.names_an_engine() && !ort_is_quicker;
        let has_bytes = if is_own { bytes_a_step() > 0 } else { on_cpu_ort };
        let precision = if has_bytes { precision } else { Precision::Full };
        if is_own {
            return Ok(Self { body: Body::Own(models.clone(), OnceLock::new()), precision });
        }
        let (from, shape) = (models.clone(), Shape { precision, fused: on_cpu_ort });
        let source = move || graph::build(from.open(&DINOV2)?, shape).map_err(|cause| from.unreadable(&DINOV2, cause));
        Ok(Self { body: Body::Engine(Net::new(models, source)), precision })
    }

    /// A vector for each token of each picture.
    fn run(&self, patches: &Array3<f32>, down: &Array2<f32>, across: &Array2<f32>) -> Result<ArrayD<f32>> {
        match &self.body {
            Body::Engine(net) => {
                Ok(net.run(&[patches.view().into_dyn(), down.view().into_dyn(), across.view().into_dyn()])?.remove(0))
            }
            Body::Own(models, kept) => {
                crate::interrupt::check()?;
                let load = || {
                    let own = Own::new(models.open(&DINOV2)?, self.precision);
                    own.map(|own| kept.get_or_init(|| own.into())).map_err(|cause| models.unreadable(&DINOV2, cause))
                };
                Ok(kept.get().map_or_else(load, Ok)?.run(patches.view(), down, across))
            }
        }
    }

    /// The process's one model of this precision, from the default [`Models`].
    pub fn shared(precision: Precision) -> Result<Arc<Self>> {
        let kept = lock(&SHARED)[precision as usize].clone();
        // A download must not hold the lock.
        let model = kept.map_or_else(|| Self::new(&Models::default(), precision).map(Arc::new), Ok)?;
        Ok(lock(&SHARED)[precision as usize].get_or_insert(model).clone())
    }

    pub(crate) fn forget_shared() {
        *lock(&SHARED) = Default::default();
    }
}

impl Embed for Dinov2 {
    fn name(&self) -> String {
        let precision = if self.precision == Precision::Full { "f32" } else { "int8" };
        format!("dinov2-small/{precision}")
    }

    fn features(&self, pictures: &[Frame<'_>]) -> Result<Vec<Features>> {
        let Some(first) = pictures.first() else { return Ok(Vec::new()) };
        let (rows, columns) = (first.height() / PATCH, first.width() / PATCH);
        let fits = |picture: &Frame<'_>| (picture.width(), picture.height()) == (columns * PATCH, rows * PATCH);
        if !pictures.iter().all(fits) || rows * columns > MAX_PATCHES {
            return Err(Error::BadInput(format!(
                "DINOv2 takes pictures of one size, made of at most {MAX_PATCHES} whole {PATCH}-pixel patches"
            )));
        }
        let (down, across) = (bicubic_weights(rows), bicubic_weights(columns));
        let tokens = 1 + rows * columns;
        let batch = match self.body {
            Body::Own(..) => threads::count(),
            // An engine chooses the 8-bit scale for a whole run, and a vector must not depend on its neighbours.
            Body::Engine(_) if self.precision == Precision::Int8 => 1,
            Body::Engine(_) => TOKENS_A_RUN.div_ceil(tokens),
        };
        let mut features = Vec::with_capacity(pictures.len());
        for pictures in pictures.chunks(batch) {
            let mut patches = Array3::zeros((pictures.len(), tokens, PATCH_VALUES));
            patches.outer_iter_mut().zip(pictures).for_each(|(patches, picture)| cut(picture, patches));
            features.extend(self.run(&patches, &down, &across)?.as_standard_layout().axis_iter(Axis(0)).map(
                |vectors| {
                    let (whole, patches) = vectors.as_slice().expect("the layout is standard").split_at(WIDTH);
                    Features { whole: whole.into(), patches: patches.into() }
                },
            ));
        }
        Ok(features)
    }
}

/// Gives each patch a row of its red, then green, then blue values. The first row is the class token's, and stays zero.
fn cut(picture: &Frame<'_>, patches: ArrayViewMut2<'_, f32>) {
    let (format, columns) = (picture.format(), picture.width() / PATCH);
    let patches = patches.into_slice().expect("the layout is standard");
    let gain = DEVIATION.map(|deviation| 1.0 / (255.0 * deviation));
    for (y, row) in picture.rows().enumerate() {
        for (column, pixels) in row.chunks_exact(PATCH * format.bytes()).enumerate() {
            let start = (1 + y / PATCH * columns + column) * PATCH_VALUES + y % PATCH * PATCH;
            for (channel, offset) in format.rgb_offsets().into_iter().enumerate() {
                let values = &mut patches[start + channel * PATCH * PATCH..][..PATCH];
                for (value, pixel) in values.iter_mut().zip(pixels.chunks_exact(format.bytes())) {
                    *value = (f32::from(pixel[offset]) - 255.0 * MEAN[channel]) * gain[channel];
                }
            }
        }
    }
}

/// The matrix that resamples the learnt grid of positions to `count`, as PyTorch's bicubic `interpolate` does.
fn bicubic_weights(count: usize) -> Array2<f32> {
    const A: f32 = -0.75;
    let kernel =
        |d: f32| if d <= 1.0 { ((A + 2.0) * d - A - 3.0) * d * d + 1.0 } else { A * (((d - 5.0) * d + 8.0) * d - 4.0) };
    let mut weights = Array2::zeros((count, GRID));
    for index in 0..count {
        let centre = (index as f32 + 0.5) * GRID as f32 / count as f32 - 0.5;
        for tap in [-1.0, 0.0, 1.0, 2.0].map(|step| centre.floor() + step) {
            weights[[index, tap.clamp(0.0, (GRID - 1) as f32) as usize]] += kernel((tap - centre).abs());
        }
    }
    weights
}
