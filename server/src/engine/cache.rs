//! What runs share: values in SQLite and compiled libraries in files, all keyed by content.
//! Whatever is missing, damaged or cannot be written is only a miss.

use std::fs;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use rusqlite::{Connection, ErrorCode};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::scratch::Scratch;
use crate::digest::Digest;
use crate::error::{AtPath, Error, Result};
use crate::project::create_private;

const DATABASE_FILES: [&str; 3] = ["results.sqlite", "results.sqlite-wal", "results.sqlite-shm"];
const LIBRARIES: &str = "libraries";
const MOST_VALUE_BYTES: u64 = 512 << 20;
const MOST_LIBRARY_BYTES: u64 = 2 << 30;

pub(super) struct Cache {
    database: Mutex<Connection>,
    libraries: PathBuf,
    most_value_bytes: u64,
    /// Since each was last trimmed. A language server can keep adding to both for weeks.
    added_to_values: Mutex<u64>,
    added_to_libraries: Mutex<u64>,
    today: i64,
}

/// Removes what we stored in the cache folder, and nothing else.
pub fn clean_cache(cache_folder: &Path) -> Result<()> {
    Scratch::sweep(cache_folder);
    let libraries = stored_libraries(&cache_folder.join(LIBRARIES)).into_iter().map(|(.., path)| path);
    let files = DATABASE_FILES.iter().map(|name| cache_folder.join(name)).chain(libraries);
    files.filter(|path| path.exists()).try_for_each(|path| fs::remove_file(&path).at(&path))
}

impl Cache {
    pub fn open(folder: &Path) -> Result<Self> {
        let libraries = folder.join(LIBRARIES);
        create_private(&libraries)?;
        let is_damaged = |error: &rusqlite::Error| {
            matches!(error.sqlite_error_code(), Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt))
        };
        // Two processes that create the database at once would refuse each other.
        let opening = fs::File::open(&libraries).and_then(|lock| lock.lock().map(|()| lock)).at(&libraries)?;
        let mut opened = connect(folder);
        if opened.as_ref().is_err_and(is_damaged) {
            clean_cache(folder)?;
            opened = connect(folder);
        }
        drop(opening);
        let database = opened
            .map_err(|error| Error::Setup(format!("the cache in {} cannot be used: {error}", folder.display())))?;
        let today = (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() / 86_400) as i64;
        let cache = Self {
            database: Mutex::new(database),
            libraries,
            most_value_bytes: MOST_VALUE_BYTES,
            added_to_values: Mutex::new(0),
            added_to_libraries: Mutex::new(0),
            today,
        };
        cache.trim_values();
        cache.trim_libraries();
        Ok(cache)
    }

    pub fn get<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        let database = self.database.lock();
        let mut query = database.prepare_cached("SELECT value, checksum, used FROM entries WHERE key = ?").ok()?;
        let (value, checksum, used): (Vec<u8>, [u8; 16], i64) = query.query_row([key.0], |row| row.try_into()).ok()?;
        if used != self.today {
            let _ = database.execute("UPDATE entries SET used = ? WHERE key = ?", (self.today, key.0));
        }
        (Digest::of((key, &value)).0 == checksum).then(|| postcard::from_bytes(&value).ok()).flatten()
    }

    pub fn put(&self, key: Digest, value: &impl Serialize) {
        let Ok(value) = postcard::to_vec(value) else { return };
        let row = (key.0, &value, Digest::of((key, &value)).0, self.today);
        if let Err(error) = self.database.lock().execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", row) {
            tracing::warn!("a result was not cached: {error}");
        }
        if is_trim_due(&self.added_to_values, value.len() as u64, self.most_value_bytes) {
            self.trim_values();
        }
    }

    pub fn put_library(&self, digest: Digest, file: &Path) {
        let _ = fs::hard_link(file, self.libraries.join(format!("{digest}.vo")));
        if is_trim_due(&self.added_to_libraries, fs::metadata(file).map_or(0, |it| it.len()), MOST_LIBRARY_BYTES) {
            self.trim_libraries();
        }
    }

    /// Links the stored library to `file`, where trimming the cache cannot take it away.
    pub fn get_library(&self, digest: Digest, file: &Path) -> bool {
        let stored = self.libraries.join(format!("{digest}.vo"));
        let is_whole =
            fs::hard_link(&stored, file).and_then(|()| fs::read(file)).is_ok_and(|bytes| Digest::of(bytes) == digest);
        if is_whole {
            let _ = fs::File::open(file).and_then(|file| file.set_modified(SystemTime::now()));
        } else {
            let _ = (fs::remove_file(file), fs::remove_file(stored));
        }
        is_whole
    }

    fn trim_values(&self) {
        let in_use = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        let database = self.database.lock();
        if database.query_row(in_use, [], |row| row.get(0)).is_ok_and(|bytes: i64| bytes as u64 > self.most_value_bytes)
        {
            let older_half = "SELECT rowid FROM entries ORDER BY used, rowid LIMIT (SELECT count(*) / 2 FROM entries)";
            let _ = database.execute(&format!("DELETE FROM entries WHERE rowid IN ({older_half})"), []);
        }
    }

    fn trim_libraries(&self) {
        let mut libraries = stored_libraries(&self.libraries);
        libraries.sort_unstable_by_key(|(used, ..)| std::cmp::Reverse(*used));
        let mut total = 0;
        for (_, size, path) in libraries {
            total += size;
            if total > MOST_LIBRARY_BYTES {
                let _ = fs::remove_file(path);
            }
        }
    }
}

