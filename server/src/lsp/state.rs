//! All that the server knows, and the one task that changes it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;
use tower_lsp_server::Client;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::{InitializeParams, InitializeResult, Uri};

use super::capabilities::Editor;
use super::configuration::Configuration;
use super::documents::{OpenDocument, OpenFolder};
use super::engine_thread::EngineThread;
use super::publish::Outbox;
use super::session::Session;

pub struct State {
    pub client: Client,
    pub handle: Handle,
    pub editor: Editor,
    pub configuration: Configuration,
    pub folders: Vec<OpenFolder>,
    pub documents: BTreeMap<Uri, OpenDocument>,
    /// By the root of their project.
    pub sessions: BTreeMap<PathBuf, Session>,
    pub outbox: Outbox,
    pub is_shut_down: bool,
    clock: u64,
}

/// The way to the state, from any task or thread.
#[derive(Clone)]
pub struct Handle(UnboundedSender<Task>);

type Task = Box<dyn FnOnce(&mut State) + Send>;

impl State {
    pub fn new(client: Client, handle: Handle, coqbin: Option<PathBuf>) -> Self {
        Self {
            outbox: Outbox::new(client.clone()),
            client,
            handle,
            editor: Editor::default(),
            configuration: Configuration::new(coqbin),
            folders: Vec::new(),
            documents: BTreeMap::new(),
            sessions: BTreeMap::new(),
            is_shut_down: false,
            clock: 0,
        }
    }

    /// Tasks that have piled up share one round of publishing.
    pub async fn run(&mut self, mut tasks: UnboundedReceiver<Task>) {
        let mut batch = Vec::new();
        while tasks.recv_many(&mut batch, usize::MAX).await > 0 {
            batch.drain(..).for_each(|task| task(self));
            self.publish().await;
        }
    }

    pub fn initialize(&mut self, params: InitializeParams) -> InitializeResult {
        self.editor = Editor::of(&params);
        self.configuration.initialize(params.initialization_options.as_ref());
        #[expect(deprecated, reason = "editors without workspace folders send only `rootUri`")]
        let folders = match params.workspace_folders {
            Some(folders) => folders.into_iter().map(|folder| folder.uri).collect(),
            None => Vec::from_iter(params.root_uri),
        };
        self.folders = folders.iter().filter_map(OpenFolder::of).collect();
        self.editor.answer()
    }

    pub fn shut_down(&mut self) {
        self.is_shut_down = true;
        self.end_sessions();
    }

    /// Waits until the engines have ended their processes and removed their private copies.
    pub fn end_sessions(&mut self) {
        self.documents.clear();
        let sessions = std::mem::take(&mut self.sessions);
        let threads: Vec<_> = sessions.into_values().map(|session| session.thread).collect();
        threads.into_iter().for_each(EngineThread::join);
    }

    /// A number larger than any that came before.
    pub fn tick(&mut self) -> u64 {
        self.clock += 1;
        self.clock
    }
}

impl Handle {
    pub fn new() -> (Self, UnboundedReceiver<Task>) {
        let (sender, receiver) = unbounded_channel();
        (Self(sender), receiver)
    }

    pub fn tell(&self, task: impl FnOnce(&mut State) + Send + 'static) {
        // It fails only while the server ends.
        let _ = self.0.send(Box::new(task));
    }

    pub async fn ask<T: Send + 'static>(&self, question: impl FnOnce(&mut State) -> T + Send + 'static) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        self.tell(|state| drop(reply.send(question(state))));
        answer.await.map_err(|_| Error::internal_error())
    }
}
