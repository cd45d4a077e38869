//! tract, the built-in engine. It is up to twice as fast when it knows every size, so each size gets a plan.

use std::sync::{Arc, Mutex};

use ndarray::{ArrayD, ArrayViewD, Axis, Slice};
use prost::Message;
use tapsight_vision::{Error, Result, threads};
use tract_linalg::multithread::{Executor, multithread_tract_scope};
use tract_onnx::pb::ModelProto;
use tract_onnx::prelude::*;

use super::{Source, lock, return_freed_memory};

/// Each plan holds its own copy of the weights. This is room for two of DINOv2.
const MAX_PLAN_BYTES: usize = 180_000_000;
/// The text recogniser needs this many widths, and its plans then take 85 MB.
const MAX_PLANS: usize = 4;

type Plan = Arc<TypedSimplePlan>;

/// The plans for the latest sizes of input, newest last.
#[derive(Default)]
pub struct Plans {
    kept: Vec<(Vec<Vec<usize>>, Plan)>,
    bytes_each: usize,
}

impl Plans {
    fn get(&mut self, source: &Source, shapes: Vec<Vec<usize>>) -> Result<Plan> {
        let plan = match self.kept.iter().position(|(known, _)| *known == shapes) {
            Some(index) => self.kept.remove(index).1,
            None => {
                let room = (MAX_PLAN_BYTES / self.bytes_each.max(1)).clamp(1, MAX_PLANS);
                self.kept.drain(..(self.kept.len() + 1).saturating_sub(room));
                return_freed_memory();
                let graph = source()?;
                self.bytes_each = graph.encoded_len();
                let plan = optimise(graph, &shapes).map_err(failed)?;
                return_freed_memory();
                plan
            }
        };
        self.kept.push((shapes, plan.clone()));
        Ok(plan)
    }
}

/// Runs the items of the batch one by one, so that its length needs no plan of its own.
pub fn run(plans: &Mutex<Plans>, source: &Source, inputs: &[ArrayViewD<'_, f32>]) -> Result<Vec<ArrayD<f32>>> {
    let count = inputs.first().and_then(|batch| batch.shape().first().copied()).filter(|&count| count > 0);
    let count = count.ok_or_else(|| Error::BadInput("a model was given an empty batch".into()))?;
    let item = |index: usize| {
        let first = inputs[0].slice_axis(Axis(0), Slice::from(index..=index));
        std::iter::once(first).chain(inputs[1..].iter().map(|input| input.view()))
    };
    let plan = lock(plans).get(source, item(0).map(|input| input.shape().to_vec()).collect())?;
    let run_item = |index| -> TractResult<Vec<ArrayD<f32>>> {
        let values = item(index).map(|input| Tensor::from(input.as_standard_layout().into_owned()).into());
        let outputs = plan.run(values.collect())?;
        outputs.into_iter().map(|output| output.into_tensor().into_plain_array::<f32>()).collect()
    };
    if count == 1 {
        return threads::within(|| multithread_tract_scope(executor(), || run_item(0))).map_err(failed);
    }
    let items = threads::map_range(count, run_item).into_iter().collect::<TractResult<Vec<_>>>().map_err(failed)?;
    let joined = (0..items[0].len()).map(|output| {
        let parts: Vec<_> = items.iter().map(|item| item[output].view()).collect();
        ndarray::concatenate(Axis(0), &parts).map_err(|cause| failed(cause.into()))
    });
    joined.collect()
}

/// tract's "global" executor uses whichever pool the thread belongs to, and inside `threads::within` that is ours.
fn executor() -> Executor {
    let in_our_pool = threads::count() > 1 && rayon::current_thread_index().is_some();
    if in_our_pool { Executor::RayonGlobal } else { Executor::SingleThread }
}

fn optimise(graph: ModelProto, shapes: &[Vec<usize>]) -> TractResult<Plan> {
    let reader = tract_onnx::onnx().with_ignore_output_shapes(true).with_ignore_value_info(true);
    let mut model = reader.model_for_proto_model(&graph)?;
    drop(graph);
    return_freed_memory();
    for (index, shape) in shapes.iter().enumerate() {
        model.set_input_fact(index, f32::fact(shape).into())?;
    }
    model.into_optimized()?.into_runnable()
}

fn failed(cause: TractError) -> Error {
    Error::Model(format!("the tract engine cannot run the model: {cause:#}"))
}
