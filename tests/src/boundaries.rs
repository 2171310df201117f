//! Compares where we end sentences with where `coqc -time` says that they end.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use rocq_mutants::syntax::{Source, split};

use crate::{Output, read_tree};

#[derive(Debug, Default)]
pub struct Comparison {
    pub files: usize,
    /// By Coq's count.
    pub sentences: usize,
    /// One line for each sentence that only one side has.
    pub differences: Vec<String>,
}

/// Compiles each source below `folder` in place. What it requires must be compiled already.
pub fn compare(folder: &Path, flags: &[&str]) -> Comparison {
    let tree = read_tree(folder).into_iter().filter(|(path, _)| path.extension().is_some_and(|it| it == "v"));
    let sources: Vec<_> = tree.map(|(path, bytes)| (path, Source::new(&bytes))).collect();
    let mut dotted = Vec::new();
    sources.iter().for_each(|(_, source)| drop(split(source.bytes(), &mut dotted)));
    let mut comparison = Comparison { files: sources.len(), ..Comparison::default() };
    for (path, source) in &sources {
        let sentences = split(source.bytes(), &mut dotted).sentences;
        let ours: BTreeSet<_> = sentences.iter().map(|it| (it.span.start, it.span.end)).collect();
        let coqs = timed_sentences(folder, path, flags);
        comparison.sentences += coqs.len();
        comparison.differences.extend(ours.symmetric_difference(&coqs).map(|span @ &(start, end)| {
            let side = if ours.contains(span) { "we" } else { "Coq" };
            format!("{}:{}: only {side} read `{}`", path.display(), source.line(start), source.slice(start..end))
        }));
    }
    comparison
}

fn timed_sentences(folder: &Path, file: &Path, flags: &[&str]) -> BTreeSet<(usize, usize)> {
    // A new library in place would no longer fit those that were compiled against the old one.
    let aside = tempfile::TempDir::new().expect("a temporary folder");
    let library = aside.path().join(file.with_extension("vo").file_name().expect("a file's name"));
    let mut command = Command::new("coqc");
    let output =
        Output::of(command.args(["-time", "-noglob", "-o"]).arg(library).args(flags).arg(file).current_dir(folder));
    assert_eq!(output.code, 0, "{}: {}", file.display(), output.stderr);
    let span = |line: &str| {
        let (start, rest) = line.strip_prefix("Chars ")?.split_once(" - ")?;
        Some((start.parse().ok()?, rest.split(' ').next()?.parse().ok()?))
    };
    output.stdout.lines().filter_map(span).collect()
}
