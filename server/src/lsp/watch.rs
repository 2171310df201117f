//! Notices when a project changes on disk in a way that the latest run has not seen.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, DirEntry};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::Duration;

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;

use crate::project::{DESCRIPTION_FILES, Project, SETTINGS_FILE};

/// Lets a branch switch finish, and the editor's own word of a save arrive first.
const SETTLING_TIME: Duration = Duration::from_millis(200);

/// Watches the folders that matter one by one, since a root can hold a whole opam switch.
pub struct Watch(Arc<Mutex<Seen>>);

struct Seen {
    watcher: Option<RecommendedWatcher>,
    /// The folders directly in these are watched too, since new files may appear there.
    folders: BTreeSet<PathBuf>,
    /// Files that matter although their names do not say so.
    support: BTreeSet<PathBuf>,
    revisions: BTreeMap<PathBuf, Revision>,
}

type Revision = (u64, u64, i64, i64);

impl Watch {
    pub fn start(root: &Path, on_change: impl Fn() + Send + 'static) -> Self {
        let (stirred, stirs) = channel();
        let watcher = RecommendedWatcher::new(stirred, Config::default().with_event_kinds(EventKindMask::CORE));
        let watcher = watcher.inspect_err(|error| tracing::warn!("changes on disk are not watched: {error}")).ok();
        let seen = Seen { watcher, folders: [root.to_owned()].into(), support: [].into(), revisions: [].into() };
        let seen = Arc::new(Mutex::new(seen));
        let shared = Arc::downgrade(&seen);
        std::thread::spawn(move || {
            while stirs.recv().is_ok() {
                std::thread::sleep(SETTLING_TIME);
                stirs.try_iter().for_each(drop);
                if shared.upgrade().is_some_and(|seen| seen.lock().refresh()) {
                    on_change();
                }
            }
        });
        Self(seen)
    }

    /// Called before a run reads the disk: changes so far need no further run.
    pub fn mark_seen(&self) {
        self.0.lock().refresh();
    }

    /// Called before a run reads the project's sources.
    pub fn cover(&self, project: &Project) {
        let support = project.support.iter().map(|file| &file.path);
        let files = project.files.iter().map(|file| &file.path).chain(support.clone());
        let folders = files.filter_map(|path| path.parent()).chain(project.folders.iter().map(PathBuf::as_path));
        let mut seen = self.0.lock();
        let known = (seen.folders.len(), seen.support.len());
        seen.folders.extend(folders.flat_map(Path::ancestors).map(|folder| project.root.join(folder)));
        seen.support.extend(support.map(|path| project.root.join(path)));
        if known != (seen.folders.len(), seen.support.len()) {
            // A file that changed since `mark_seen` keeps its old revision, and so causes another run.
            let mut revisions = seen.survey();
            revisions.append(&mut seen.revisions);
            seen.revisions = revisions;
        }
    }
}

impl Seen {
    /// Says whether anything has changed.
    fn refresh(&mut self) -> bool {
        let revisions = self.survey();
        std::mem::replace(&mut self.revisions, revisions) != self.revisions
    }

    /// Folders are watched anew each time, since one may have been deleted and made again.
    fn survey(&mut self) -> BTreeMap<PathBuf, Revision> {
        let inner = self.folders.iter().flat_map(|folder| entries(folder)).filter(may_hold_sources);
        let folders: BTreeSet<PathBuf> = inner.map(|entry| entry.path()).chain(self.folders.iter().cloned()).collect();
        if let Some(watcher) = &mut self.watcher {
            for folder in &folders {
                if let Err(error) = watcher.watch(folder, RecursiveMode::NonRecursive) {
                    tracing::debug!("{} is not watched: {error}", folder.display());
                }
            }
        }
        let files = folders.iter().flat_map(|folder| entries(folder)).filter(|entry| self.matters(entry));
        files.filter_map(|entry| Some((entry.path(), revision(&entry.path())?))).collect()
    }

    fn matters(&self, entry: &DirEntry) -> bool {
        let name = entry.file_name().to_string_lossy().into_owned();
        // Emacs keeps a lock named `.#File.v` while a buffer is modified.
        let is_source = name.ends_with(".v") && !name.starts_with('.');
        let describes = name == SETTINGS_FILE || DESCRIPTION_FILES.contains(&name.as_str());
        is_source || describes || self.support.contains(&entry.path())
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn may_hold_sources(entry: &DirEntry) -> bool {
    entry.file_type().is_ok_and(|kind| kind.is_dir()) && !entry.file_name().to_string_lossy().starts_with(['.', '_'])
}

fn revision(path: &Path) -> Option<Revision> {
    fs::metadata(path).ok().map(|file| (file.ino(), file.len(), file.ctime(), file.ctime_nsec()))
}
