//! The product's parsers, compiled from its own files. A dependency on the whole crate would take
//! minutes to instrument, and would hide the private ones.

#![allow(dead_code, unused_imports)]

#[path = "../../server/src/error.rs"]
mod error;
#[path = "../../server/src/syntax/mod.rs"]
pub mod syntax;

#[path = "../../server/src/project"]
pub mod project {
    mod flags;
    pub mod project_file;
    mod source;
}

#[path = "../../server/src/prover"]
pub mod prover {
    pub mod library;
    mod marshal;
    mod shape;
    use shape::Shape;
}
