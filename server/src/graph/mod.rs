//! Which item depends on which, within and across files, and what a mutant can therefore reach.

mod change;
mod cue;
mod discarded;
mod drift;
mod erasure;
mod exports;
mod facts;
mod hypotheses;
mod impact;
mod link;
mod modules;
mod names;
mod order;
mod outline;
mod overlay;
mod rivals;
mod shadowing;
mod sight;
mod slice;
mod spread;
mod stamp;
mod unit;

pub use change::affected_since;
pub use drift::{unsettled_lemmas, used_from_sections};
pub use facts::{FileFacts, Health, ItemFacts};
pub use impact::{Impact, Target};
pub use link::Knowledge;
pub use order::FileOrder;
pub use overlay::Overlay;
pub use slice::{Purpose, Slice, Treatment};
pub use unit::{ItemRef, Node, Unit, identities};
