//! Writes a slice of several files as modules of one. Starting Coq and loading the imports costs
//! more than most slices do, and this pays it once.

use std::collections::BTreeSet;

use super::round::Round;
use super::script::Step;
use crate::graph::{ItemRef, Slice, Treatment};
use crate::syntax::{Kind, WordKind, words};

/// The name of the one file.
pub(super) const JOINED: &str = "MutantsJoined";

/// A `Require` without filters.
struct Requirement<'a> {
    prefix: Option<&'a str>,
    /// `Import`, `Export` or nothing.
    mode: &'a str,
    names: Vec<&'a str>,
}

/// A module sees all the earlier ones, so each of `targets` has to come after a `Require` of them all.
pub(super) fn can_join(round: &Round, slice: &Slice, targets: &[ItemRef]) -> bool {
    let (workspace, files) = (&round.job.workspace, || slice.files.keys().copied());
    let sees_all = |target: &ItemRef| {
        let ancestors = &workspace.order.ancestors[target.file()];
        let items = &round.unit(target.file()).document.items[target.item()..];
        files().take_while(|&file| file < target.file()).all(|file| ancestors.binary_search(&file).is_ok())
            && (target.file == slice.from.file
                || items[0].command.kind == Kind::Setting
                || !items.iter().any(|item| item.command.is_require()))
    };
    let is_understood = |file: usize| {
        let (document, flags) = (&round.unit(file).document, &workspace.files[file].flags);
        let mut requires = (0..document.items.len()).filter(|&item| document.items[item].command.is_require());
        !round.unit(file).library().is_empty()
            && *flags == workspace.files[slice.from.file()].flags
            && requires.all(|item| Requirement::read(&document.statement(item).text).is_some())
    };
    slice.files.len() > 1
        && files().map(|file| module(round, file)).collect::<BTreeSet<_>>().len() == slice.files.len()
        && targets.iter().all(sees_all)
        && files().all(is_understood)
}

/// One file's part of the text, item by item. `steps` gives an item's usual sentences.
pub(super) fn as_module<'a>(
    round: &'a Round,
    slice: &Slice,
    file: usize,
    steps: impl Fn(usize, Treatment) -> Vec<Step<'a>>,
) -> Vec<(usize, Vec<Step<'a>>)> {
    let (document, name) = (&round.unit(file).document, module(round, file));
    let requirement = |item: usize| {
        Requirement::read(&document.statement(item).text).filter(|_| document.items[item].command.is_require())
    };
    let joined_module = |requirement: &Requirement, name: &str| {
        let mut required = round.job.workspace.order.requires[file].iter().filter(|it| slice.files.contains_key(it));
        required.find(|&&it| requirement.names_library(name, round.unit(it).library())).map(|&it| module(round, it))
    };
    let sentence = |text: String| Step::from(text.into_bytes());
    let mut parts = Vec::new();
    // What a module requires is loaded again at its end, unless it was there before.
    for (item, leading) in (0..document.items.len()).map_while(|item| Some((item, requirement(item)?))) {
        let others: Vec<&str> =
            leading.names.iter().copied().filter(|name| joined_module(&leading, name).is_none()).collect();
        parts.extend((!others.is_empty()).then(|| (item, vec![sentence(leading.of(&others, ""))])));
    }
    parts.push((0, vec![sentence(format!("Module {name}."))]));
    for (item, &treatment) in slice.files[&file].iter().enumerate().filter(|(_, it)| **it != Treatment::Omit) {
        let rewrite = |requirement: Requirement| {
            let path = |name: &&str| joined_module(&requirement, name).map(|module| format!("{JOINED}.{module}"));
            // One command imports what its modules share just once.
            let command = |run: &[&str]| match (run.iter().map(path).collect::<Option<Vec<_>>>(), requirement.mode) {
                (None, mode) => Some(requirement.of(run, mode)),
                (Some(_), "") => None,
                (Some(modules), mode) => Some(format!("{mode} {}.", modules.join(" "))),
            };
            let runs = requirement.names.chunk_by(|one, next| path(one).is_some() == path(next).is_some());
            runs.filter_map(command).map(sentence).collect()
        };
        parts.push((item, requirement(item).map_or_else(|| steps(item, treatment), rewrite)));
    }
    parts
}

pub(super) fn module<'a>(round: &'a Round, file: usize) -> &'a str {
    round.unit(file).library().rsplit('.').next().unwrap_or_default()
}

impl<'a> Requirement<'a> {
    fn read(text: &'a [u8]) -> Option<Self> {
        let all = words(text.strip_suffix(b".")?).map(|word| (word.kind == WordKind::Name).then(|| word.as_str()));
        let all: Vec<&str> = all.collect::<Option<_>>()?;
        let (prefix, rest) = match &all[..] {
            ["From", prefix, "Require", rest @ ..] => (Some(*prefix), rest),
            ["Require", rest @ ..] => (None, rest),
            _ => return None,
        };
        let (mode, names) = match rest {
            [mode @ ("Import" | "Export"), names @ ..] => (*mode, names),
            _ => ("", rest),
        };
        Some(Self { prefix, mode, names: names.to_vec() })
    }

    fn names_library(&self, name: &str, library: &str) -> bool {
        let rest = self.prefix.map_or(Some(library), |prefix| library.strip_prefix(prefix)?.strip_prefix('.'));
        rest.is_some_and(|rest| format!(".{rest}").ends_with(&format!(".{name}")))
    }

    fn of(&self, names: &[&str], mode: &str) -> String {
        let from = self.prefix.map_or(String::new(), |prefix| format!("From {prefix} "));
        format!("{from}Require {mode} {}.", names.join(" "))
    }
}
