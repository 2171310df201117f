//! A process that is killed, stalls or runs out of memory says nothing about its work.

use crate::error::Result;

/// Does `work` a second time if the first lost a process.
pub fn retried<T>(mut work: impl FnMut() -> Result<T>, is_lost: impl Fn(&T) -> bool) -> Result<T> {
    let first = work()?;
    if is_lost(&first) { work() } else { Ok(first) }
}
