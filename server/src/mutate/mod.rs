//! The operators: a term in, text edits out.

mod edit;
mod equations;
mod finder;
mod further;
mod operator;
mod place;
mod printed;
mod probe;
mod resolver;
mod role;
mod rules;
mod site;
mod skip;

pub use edit::Edit;
pub use finder::Finder;
pub use operator::{Operator, OperatorSet};
pub use role::can_bring_a_role;
pub use skip::{mistyped_code, skip_reason};
