//! Reads the syntax trees that SerAPI's `sercomp` prints.

use std::path::Path;
use std::process::Command;

use lexpr::Value;
use rocq_mutants::syntax::Span;
use rocq_mutants_tests::Output;

const DEFINING: [&str; 5] = ["Definition", "Fixpoint", "CoFixpoint", "Inductive", "Instance"];

/// What SerAPI writes `((v VALUE) (loc LOCATION))`.
#[derive(Clone, Debug)]
pub struct Located<'a> {
    pub value: &'a Value,
    pub span: Span,
}

/// Each command of the file that defines something, such as `(VernacFixpoint ...)`.
pub fn definitions(folder: &Path, file: &str) -> Vec<Value> {
    let arguments = ["-Q", ".,Copy", "--printer=human", "--mode=sexp", file];
    let output = Output::of(Command::new("sercomp").args(arguments).current_dir(folder));
    assert_eq!(output.code, 0, "{file}: {}", output.stderr);
    let defines = |text: &str| {
        text.split_whitespace().any(|word| word.strip_prefix("(Vernac").is_some_and(|it| DEFINING.contains(&it)))
    };
    // Only these are read, since some tactics nest more deeply than lexpr allows.
    let sentences = output.stdout[1..].split("\n(").filter(|text| defines(text));
    let command = |text: &str| {
        // lexpr does not know OCaml's escapes, such as `\226`. Names are taken from the source instead.
        let text = format!("({}", text.replace('\\', ""));
        let sentence = lexpr::from_str(&text).unwrap_or_else(|error| panic!("{file}: {error}"));
        sentence[0][1]["expr"][0][1].clone()
    };
    sentences.map(command).collect()
}

impl<'a> Located<'a> {
    pub fn of(node: &'a Value) -> Option<Self> {
        let offset = |name: &str| Some(node["loc"][0][0][name][0].as_u64()? as usize);
        Some(Self { value: node.get("v")?.get(0)?, span: offset("bp")?..offset("ep")? })
    }

    /// Every one at or below `node`.
    pub fn all(node: &'a Value) -> Vec<Self> {
        Self::of(node).into_iter().chain(items(node).flat_map(Self::all)).collect()
    }
}

/// The OCaml constructor of a value such as `(CIf ...)`.
pub fn constructor(value: &Value) -> &str {
    value[0].as_symbol().unwrap_or_default()
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.list_iter().into_iter().flatten()
}
