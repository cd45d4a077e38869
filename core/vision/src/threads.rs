//! The library's one thread pool.
//!
//! We are a guest in the process, so this is never rayon's global pool. It starts on first use, is bypassed with one
//! thread, starts again in a forked child, and is joined by [`shutdown`].

use std::mem::MaybeUninit;
use std::num::NonZero;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use rayon::prelude::*;

/// A frame's work is a few milliseconds, so more threads than this cost more to wake than they save.
const DEFAULT_LIMIT: usize = 8;
/// Keeps a mistyped count from exhausting the process.
const MAX_THREADS: usize = 256;
/// One epoch to unlink what an ended thread left, two for it to expire, and one to free it.
const EPOCHS_TO_FREE: usize = 4;

/// Zero until it is set or first needed.
static COUNT: AtomicUsize = AtomicUsize::new(0);
static SLOT: AtomicPtr<Slot> = AtomicPtr::new(std::ptr::null_mut());

/// Sets how many threads do the work, up to 256. With 1 all of it runs on the caller's thread. 0 restores the
/// default, which is one for each core, up to 8.
pub fn set_threads(count: usize) {
    COUNT.store(count.min(MAX_THREADS), Ordering::Relaxed);
    shutdown();
}

/// How many threads do the work.
pub fn count() -> usize {
    match COUNT.load(Ordering::Relaxed) {
        0 => {
            let cores = thread::available_parallelism().map_or(1, NonZero::get).min(DEFAULT_LIMIT);
            COUNT.compare_exchange(0, cores, Ordering::Relaxed, Ordering::Relaxed).err().unwrap_or(cores)
        }
        count => count,
    }
}

/// Ends and joins the pool's threads. A call that is still using them joins them when it returns. Later work starts
/// a new pool.
pub fn shutdown() {
    let Some(pool) = lock().take() else { return };
    drop(pool);
    // rayon's queues leave a record for each ended thread to whoever uses them next, and leak checkers report it.
    (0..EPOCHS_TO_FREE).for_each(|_| crossbeam_epoch::pin().flush());
}

/// Applies `work` to each item, and keeps their order.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    map_range(items.len(), |index| work(&items[index]))
}

/// Applies `work` to each of `0..len`, and keeps their order.
pub fn map_range<R: Send>(len: usize, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
    match pool_for(len) {
        Some(pool) => pool.workers.install(|| (0..len).into_par_iter().map(&work).collect()),
        None => (0..len).map(work).collect(),
    }
}

/// Calls `work` with the index and the contents of each chunk of `chunk_len` items. The last may be shorter.
pub fn for_each_chunk<T: Send>(items: &mut [T], chunk_len: usize, work: impl Fn(usize, &mut [T]) + Sync) {
    let work = |(index, chunk): (usize, &mut [T])| work(index, chunk);
    match pool_for(items.len().div_ceil(chunk_len)) {
        Some(pool) => pool.workers.install(|| items.par_chunks_mut(chunk_len).enumerate().for_each(work)),
        None => items.chunks_mut(chunk_len).enumerate().for_each(work),
    }
}

/// Adds `len` bytes, which `fill` writes as in [`for_each_chunk`]. Each chunk is cleared just before, since clearing a
/// large buffer first would take it through the cache twice.
pub(crate) fn extend(bytes: &mut Vec<u8>, len: usize, chunk_len: usize, fill: impl Fn(usize, &mut [u8]) + Sync) {
    bytes.reserve_exact(len);
    for_each_chunk(&mut bytes.spare_capacity_mut()[..len], chunk_len, |index, chunk| {
        chunk.fill(MaybeUninit::new(0));
        // SAFETY: the line above wrote every byte.
        fill(index, unsafe { chunk.assume_init_mut() });
    });
    // SAFETY: the chunks cover the first `len` spare bytes, and each has been written.
    unsafe { bytes.set_len(bytes.len() + len) };
}

/// Runs `work` on one of the pool's threads. Short parallel steps inside it then start at once, and not by waking a
/// sleeping thread and putting the caller's to sleep for each.
pub fn within<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    match pool_for(2) {
        Some(pool) => pool.workers.install(work),
        None => work(),
    }
}

/// Runs two jobs, side by side where there are threads for it.
pub fn join<A: Send, B: Send>(a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    match pool_for(2) {
        Some(pool) => pool.workers.join(a, b),
        None => (a(), b()),
    }
}

/// The pool, where `jobs` pieces of work can use one. Where the system refuses threads, work stays on the caller's.
fn pool_for(jobs: usize) -> Option<Arc<Pool>> {
    if jobs < 2 || count() < 2 {
        return None;
    }
    let mut slot = lock();
    if slot.is_none() {
        *slot = Pool::start(count()).map(Arc::new);
    }
    slot.clone()
}

/// One process's pool. A forked child inherits neither the threads nor a usable lock, so it gets a slot of its own.
struct Slot {
    process: u32,
    pool: Mutex<Option<Arc<Pool>>>,
}

fn lock() -> MutexGuard<'static, Option<Arc<Pool>>> {
    let process = std::process::id();
    loop {
        let seen = SLOT.load(Ordering::Acquire);
        // SAFETY: the pointer is null or came from `Box::into_raw` below, and a published slot is never freed.
        if let Some(slot) = unsafe { seen.as_ref() }.filter(|slot| slot.process == process) {
            return slot.pool.lock().unwrap_or_else(PoisonError::into_inner);
        }
        let fresh = Box::into_raw(Box::new(Slot { process, pool: Mutex::new(None) }));
        if SLOT.compare_exchange(seen, fresh, Ordering::AcqRel, Ordering::Acquire).is_err() {
            // SAFETY: `fresh` came from `Box::into_raw` just above and was not published.
            drop(unsafe { Box::from_raw(fresh) });
        }
    }
}

/// Fields drop in order: `workers` tells the threads to end, and then `_handles` waits for them.
struct Pool {
    workers: rayon::ThreadPool,
    _handles: Handles,
}

impl Pool {
    fn start(count: usize) -> Option<Self> {
        let mut handles = Handles(Vec::new());
        let builder = rayon::ThreadPoolBuilder::new().num_threads(count).spawn_handler(|worker| {
            let name = format!("tapsight-{}", worker.index());
            handles.0.push(thread::Builder::new().name(name).spawn(|| worker.run())?);
            Ok(())
        });
        Some(Self { workers: builder.build().ok()?, _handles: handles })
    }
}

struct Handles(Vec<JoinHandle<()>>);

impl Drop for Handles {
    fn drop(&mut self) {
        for handle in self.0.drain(..) {
            // rayon hands a job's panic to its caller, so a worker has none of its own to report.
            let _ = handle.join();
        }
    }
}
