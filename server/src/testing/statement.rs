//! Turns what is to be tested into a closed proposition.

use super::dialogue::{Dialogue, Stop, Stoppable};
use super::library::LIB;
use super::{Census, Generator};

/// The proposition, once every section is closed.
pub const STATEMENT: &str = "rocq_mutants_statement";
/// The variable of a census.
pub const COUNTED: &str = "rocq_mutants_value";
const ASSUMED: &str = "rocq_mutants_assumed";

/// Whatever the user has set, our sentences must parse and their answers must be whole.
const SETTINGS: [&str; 13] = [
    "Set Warnings \"-all\".",
    "Set Default Proof Mode \"Classic\".",
    "Set Default Goal Selector \"1\".",
    "Unset Implicit Arguments.",
    "Unset Program Mode.",
    "Unset Mangle Names.",
    "Unset Default Timeout.",
    "Unset Suggest Proof Using.",
    "Unset Printing All.",
    "Set Printing Width 100000.",
    "Set Printing Depth 100000.",
    "Set Search Output Name Only.",
    "Set Silent.",
];

pub enum Subject<'a> {
    Sentence { text: &'a [u8], name: &'a str },
    Agreement { left: &'a str, right: &'a str },
    Census(&'a Census),
}

/// Which of the open sections' variables and hypotheses the proposition takes.
#[derive(Clone, Copy)]
pub enum Hypotheses {
    /// A proof could use any of them, so a counterexample has to satisfy them all.
    All,
    Mentioned,
}

/// Defines [`STATEMENT`] and loads the library. Says whether a section was open.
pub fn state(dialogue: &mut Dialogue, subject: &Subject, hypotheses: Hypotheses) -> Stoppable<bool> {
    let proposition = match subject {
        Subject::Sentence { text, name } => {
            let name = assume(dialogue, text, name)?;
            format!("ltac:(let T := type of @{} in exact T)", dialogue.assumed.insert(name))
        }
        Subject::Agreement { left, right } => format!("ltac:({LIB}.pointwise ({left}) ({right}))"),
        Subject::Census(census) => counted(census)?,
    };
    prepare(dialogue)?;
    dialogue.require(format!("Lemma {ASSUMED} : {proposition}."))?;
    dialogue.require(match hypotheses {
        Hypotheses::All => "Proof using All.",
        Hypotheses::Mentioned => "Proof using Type.",
    })?;
    dialogue.require("Admitted.")?;
    let mut in_section = false;
    while close_section(dialogue)? {
        in_section = true;
    }
    if in_section {
        prepare(dialogue)?;
    }
    dialogue.require("Unset Universe Polymorphism.")?;
    dialogue.require(format!("Import {LIB}.Counts."))?;
    dialogue.require(format!("Definition {STATEMENT} := ltac:(let T := type of @{ASSUMED} in exact T)."))?;
    Ok(in_section)
}

/// Loads the library, with settings under which its answers can be read.
pub fn prepare(dialogue: &mut Dialogue) -> Stoppable<()> {
    for setting in SETTINGS {
        dialogue.require(setting)?;
    }
    dialogue.require(format!("Require {LIB}.")).map(drop)
}

/// Has Coq read the sentence as the user wrote it, and returns the name that it then goes by.
fn assume(dialogue: &mut Dialogue, sentence: &[u8], name: &str) -> Stoppable<String> {
    dialogue.require(sentence)?;
    let Ok(open) = dialogue.send("Show Conjectures.")? else { return Ok(name.to_owned()) };
    let Some(opened) = open.0.split_whitespace().next() else { return Ok(name.to_owned()) };
    dialogue.require("Admitted.")?;
    Ok(opened.to_owned())
}

fn counted(census: &Census) -> Stoppable<String> {
    let of_type = match (&census.of_type, &census.generator) {
        (Some(of_type), _) => of_type.clone(),
        (None, Some(Generator::Coq(term))) => format!("ltac:({LIB}.generated_type ({term}))"),
        (None, _) => return Err(Stop::Untestable("the type of the values is not given".to_owned())),
    };
    let applied = |predicate: &Option<String>| {
        let predicate = predicate.clone().unwrap_or_else(|| format!("{LIB}.anything"));
        format!("{LIB}.named ltac:({LIB}.satisfies uconstr:({predicate}) {COUNTED})")
    };
    Ok(format!("forall ({COUNTED} : {of_type}) (_ : {}), {}", applied(&census.filter), applied(&census.check)))
}

/// Closes the innermost section, if there is one. Coq allows a module only outside sections, and
/// names the block to end when told to end another.
fn close_section(dialogue: &mut Dialogue) -> Stoppable<bool> {
    if dialogue.aside(|dialogue| dialogue.send("Module rocq_mutants_probe."))?.is_ok() {
        return Ok(false);
    }
    let complaint = dialogue.send("End rocq_mutants_probe.")?.err().map(|failure| failure.to_string());
    let name = complaint.as_deref().and_then(|text| text.split_whitespace().next_back()).unwrap_or_default();
    dialogue.require(format!("End {}.", name.trim_end_matches('.')))?;
    Ok(true)
}
