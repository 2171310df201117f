//! What a source file's text names besides libraries. A name in a comment costs one needless copy.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::tree::is_identifier_part;

/// The files after `Load` and `Extra Dependency`, as written.
pub fn files_read_by(text: &[u8]) -> Vec<PathBuf> {
    let loaded = names_after("Load", text).map(with_source_extension);
    loaded.chain(names_after("Dependency", text).map(PathBuf::from)).collect()
}

/// Coq adds `.v` to a name that lacks it.
pub fn with_source_extension(name: &str) -> PathBuf {
    format!("{}.v", name.trim_end_matches(".v")).into()
}

/// Whether `text` could require the library in `file`.
pub fn mentions(text: &[u8], file: &Path) -> bool {
    let stem = file.file_stem().unwrap_or_default();
    let text = text.to_str_lossy();
    let mut sentences = text.split("Require").skip(1).filter_map(|rest| rest.split(".\n").next());
    sentences.any(|sentence| sentence.split(|c| !is_identifier_part(c)).any(|word| word == stem))
}

fn names_after<'a>(keyword: &'static str, text: &'a [u8]) -> impl Iterator<Item = &'a str> {
    text.find_iter(keyword).filter_map(move |at| {
        let rest = &text[at + keyword.len()..];
        rest.first().filter(|next| next.is_ascii_whitespace() || **next == b'"')?;
        let rest = rest.trim_start();
        let name = match rest.strip_prefix(b"Verbose").unwrap_or(rest).trim_start() {
            [b'"', quoted @ ..] => quoted.split_str("\"").next()?,
            bare => bare.fields_with(|c| !is_identifier_part(c)).next()?,
        };
        name.to_str().ok()
    })
}
