//! The editor's open files and workspace folders, and the projects that they belong to.

use std::path::{Path, PathBuf};

use tower_lsp_server::ls_types::{DidChangeTextDocumentParams, TextDocumentItem, Uri, WorkspaceFoldersChangeEvent};

use super::dialect;
use super::state::State;
use super::text::Text;
use crate::project::{Project, has_extension};

pub struct OpenDocument {
    pub path: PathBuf,
    pub text: Text,
    pub version: i32,
    /// The root of its project, once it is known to be Coq.
    pub root: Option<PathBuf>,
    /// When it was last opened, saved or asked for, by the state's clock.
    pub attended: u64,
    language_id: String,
}

/// A workspace folder. The editor may know it through a symbolic link.
pub struct OpenFolder {
    pub real: PathBuf,
    as_named: PathBuf,
}

impl OpenFolder {
    pub fn of(uri: &Uri) -> Option<Self> {
        let as_named = named_path(uri)?;
        Some(Self { real: as_named.canonicalize().ok()?, as_named })
    }
}

impl State {
    pub fn open(&mut self, item: TextDocumentItem) {
        let Some(path) = path_of(&item.uri).filter(|path| has_extension(path, "v")) else {
            return;
        };
        let text = Text::new(&item.text, self.editor.encoding);
        self.outbox.mark_stale(path.clone());
        let document =
            OpenDocument { path, text, version: item.version, root: None, attended: 0, language_id: item.language_id };
        self.documents.insert(item.uri.clone(), document);
        self.attend_to(&item.uri);
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        if let Some(document) = self.documents.get_mut(&params.text_document.uri) {
            params.content_changes.iter().for_each(|change| document.text.apply(change));
            document.version = params.text_document.version;
            self.outbox.mark_stale(document.path.clone());
        }
    }

    /// Analyses a document's project, this file first.
    pub fn attend_to(&mut self, uri: &Uri) {
        let Some(document) = self.documents.get(uri) else { return };
        if document.root.is_none() && !dialect::is_coq(&document.language_id, document.text.as_str()) {
            return;
        }
        let path = document.path.clone();
        if let Some(root) = self.rehome(uri) {
            self.analyse_from(&root, &path);
        }
    }

    pub fn close(&mut self, uri: &Uri) {
        if let Some(OpenDocument { root: Some(root), path, .. }) = self.documents.remove(uri) {
            self.outbox.mark_stale(path);
            self.forget_unwanted(&root);
        }
    }

    /// A project file may have come or gone, which moves documents to another project.
    pub fn disk_changed(&mut self, root: &Path) {
        let at_home = self.documents.iter().filter(|(_, document)| document.root.as_deref() == Some(root));
        let uris: Vec<Uri> = at_home.map(|(uri, _)| uri.clone()).collect();
        let mut roots: Vec<PathBuf> = uris.iter().filter_map(|uri| self.rehome(uri)).collect();
        roots.push(root.to_owned());
        roots.sort();
        roots.dedup();
        roots.iter().for_each(|root| self.analyse(root));
    }

    pub fn change_folders(&mut self, event: WorkspaceFoldersChangeEvent) {
        // A folder may have left the disk before it leaves the workspace.
        let names: Vec<PathBuf> = event.removed.iter().filter_map(|folder| named_path(&folder.uri)).collect();
        let removed: Vec<OpenFolder> = self.folders.extract_if(.., |folder| names.contains(&folder.as_named)).collect();
        self.folders.extend(event.added.iter().filter_map(|folder| OpenFolder::of(&folder.uri)));
        let is_in = |folders: &[OpenFolder], root: &Path| folders.iter().any(|folder| root.starts_with(&folder.real));
        let left = self.sessions.keys().filter(|root| is_in(&removed, root) && !is_in(&self.folders, root));
        Vec::from_iter(left.cloned()).iter().for_each(|root| self.leave(root));
    }

    /// A name under which the editor knows a file or folder.
    pub fn uri_of(&self, path: &Path) -> Option<Uri> {
        self.uris_of(path).into_iter().next()
    }

    /// Through symbolic links, a file can be open under several names.
    pub fn uris_of(&self, path: &Path) -> Vec<Uri> {
        let open = self.documents.iter().filter(|(_, document)| document.path == path);
        let open: Vec<Uri> = open.map(|(uri, _)| uri.clone()).collect();
        if !open.is_empty() {
            return open;
        }
        let rename = |folder: &OpenFolder| Some(folder.as_named.join(path.strip_prefix(&folder.real).ok()?));
        let named = self.folders.iter().find_map(rename).unwrap_or_else(|| path.to_owned());
        Vec::from_iter(Uri::from_file_path(named.components().as_path()))
    }

    /// The open files of a project, relative to its root, the most recently attended first.
    pub fn open_files(&self, root: &Path) -> Vec<PathBuf> {
        let mut documents: Vec<_> =
            self.documents.values().filter(|document| document.root.as_deref() == Some(root)).collect();
        documents.sort_by_key(|document| std::cmp::Reverse(document.attended));
        documents.iter().filter_map(|document| Some(document.path.strip_prefix(root).ok()?.to_owned())).collect()
    }

    /// Finds a document's project as the disk now has it.
    fn rehome(&mut self, uri: &Uri) -> Option<PathBuf> {
        let document = self.documents.get_mut(uri)?;
        let root = Project::root_of(&document.path).ok().or(document.root.clone())?;
        if let Some(former) = document.root.replace(root.clone()).filter(|former| *former != root) {
            self.analyse(&former);
        }
        Some(root)
    }
}

/// A file's path as its project knows it: symbolic links are resolved up to the root, and not below it.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let named = named_path(uri)?;
    let root = Project::root_of(&named).ok()?;
    match named.ancestors().find(|folder| folder.canonicalize().is_ok_and(|real| real == root)) {
        Some(top) => Some(root.join(named.strip_prefix(top).ok()?)),
        None => named.canonicalize().ok(),
    }
}

fn named_path(uri: &Uri) -> Option<PathBuf> {
    Some(uri.to_file_path().filter(|_| uri.scheme().as_str() == "file")?.into_owned())
}