fn is_trim_due(added: &Mutex<u64>, more: u64, bound: u64) -> bool {
    let mut added = added.lock();
    let is_due = *added + more > bound / 32;
    *added = if is_due { 0 } else { *added + more };
    is_due
}

fn connect(folder: &Path) -> rusqlite::Result<Connection> {
    // The folder may be open to others. SQLite gives its other files the mode of this one.
    let _ = fs::File::options().write(true).create_new(true).mode(0o600).open(folder.join(DATABASE_FILES[0]));
    let database = Connection::open(folder.join(DATABASE_FILES[0]))?;
    database.busy_timeout(Duration::from_secs(10))?;
    database.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
         CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, value BLOB, checksum BLOB, used INTEGER);",
    )?;
    Ok(database)
}

/// When each was last used, its size, and its path.
fn stored_libraries(folder: &Path) -> Vec<(SystemTime, u64, PathBuf)> {
    let describe = |entry: fs::DirEntry| {
        let name = entry.file_name();
        name.to_str()?.strip_suffix(".vo").filter(|stem| stem.len() == 32 && u128::from_str_radix(stem, 16).is_ok())?;
        let metadata = entry.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len(), entry.path()))
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect()
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    #[test]
    fn past_their_bound_the_libraries_that_were_used_least_recently_go() {
        let folder = TempDir::new().unwrap();
        let cache = Cache::open(folder.path()).unwrap();
        for (number, age) in [(0, 20), (1, 30), (2, 10)] {
            let path = folder.path().join(number.to_string());
            let file = fs::File::create(&path).unwrap();
            file.set_len(MOST_LIBRARY_BYTES / 5 * 2).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
            cache.put_library(Digest::of(number), &path);
        }
        let is_kept = |number| cache.libraries.join(format!("{}.vo", Digest::of(number))).exists();
        assert_eq!([0, 1, 2].map(is_kept), [true, false, true]);
    }

    #[test]
    fn past_their_bound_the_older_values_go() {
        let folder = TempDir::new().unwrap();
        let cache = Cache { most_value_bytes: 50_000, ..Cache::open(folder.path()).unwrap() };
        (0..4).for_each(|number| cache.put(Digest::of(number), &"x".repeat(10_000)));
        let is_kept = |number| cache.get::<String>(Digest::of(number)).is_some();
        assert_eq!([0, 1, 2, 3].map(is_kept), [false, false, true, true]);
    }
}
