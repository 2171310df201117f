//! Mutation analysis for Coq and Rocq projects. `docs/architecture.md` has the code map.

pub mod cli;
pub mod digest;
pub mod engine;
pub mod error;
pub mod explain;
pub mod graph;
pub mod lsp;
pub mod mutate;
pub mod pool;
pub mod process;
pub mod project;
pub mod prover;
pub mod report;
pub mod syntax;
pub mod testing;
