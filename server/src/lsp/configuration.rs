//! The settings that come from the editor.

use std::path::{Path, PathBuf};
use std::pin::pin;
use std::time::Duration;

use serde_json::{Map, Value};
use tower_lsp_server::ls_types::notification::{DidChangeConfiguration, Notification};
use tower_lsp_server::ls_types::{ConfigurationItem, Registration};

use super::extensions::NAME;
use super::state::State;

type Keys = Map<String, Value>;

const COQBIN: &str = "coqbin";
const RELEASE_AFTER: &str = "release_after";
const DEFAULT_RELEASE_AFTER: Duration = Duration::from_mins(5);
/// After this long the analysis starts without the editor's answer, which still counts when it comes.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Configuration {
    /// Never taken from the configuration section, which a project's own files can fill in some editors.
    pub coqbin: Option<PathBuf>,
    /// How long parked Coq processes outlive the last analysis.
    pub release_after: Duration,
    initial: Keys,
    pushed: Keys,
}

impl Configuration {
    pub fn new(coqbin: Option<PathBuf>) -> Self {
        Self { coqbin, release_after: DEFAULT_RELEASE_AFTER, initial: Keys::new(), pushed: Keys::new() }
    }

    pub fn initialize(&mut self, options: Option<&Value>) {
        let options = options.unwrap_or_default();
        let coqbin = options[COQBIN].as_str().filter(|folder| !folder.is_empty());
        self.coqbin = self.coqbin.take().or(coqbin.map(PathBuf::from));
        let release_after =
            options[RELEASE_AFTER].as_f64().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        self.release_after = release_after.unwrap_or(DEFAULT_RELEASE_AFTER);
        self.initial = project_keys(options);
    }

    /// What overrides `rocq-mutants.toml`, given the editor's answer for that project.
    fn overrides(&self, pulled: &Keys) -> Value {
        Value::Object([&self.initial, &self.pushed, pulled].into_iter().flat_map(Keys::clone).collect())
    }
}

impl State {
    pub fn subscribe_to_configuration(&self) {
        if self.editor.registers_configuration {
            let method = DidChangeConfiguration::METHOD;
            let registration = Registration { id: method.into(), method: method.into(), register_options: None };
            let client = self.client.clone();
            tokio::spawn(async move { client.register_capability(vec![registration]).await });
        }
    }

    pub fn reconfigure(&mut self, settings: &Value) {
        self.configuration.pushed = project_keys(&settings[NAME]);
        for root in Vec::from_iter(self.sessions.keys().cloned()) {
            self.pull_configuration(&root);
        }
    }

    /// Asks the editor for a project's settings, and analyses it if they are new.
    pub fn pull_configuration(&mut self, root: &Path) {
        if !self.editor.has_configuration {
            return self.configure(root, &Keys::new());
        }
        let item = ConfigurationItem { scope_uri: self.uri_of(root), section: Some(NAME.into()) };
        let (client, handle, root) = (self.client.clone(), self.handle.clone(), root.to_owned());
        tokio::spawn(async move {
            let mut request = pin!(client.configuration(vec![item]));
            let answers = match tokio::time::timeout(PATIENCE, &mut request).await {
                Ok(answers) => answers,
                Err(_) => {
                    let root = root.clone();
                    handle.tell(move |state| state.start_unconfigured(&root));
                    request.await
                }
            };
            let answer = answers.ok().and_then(|mut answers| answers.pop()).unwrap_or_default();
            handle.tell(move |state| state.configure(&root, &project_keys(&answer)));
        });
    }

    fn start_unconfigured(&mut self, root: &Path) {
        if self.sessions.get(root).is_some_and(|session| session.overrides.is_none()) {
            self.configure(root, &Keys::new());
        }
    }

    fn configure(&mut self, root: &Path, pulled: &Keys) {
        let overrides = Some(self.configuration.overrides(pulled));
        if let Some(session) = self.sessions.get_mut(root).filter(|session| session.overrides != overrides) {
            session.overrides = overrides;
            self.analyse(root);
        }
    }
}

/// Editors say null for a setting that the user left alone.
fn project_keys(section: &Value) -> Keys {
    let mut keys = section.as_object().cloned().unwrap_or_default();
    keys.retain(|key, value| !value.is_null() && ![COQBIN, RELEASE_AFTER].contains(&key.as_str()));
    keys
}
