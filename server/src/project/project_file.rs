//! Reads `_CoqProject` and `_RocqProject` by the rules of `coq_makefile`.

use std::path::{Path, PathBuf};

use super::flags::{self, Flags, LoadPath};
use super::source::read_source;
use crate::error::{Error, Result};
use crate::syntax::Source;

const BLANKS: [char; 4] = [' ', '\n', '\r', '\t'];

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Listing {
    pub flags: Flags,
    /// `.v` files and folders of them.
    pub sources: Vec<PathBuf>,
    /// The `.mlpack` and `.mllib` files of plugins that the project builds.
    pub plugins: Vec<PathBuf>,
    pub findlib_files: Vec<PathBuf>,
}

pub fn read(path: &Path) -> Result<Listing> {
    let source = Source::new(&read_source(path)?);
    parse(&source.text()).map_err(|cause| Error::Setup(format!("{}: {cause}", path.display())))
}

pub fn parse(text: &str) -> std::result::Result<Listing, String> {
    if text.contains('\0') {
        return Err("this is not UTF-8 text".to_owned());
    }
    let mut listing = Listing::default();
    let (mut load_paths, mut arguments, mut extra, mut replacement) = (Vec::new(), Vec::new(), Vec::new(), None);
    let words = words(text)?;
    let mut rest = words.as_slice();
    loop {
        rest = match rest {
            [] => break,
            ["-I", folder, rest @ ..] => {
                load_paths.push(LoadPath::plugins(folder));
                rest
            }
            [option @ ("-Q" | "-R"), folder, name, rest @ ..] => {
                // The name goes through make's shell, where two single quotes are the empty word.
                load_paths.push(LoadPath::library(option, folder, if *name == "''" { "" } else { name }));
                rest
            }
            [option @ "-native-compiler", choice, rest @ ..] => {
                arguments.extend([option, choice].map(ToString::to_string));
                rest
            }
            ["-docroot" | "-generate-meta-for-package", _, rest @ ..] => rest,
            [variable, "=", value, rest @ ..] => {
                // Other variables name programs, or places to install to.
                match *variable {
                    "COQEXTRAFLAGS" => extra = split_arguments(value),
                    "COQFLAGS" => replacement = Some(split_arguments(value)),
                    _ => {}
                }
                rest
            }
            ["-arg", argument, rest @ ..] => {
                arguments.extend(split_arguments(argument));
                rest
            }
            [option @ ("-I" | "-Q" | "-R" | "-arg"), ..] => return Err(format!("`{option}` lacks its argument")),
            [option, ..] if option.starts_with('-') => {
                return Err(format!("unknown option `{option}`; an option for Coq itself goes after -arg"));
            }
            [file, rest @ ..] => {
                listing.add_file(file)?;
                rest
            }
        };
    }
    listing.flags = flags::screen(&replacement.unwrap_or([arguments, extra].concat()))?;
    // Later load paths hide earlier ones, and coq_makefile passes them grouped by option.
    load_paths.sort_by_key(|load_path| load_path.option);
    listing.flags.load_paths.extend(load_paths);
    Ok(listing)
}

impl Listing {
    fn add_file(&mut self, word: &str) -> std::result::Result<(), String> {
        let path = PathBuf::from(word);
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("v") | None => self.sources.push(path),
            Some("mlpack" | "mllib") => self.plugins.push(path),
            Some("ml" | "mli" | "mlg") => {}
            _ if path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("META.")) => {
                self.findlib_files.push(word.trim_end_matches(".in").into());
            }
            _ => return Err(format!("`{word}` is not a Coq file, an OCaml file or a folder")),
        }
        Ok(())
    }
}

/// A double quote counts only at the start of a word, and nothing escapes.
fn words(mut text: &str) -> std::result::Result<Vec<&str>, String> {
    let mut words = Vec::new();
    loop {
        text = text.trim_start_matches(BLANKS);
        let (word, rest) = match text.chars().next() {
            None => return Ok(words),
            Some('#') => {
                text = text.split_once('\n').map_or("", |(_, rest)| rest);
                continue;
            }
            Some('"') => text[1..].split_once('"').ok_or("a double quote is never closed")?,
            Some(_) => text.split_at(text.find(|c| c == '#' || BLANKS.contains(&c)).unwrap_or(text.len())),
        };
        words.push(word);
        text = rest;
    }
}

/// Splits at the spaces outside single quotes.
fn split_arguments(text: &str) -> Vec<String> {
    let mut quoted = false;
    let is_gap = |c| {
        quoted ^= c == '\'';
        c == ' ' && !quoted
    };
    text.split(is_gap).filter(|word| !word.is_empty()).map(|word| word.replace('\'', "")).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn comments_end_words_but_not_quoted_ones() {
        assert_eq!(words("a#b c\n\"d # e\"f g\"h\r\n# last").unwrap(), ["a", "d # e", "f", "g\"h"]);
    }

    #[test]
    fn single_quotes_keep_spaces_in_an_argument() {
        assert_eq!(split_arguments(" -set  a'b c'd ''"), ["-set", "ab cd", ""]);
    }

    #[test]
    fn only_variables_that_hold_flags_count() {
        let listing = parse("COQC = ./mine\nCOQEXTRAFLAGS = -noinit\n-arg -type-in-type").unwrap();
        assert_eq!(listing.flags.options, ["-type-in-type", "-noinit"]);
    }

    #[test]
    fn faults_name_their_cause() {
        for (text, cause) in [("\"a", "never closed"), ("-Q .", "lacks"), ("-noinit", "after -arg"), ("a.txt", "a.txt")]
        {
            assert!(parse(text).unwrap_err().contains(cause), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn quoted_words_come_back_unchanged(
            written in prop::collection::vec("[^\"]{0,8}", 0..6),
            gap in "[ \t\r\n]{0,2}(#[a-z\" ]{0,4}\n)?",
        ) {
            let text: String = written.iter().map(|word| format!("\"{word}\"{gap}")).collect();
            prop_assert_eq!(words(&text).unwrap(), written);
        }
    }
}
