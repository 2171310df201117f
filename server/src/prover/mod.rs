//! The only door to Coq. Outcomes come back as data, and version differences end here.

mod compile;
mod failure;
mod library;
mod marshal;
mod query;
mod repl;
mod shape;
mod toolchain;

pub use compile::{Compilation, Prover, Timed, suggested_using};
pub use failure::{Failure, Reply};
pub use library::{Constant, Library, Reference};
pub use query::Located;
pub use repl::{Repl, State};
pub use shape::{Head, Shape};
pub use toolchain::{Tool, Toolchain, Version};
