//! The server's commands by name, and their one argument.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::{Command, Uri};

use super::documents::path_of;
use super::extensions::NAME;
use super::summary;
use super::view::DefinitionView;
use crate::engine::MutantOutcome;
use crate::project::Project;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    ChooseAction,
    ShowMutant,
    GoToKiller,
    AddExample,
    Skip,
    TestKills,
    CheckAgain,
    AnalyseFile,
    AnalyseProject,
    Cancel,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Argument {
    pub uri: Option<Uri>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub definition: Option<String>,
    /// How many definitions of that name come before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namesakes: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutant: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Verb {
    pub const ALL: [Self; 10] = [
        Self::ChooseAction,
        Self::ShowMutant,
        Self::GoToKiller,
        Self::AddExample,
        Self::Skip,
        Self::TestKills,
        Self::CheckAgain,
        Self::AnalyseFile,
        Self::AnalyseProject,
        Self::Cancel,
    ];

    /// Such as `rocq-mutants.showMutant`.
    pub fn command(self) -> String {
        let mut verb = format!("{self:?}");
        verb[..1].make_ascii_lowercase();
        format!("{NAME}.{verb}")
    }

    pub fn on(self, target: Argument, title: String) -> Command {
        Command::new(summary::label(&title), self.command(), Some(vec![serde_json::json!(target)]))
    }
}

impl Argument {
    pub fn definition(definition: &DefinitionView) -> Self {
        Self {
            uri: Some(definition.file.uri.clone()),
            definition: Some(definition.outcome.name.clone()),
            namesakes: Some(definition.namesakes()),
            ..Self::default()
        }
    }

    pub fn mutant(definition: &DefinitionView, mutant: &MutantOutcome) -> Self {
        Self { mutant: Some(mutant.id.clone()), ..Self::definition(definition) }
    }

    /// The root of the file's project, and the file relative to it.
    pub fn file(&self) -> Result<(PathBuf, PathBuf)> {
        let locate = |uri| {
            let path = path_of(uri)?;
            let root = Project::root_of(&path).ok()?;
            Some((root.clone(), path.strip_prefix(root).ok()?.to_owned()))
        };
        self.uri.as_ref().and_then(locate).ok_or_else(|| Error::invalid_params("`uri` must name a file on disk"))
    }
}
