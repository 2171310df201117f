//! The mutation-testing report schema. Our additions are the run's `config` and each file's `definitions`.

mod explanation;
mod read;
mod write;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::engine::Shard;
use crate::syntax::Position;
pub use read::read;
pub use write::write;

const FRAMEWORK: &str = env!("CARGO_PKG_NAME");
/// Goes before a skip comment's reason if that starts like the reason of an equivalent mutant.
const SKIPPED: &str = "skipped: ";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document {
    schema_version: String,
    framework: Framework,
    project_root: String,
    thresholds: Thresholds,
    config: Config,
    files: BTreeMap<String, File>,
    test_files: BTreeMap<String, TestFile>,
}

#[derive(Serialize, Deserialize)]
struct Framework {
    name: String,
    version: String,
}

/// The scores at which viewers change colour.
#[derive(Serialize, Deserialize)]
struct Thresholds {
    high: u8,
    low: u8,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Config {
    operators: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<Shard>,
    fingerprint: String,
    prover: String,
    path_in_repository: PathBuf,
    work: Work,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Work {
    files_built: usize,
    mutants_checked: usize,
}

#[derive(Serialize, Deserialize)]
struct File {
    language: String,
    source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    blocked: Option<String>,
    definitions: Vec<Definition>,
    mutants: Vec<Mutant>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Definition {
    name: String,
    name_location: Location,
    location: Location,
    proofs_not_counted: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    not_analysed: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Mutant {
    id: String,
    mutator_name: String,
    /// An index into its file's `definitions`.
    definition: usize,
    location: Location,
    replacement: String,
    description: String,
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    status_reason: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    killed_by: Vec<String>,
    #[serde(flatten)]
    explanation: explanation::Fields,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Status {
    Pending,
    Killed,
    Timeout,
    Survived,
    NoCoverage,
    CompileError,
    Ignored,
    RuntimeError,
}

#[derive(Default, Serialize, Deserialize)]
struct TestFile {
    tests: Vec<Test>,
}

#[derive(Serialize, Deserialize)]
struct Test {
    id: String,
    name: String,
    location: Location,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Location {
    start: Position,
    end: Position,
}
