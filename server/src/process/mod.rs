//! Every child process starts here, and none outlives us.

mod cancel;
mod child;
mod launcher;
mod platform;
mod retry;
mod search;
mod watchdog;

pub use cancel::Cancel;
pub use child::{Child, Ending, Finished, Usage};
pub use launcher::{Invocation, Launcher, Priority};
pub use retry::retried;
pub use search::{find_program, folders_in};
