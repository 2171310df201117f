//! Tells the editor what has changed: diagnostics first, then lenses, and the status last.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::{MessageType, Uri};

use super::extensions::{Activity, Checked, CheckedParams, NAME, Results, ResultsParams, Status, StatusParams};
use super::state::State;
use super::view::FileView;
use super::{diagnostics, summary};
use crate::report::wording::printable;

const LENS_REFRESH_INTERVAL: Duration = Duration::from_millis(250);

pub struct Outbox {
    pub checked: Vec<CheckedParams>,
    pub mutants_checked: usize,
    stale: BTreeSet<PathBuf>,
    /// The names under which the editor may hold diagnostics for each file.
    published: BTreeMap<PathBuf, Vec<Uri>>,
    statuses: Vec<StatusParams>,
    last_activity: Activity,
    lenses_stale: Arc<Notify>,
}

impl Outbox {
    pub fn new(client: Client) -> Self {
        let lenses_stale = Arc::new(Notify::new());
        tokio::spawn(refresh_lenses(client, lenses_stale.clone()));
        Self {
            checked: Vec::new(),
            mutants_checked: 0,
            stale: BTreeSet::new(),
            published: BTreeMap::new(),
            statuses: Vec::new(),
            last_activity: Activity::Idle,
            lenses_stale,
        }
    }

    /// `path` is absolute.
    pub fn mark_stale(&mut self, path: PathBuf) {
        self.stale.insert(path);
    }
}

impl State {
    pub async fn publish(&mut self) {
        for path in take(&mut self.outbox.stale) {
            self.publish_file(path).await;
        }
        for checked in take(&mut self.outbox.checked) {
            self.client.send_notification::<Checked>(checked).await;
        }
        for status in take(&mut self.outbox.statuses) {
            self.client.send_notification::<Status>(status).await;
        }
    }

    /// One status stands for all projects.
    pub fn announce_status(&mut self) {
        let (state, message) = if self.sessions.values().any(|session| session.is_working()) {
            (Activity::Working, "checking mutants".to_owned())
        } else if let Some(cause) =
            self.sessions.iter().find_map(|(root, session)| session.obstacle(&self.open_files(root)))
        {
            (Activity::Blocked, cause)
        } else {
            let files = self.sessions.values().flat_map(|session| session.results.values());
            (Activity::Idle, summary::of_mutants(&Vec::from_iter(files.flat_map(|results| results.shown().mutants()))))
        };
        self.outbox.last_activity = state;
        self.outbox.statuses.push(StatusParams { state, message, mutants_checked: self.outbox.mutants_checked });
    }

    /// For when the work or the obstacle that was last announced may be gone.
    pub fn revise_status(&mut self) {
        if self.outbox.last_activity != Activity::Idle {
            self.announce_status();
        }
    }

    pub fn show_message(&self, kind: MessageType, message: String) {
        let (client, message) = (self.client.clone(), Vec::from_iter(message.lines().map(printable)).join("\n"));
        tokio::spawn(async move { client.show_message(kind, format!("{NAME}: {message}")).await });
    }

    async fn publish_file(&mut self, path: PathBuf) {
        let former = self.outbox.published.remove(&path).unwrap_or_default();
        let views: Vec<_> = self.uris_of(&path).into_iter().filter_map(|uri| self.view_at(&path, uri)).collect();
        let current: Vec<Uri> = views.iter().map(|view| view.uri.clone()).collect();
        // Clearing comes first, since the editor may take two spellings for one name.
        for uri in former.into_iter().filter(|uri| !current.contains(uri)) {
            self.publish_view(uri, None).await;
        }
        for view in &views {
            self.publish_view(view.uri.clone(), Some(view)).await;
        }
        if !current.is_empty() {
            self.outbox.published.insert(path, current);
        }
    }

    async fn publish_view(&self, uri: Uri, view: Option<&FileView<'_>>) {
        let version = self.documents.get(&uri).map(|document| document.version);
        self.client.publish_diagnostics(uri.clone(), view.map(diagnostics::of).unwrap_or_default(), version).await;
        if self.editor.additions.results {
            let definitions = view.map(summary::results).unwrap_or_default();
            self.client.send_notification::<Results>(ResultsParams { uri, definitions }).await;
        }
        if self.editor.refreshes_lenses && version.is_some() {
            self.outbox.lenses_stale.notify_one();
        }
    }
}

async fn refresh_lenses(client: Client, stale: Arc<Notify>) {
    loop {
        stale.notified().await;
        let _ = client.code_lens_refresh().await;
        tokio::time::sleep(LENS_REFRESH_INTERVAL).await;
    }
}
