//! Recognises the survivors that are probably meant to live. They stay live, but are notes and not warnings.

use serde::{Deserialize, Serialize};

use super::explanations::Inquiry;
use super::{MutantOutcome, Verdict};
use crate::error::Result;
use crate::explain::Difference;
use crate::syntax::{Kind, Word, WordKind, words};

/// The first argument of each is its result when there is no other.
const WITH_FALLBACK: [&str; 3] = ["default", "odflt", "hd"];
/// How libraries end the name of a type that holds a lemma's cases.
const VIEW_ENDINGS: [&str; 2] = ["_spec", "_reflect"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Excuse {
    /// The definition only shows that a type has a value.
    Inhabitant,
    /// The mutant is an instance of a class that has laws, and so meets them.
    Lawful,
    /// The change is to the value that stands in for a missing one.
    Fallback,
    /// The type holds the cases of a lemma's statement, which only gets weaker.
    View,
    /// No lemma depends on the definition, which steers inference with phantom types.
    Phantom,
    /// No lemma depends on the definition, and it has no arguments.
    Constant,
    /// No lemma depends on the definition, which is one name or only fixes some arguments of another.
    Shorthand,
    /// No lemma depends on the definition, and a tactic does.
    ForTactics,
}

impl Inquiry<'_> {
    /// After the search for witnesses.
    pub fn excuse(&mut self, mutants: &mut [MutantOutcome]) -> Result<()> {
        if !mutants.iter().any(|mutant| mutant.verdict.is_live()) {
            return Ok(());
        }
        let for_all = self.excuse_for_all(mutants)?;
        let document = &self.unit.document;
        for mutant in mutants.iter_mut().filter(|mutant| mutant.verdict.is_live()) {
            let before = &document.source.bytes()[document.statement(self.item).span.start..mutant.span.start];
            let is_fallback = mutant.verdict == Verdict::Underspecified
                && words(before).last().is_some_and(|word| WITH_FALLBACK.contains(&word.as_str()));
            mutant.explanation.excuse = for_all.or(is_fallback.then_some(Excuse::Fallback));
        }
        Ok(())
    }

    fn excuse_for_all(&mut self, mutants: &[MutantOutcome]) -> Result<Option<Excuse>> {
        let unit = self.unit;
        let (command, text) = (&unit.item(self.item).command, &unit.document.statement(self.item).text);
        let (header, body) = text.split_at(command.body_sign.unwrap_or(0));
        let name_end = command.names.first().map_or(command.keyword_end, |name| name.span.end);
        let header: Vec<Word> = words(header).filter(|word| word.span.start >= name_end).collect();
        let is_unspecified = mutants.iter().any(|mutant| mutant.verdict == Verdict::Unspecified);
        let is_whole_input = |mutant: &MutantOutcome| match &mutant.explanation.difference {
            Some(Difference::Witness(witness)) => command.names.iter().any(|name| name.text == witness.input),
            _ => false,
        };
        let is_view = command.kind == Kind::Type
            && command.names.first().is_some_and(|name| VIEW_ENDINGS.iter().any(|end| name.text.ends_with(end)));
        let has_parameters = header.first().is_some_and(|word| !word.is(":"));
        Ok(if header.iter().any(|word| word.depth == 0 && word.text.starts_with(b"Inhab")) {
            Some(Excuse::Inhabitant)
        } else if command.keyword == "Instance" && self.has_laws()? {
            Some(Excuse::Lawful)
        } else if !is_unspecified {
            is_view.then_some(Excuse::View)
        } else if words(text).any(|word| ["phant", "phant_id", "phantom"].contains(&word.as_str())) {
            Some(Excuse::Phantom)
        } else if mutants.iter().any(is_whole_input) {
            Some(Excuse::Constant)
        } else if command.kind != Kind::Type && is_shorthand(body, has_parameters) {
            Some(Excuse::Shorthand)
        } else {
            self.serves_a_tactic().then_some(Excuse::ForTactics)
        })
    }

    fn has_laws(&mut self) -> Result<bool> {
        let ask = |inquiry: &mut Self| Ok(inquiry.with_explainer(|explainer| explainer.has_laws())? == Ok(true));
        Ok(self.remembered("laws", ask)? == Some(true))
    }

    /// Whether a tactic names it, or a definition that is made of it.
    fn serves_a_tactic(&self) -> bool {
        let (round, file) = (self.round, self.unit.file);
        let users = round.impact(file, self.item).targets.into_iter().filter(|target| target.distance.is_some());
        let names = users.flat_map(|user| &round.unit(user.item.file()).item(user.item.item()).command.names);
        let names: Vec<&str> = names.map(|name| name.text.as_str()).collect();
        let later = round.job.workspace.order.descendants[file].iter().map(|&it| (&round.unit(it).document, 0));
        [(&self.unit.document, self.item)].into_iter().chain(later).any(|(document, first)| {
            (first..document.items.len()).any(|item| {
                let (kind, text) = (document.items[item].command.kind, &document.statement(item).text);
                let is_tactic = kind == Kind::Tactic || (kind == Kind::Notation && words(text).any(|it| it.is("ltac")));
                is_tactic && words(text).any(|word| names.contains(&word.as_str()))
            })
        })
    }
}

/// Whether the text after a `:=` is one name or, without parameters, holds nothing but names and numbers.
fn is_shorthand(body: &[u8], has_parameters: bool) -> bool {
    let is_plain = |word: Word| match word.kind {
        WordKind::Name => !["match", "if", "let", "fun", "λ"].contains(&word.as_str()),
        _ => word.is("@") || word.text.iter().all(u8::is_ascii_digit),
    };
    let term = || words(body).skip(1).filter(|word| !word.is("."));
    term().all(is_plain) && (!has_parameters || term().count() == 1)
}
