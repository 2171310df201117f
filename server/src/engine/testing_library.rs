//! Keeps the compiled testing library in the cache, for conjectures and explanations alike.

use std::fs;

use parking_lot::Mutex;

use super::Engine;
use crate::error::{AtPath, Result};
use crate::process::Cancel;
use crate::testing::TestingLibrary;

impl Engine {
    /// The folder lasts as long as the engine. [`Self::install`] fills it, again if it was damaged.
    pub(super) fn testing_library(&self) -> Result<TestingLibrary> {
        let library = TestingLibrary::new(&self.scratch.path().join("testing"), &self.toolchain)?;
        let file = library.file();
        if fs::read(&file).is_ok_and(|bytes| self.cache.get(library.key).is_some_and(|whole: Vec<u8>| whole != bytes)) {
            fs::remove_file(&file).at(&file)?;
        }
        Ok(library)
    }

    /// Puts the library where a REPL can load it.
    pub(super) fn install(&self, library: &TestingLibrary, cancel: &Cancel) -> Result<()> {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let (file, _turn) = (library.file(), ONE_AT_A_TIME.lock());
        if file.exists() {
            return Ok(());
        }
        if let Some(bytes) = self.cache.get::<Vec<u8>>(library.key) {
            return fs::write(&file, bytes).at(&file);
        }
        library.compile(cancel)?;
        self.cache.put(library.key, &fs::read(&file).at(&file)?);
        Ok(())
    }
}
