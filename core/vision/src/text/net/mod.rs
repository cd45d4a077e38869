//! PP-OCRv6 small's recogniser on a kernel of our own, given its weights.
//!
//! An engine rounds a whole tensor to 8 bits with one scale, plans for each width, and runs one line at a time. Here
//! each pixel has its own scale, any width is free, and each thread takes a line.

mod head;
mod map;
mod neck;
mod trunk;

use std::sync::{Mutex, PoisonError};

pub use self::head::{Class, Head};
use self::map::Scratch;
use self::neck::Neck;
use self::trunk::Trunk;
use crate::Image;

/// The pixels of a line's width that make one step.
pub const STEP_WIDTH: usize = 8;
/// The numbers that describe one step.
pub const FEATURES: usize = 120;

/// Everything but the [`Head`].
pub struct Recogniser {
    trunk: Trunk,
    neck: Neck,
    /// Buffers that no thread is using.
    spare: Mutex<Vec<Scratch>>,
}

impl Recogniser {
    /// Takes the network's tensors in the order in which it uses them, without the head's. `None` if they are not
    /// those of this network. With `int8`, it computes in 8 bits on a processor that is quicker for it.
    pub fn new(tensors: &[Vec<f32>], int8: bool) -> Option<Self> {
        let mut tensors = Tensors { rest: tensors.iter(), int8 };
        let (trunk, neck) = (Trunk::new(&mut tensors)?, Neck::new(&mut tensors)?);
        tensors.rest.next().is_none().then(|| Self { trunk, neck, spare: Mutex::default() })
    }

    /// [`FEATURES`] numbers for each step of a picture such as [`Recognise`](super::Recognise) is given.
    pub fn features(&self, picture: &Image) -> Vec<f32> {
        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let mut scratch = spare().pop().unwrap_or_default();
        let columns = self.trunk.apply(&picture.frame(), &mut scratch);
        spare().push(scratch);
        self.neck.apply(&columns)
    }
}

/// A colour's byte as the network takes it. It takes blue first.
pub fn level(byte: u8) -> f32 {
    f32::from(byte) * (2.0 / 255.0) - 1.0
}

/// The tensors that no layer has taken yet.
struct Tensors<'a> {
    rest: std::slice::Iter<'a, Vec<f32>>,
    int8: bool,
}

impl<'a> Tensors<'a> {
    fn take(&mut self, len: usize) -> Option<&'a [f32]> {
        self.rest.next().map(Vec::as_slice).filter(|tensor| tensor.len() == len)
    }
}
