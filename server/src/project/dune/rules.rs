//! Reads the compiler's calls out of what `dune rules` prints.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use bstr::ByteSlice;
use lexpr::Value;
use path_clean::PathClean;
use regex::bytes::{Captures, Regex};

/// One call of `coqc`.
#[derive(Debug, PartialEq, Eq)]
pub struct CoqCall {
    /// The build context's folder, where the call runs.
    pub folder: PathBuf,
    pub options: Vec<String>,
    pub source: PathBuf,
    /// What it reads, by absolute path.
    pub inputs: Vec<PathBuf>,
}

/// `workspace` is where dune ran.
pub fn coq_calls(answer: &[u8], workspace: &Path) -> Result<Vec<CoqCall>, lexpr::parse::Error> {
    let text = as_scheme(answer);
    let mut parser = lexpr::Parser::from_str(&text);
    parser.value_iter().filter_map(|rule| rule.map(|rule| coq_call(&rule, workspace)).transpose()).collect()
}

fn coq_call(rule: &Value, workspace: &Path) -> Option<CoqCall> {
    let action = find_all(rule, "action").into_iter().next()?.first().copied()?;
    let call = find_all(action, "run").into_iter().next()?;
    let words: Vec<_> = call.iter().map(|word| word.as_str()).collect::<Option<_>>()?;
    let (options, source) = match words[..] {
        [program, "compile" | "c", ref options @ .., source] if program.ends_with("rocq") => (options, source),
        [program, ref options @ .., source] if program.ends_with("coqc") => (options, source),
        _ => return None,
    };
    let folder = find_all(action, "chdir").first()?.first()?.as_str()?;
    let dependencies = find_all(rule, "deps").into_iter().flatten();
    let inputs = dependencies
        .flat_map(|dependency| [find_all(dependency, "In_build_dir"), find_all(dependency, "External")])
        .flatten()
        .flatten();
    source.ends_with(".v").then(|| CoqCall {
        folder: workspace.join(folder),
        options: options.iter().map(ToString::to_string).collect(),
        source: source.into(),
        inputs: inputs.filter_map(Value::as_str).map(|input| workspace.join(input).clean()).collect(),
    })
}

/// The rest of each outermost list in `value` that starts with `head`.
fn find_all<'a>(value: &'a Value, head: &str) -> Vec<Vec<&'a Value>> {
    let items = value.to_ref_vec().unwrap_or_default();
    match items.split_first() {
        Some((first, rest)) if first.as_str() == Some(head) => vec![rest.to_vec()],
        _ => items.into_iter().flat_map(|item| find_all(item, head)).collect(),
    }
}

/// Makes every atom a string. To lexpr, the folder `.` would be a dotted pair, and dune's escapes are unknown.
fn as_scheme(answer: &[u8]) -> String {
    static ATOM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?s-u)"((?:[^"\\]|\\.)*)"|[^\s()"]+"#).expect("a valid pattern"));
    let quoted = ATOM.replace_all(answer, |atom: &Captures| {
        let bytes = atom.get(1).map_or_else(|| atom[0].to_vec(), |inside| unescape(inside.as_bytes()));
        Value::string(bytes.to_str_lossy()).to_string()
    });
    quoted.to_str_lossy().into_owned()
}

fn unescape(text: &[u8]) -> Vec<u8> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?s-u)\\(\d{3}|.)").expect("a valid pattern"));
    let byte = |escape: &Captures| match &escape[1] {
        b"n" => *b"\n",
        b"r" => *b"\r",
        b"t" => *b"\t",
        &[other] => [other],
        digits => [digits.to_str_lossy().parse().unwrap_or(b'?')],
    };
    ESCAPE.replace_all(text, byte).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dot_and_escaped_bytes_are_read_as_dune_means_them() {
        let answer = br#"((deps ((File (In_build_dir "\195\169 b/A.v")))) (targets (A.vo))
            (action (chdir "\195\169 b" (run /usr/bin/coqc -w -all -R . T A.v))))
            ((deps ()) (action (run coqdep -R . T A.v)))"#;
        let expected = CoqCall {
            folder: "/é b".into(),
            options: ["-w", "-all", "-R", ".", "T"].map(String::from).into(),
            source: "A.v".into(),
            inputs: vec!["/é b/A.v".into()],
        };
        assert_eq!(coq_calls(answer, Path::new("/")).unwrap(), [expected]);
    }
}
