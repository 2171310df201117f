//! What an engine keeps of each file between requests, so as not to redo it.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::build::Build;
use crate::digest::Digest;
use crate::graph::Unit;
use crate::syntax::Document;

#[derive(Default)]
pub(super) struct Memory {
    pub documents: FxHashMap<PathBuf, (Arc<Document>, Digest)>,
    pub builds: FxHashMap<PathBuf, Arc<Build>>,
    /// With a hash of all that it was linked from.
    pub units: FxHashMap<PathBuf, (Digest, Arc<Unit>)>,
}
