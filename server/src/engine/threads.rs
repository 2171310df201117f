//! Runs one piece of work for each worker, side by side.

use std::thread::{Builder, scope};

use crate::error::{Error, Result};

/// Our parser recurses as deeply as terms nest.
const STACK_BYTES: usize = 64 << 20;

/// `work` gets its worker's number. Returns the first error, once all have ended.
pub(super) fn run(workers: usize, work: impl Fn(usize) -> Result<()> + Sync) -> Result<()> {
    scope(|scope| {
        let work = &work;
        let spawn = |number| Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || work(number));
        let threads: Vec<_> = (0..workers).map(spawn).collect();
        let results = threads.into_iter().map(|thread| match thread {
            Ok(thread) => thread.join().unwrap_or_else(|_| Err(panicked())),
            Err(error) => Err(Error::Internal(error.to_string())),
        });
        Vec::from_iter(results).into_iter().collect()
    })
}

pub(super) fn panicked() -> Error {
    Error::Internal("a worker panicked".to_owned())
}
