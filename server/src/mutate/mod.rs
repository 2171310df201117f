//! The operators: a term in, text edits out.

mod operator;

pub use operator::{Operator, OperatorSet};
