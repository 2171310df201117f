//! Our additions to the protocol, which `docs/editors.md` describes.

use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types::notification::Notification;
use tower_lsp_server::ls_types::request::Request;
use tower_lsp_server::ls_types::{Range, Uri};

/// The server's name, the source of its diagnostics and its configuration section.
pub const NAME: &str = "rocq-mutants";

macro_rules! notification {
    ($name:ident, $method:literal, $params:ty) => {
        pub enum $name {}

        impl Notification for $name {
            type Params = $params;
            const METHOD: &'static str = $method;
        }
    };
}

notification!(Status, "rocq-mutants/status", StatusParams);
notification!(Results, "rocq-mutants/results", ResultsParams);
notification!(Checked, "rocq-mutants/checked", CheckedParams);
notification!(ShowMutant, "rocq-mutants/showMutant", ShowMutantParams);

/// Asks the user why mutants are to be skipped. Null means that they changed their mind.
pub enum AskReason {}

impl Request for AskReason {
    type Params = AskReasonParams;
    type Result = Option<String>;
    const METHOD: &'static str = "rocq-mutants/askReason";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Activity {
    Working,
    Idle,
    Blocked,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StatusParams {
    pub state: Activity,
    pub message: String,
    /// How many mutants Coq has checked in all finished runs, as opposed to those that the cache knew.
    pub mutants_checked: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ResultsParams {
    pub uri: Uri,
    pub definitions: Vec<DefinitionResult>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DefinitionResult {
    pub name: String,
    pub name_range: Range,
    /// The text of its lens.
    pub summary: String,
    pub detected: usize,
    pub missed: usize,
    pub pending: usize,
    pub live: Vec<LiveMutant>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct LiveMutant {
    pub id: String,
    pub operator: String,
    pub range: Range,
    pub change: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct CheckedParams {
    pub uri: Uri,
    pub definition: String,
    /// Its mutants that Coq has checked in this run.
    pub checked: usize,
    pub pending: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ShowMutantParams {
    pub uri: Uri,
    pub title: String,
    /// The editor's whole text, without and with the mutant.
    pub original: String,
    pub mutated: String,
    pub range: Range,
    /// In the unified format.
    pub diff: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct AskReasonParams {
    pub prompt: String,
}
