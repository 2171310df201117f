//! A definition and its mutant in one Coq state, the mutant under other names.

use super::Steps;
use crate::syntax::{Command, Kind, Span, words};

/// In every name that we give.
const MARK: &str = "_rocq_mutants_twin";

pub struct Twins {
    /// The mutant comes first, so that it is read in the very state that it was checked in.
    pub steps: Vec<Vec<u8>>,
    /// Each of the mutual definitions with its twin, as terms. The one that was edited comes first.
    pub pairs: Vec<(String, String)>,
    /// The user can apply it by name once its sections are closed.
    pub is_callable: bool,
}

impl Twins {
    pub fn new(definition: &Steps, mutant: &[u8]) -> Self {
        let (original, mutant) = (named(&definition[0]), named(mutant));
        let command = Command::read(&mutant);
        let names: Vec<&str> = command.names.iter().map(|name| name.text.as_str()).collect();
        let uses = |text: &[u8]| -> Vec<Span> {
            words(text).filter(|word| names.contains(&word.as_str())).map(|word| word.span).collect()
        };
        let is_recursive = command.is_recursive(&mutant);
        let own = if is_recursive { uses(&mutant) } else { vec![command.names[0].span.clone()] };

        let mut steps = vec![without_registration(marked(&mutant, &own), &command)];
        steps.extend(definition[1..].iter().map(|step| marked(step, &uses(step))));
        if command.keyword == "Instance" {
            steps.push(format!("Local Remove Hints {}{MARK} : typeclass_instances.", names[0]).into_bytes());
        }
        let edited = original.iter().zip(&mutant).take_while(|(one, other)| one == other).count();
        steps.push(original);
        steps.extend_from_slice(&definition[1..]);

        let mutual = command.names.iter().skip(1).filter(|name| mutant[..name.span.start].ends_with(b"with "));
        let mut compared: Vec<_> = command.names.iter().take(1).chain(mutual.filter(|_| is_recursive)).collect();
        let first = compared.iter().rposition(|name| name.span.start <= edited).unwrap_or(0);
        compared.swap(0, first);
        let pairs = compared.iter().map(|name| (format!("@{}", name.text), format!("@{}{MARK}", name.text)));
        Self { steps, pairs: pairs.collect(), is_callable: command.kind != Kind::Let && !names[0].ends_with(MARK) }
    }
}

pub fn without_our_names(message: &str) -> String {
    message.replace(MARK, "")
}

/// An instance need not have a name.
fn named(sentence: &[u8]) -> Vec<u8> {
    let command = Command::read(sentence);
    let (head, rest) = sentence.split_at(command.keyword_end);
    if command.names.is_empty() {
        [head, b" instance", MARK.as_bytes(), b" ", rest].concat()
    } else {
        sentence.to_vec()
    }
}

fn marked(text: &[u8], names: &[Span]) -> Vec<u8> {
    let mut text = text.to_vec();
    names.iter().rev().for_each(|name| drop(text.splice(name.end..name.end, MARK.bytes())));
    text
}

/// A twin that Coq can bring in unasked could change what the original means.
fn without_registration(sentence: Vec<u8>, command: &Command) -> Vec<u8> {
    match command.keyword.as_str() {
        "Coercion" | "Canonical" => [b"Definition ", &sentence[command.names[0].span.start..]].concat(),
        _ => sentence,
    }
}
