//! Recognises the survivors that are probably meant to live. They stay live, but are notes and not warnings.

use std::cell::LazyCell;

use serde::{Deserialize, Serialize};

use super::explanations::Inquiry;
use super::users::Users;
use super::{MutantOutcome, Verdict, placeholders};
use crate::error::Result;
use crate::explain::Difference;
use crate::mutate::Operator;
use crate::syntax::{Command, Kind, Word, WordKind, words};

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
    /// The comment after the changed term says that its value does not matter.
    Dummy,
    /// On the witness both give the same kind of error, with other details.
    ErrorDetail,
    /// The type holds the cases of a lemma's statement, which only gets weaker.
    View,
    /// The definition steers inference with phantom types.
    Phantom,
    /// No lemma depends on the definition, and it has no arguments.
    Constant,
    /// No lemma depends on the definition, which is one name or only fixes some arguments of another.
    Shorthand,
    /// No lemma depends on the definition, and a tactic names it.
    ForTactics,
    /// No lemma depends on the definition, which is a part of a notation that is only parsed.
    ForNotations,
    /// No lemma depends on the predicate, whose constructors are rules for the search for instances.
    ForInstances,
    /// No lemma depends on the definition, which Coq inserts to convert between types.
    Coercion,
    /// No lemma depends on the definition, which is the loop of a function that gets the warning.
    Loop,
    /// The mutant states a class's law the other way round, over a relation that is a parameter.
    Symmetric,
    /// Lemmas depend on the definition, but it is private and no public one is made of it.
    ForProofs,
    /// It carries instances over to another type, and only has to be reversible.
    Encoding,
}

impl Inquiry<'_> {
    /// After the search for witnesses.
    pub fn excuse(&mut self, mutants: &mut [MutantOutcome]) -> Result<()> {
        if !mutants.iter().any(|mutant| mutant.verdict.is_live()) {
            return Ok(());
        }
        let for_all = self.excuse_for_all(mutants)?;
        for mutant in mutants.iter_mut().filter(|mutant| mutant.verdict.is_live()) {
            let symmetric = self.swaps_sides_of_a_law(mutant).then_some(Excuse::Symmetric);
            mutant.explanation.excuse =
                for_all.or(symmetric).or_else(|| placeholders::excuse(&self.unit.document, self.item, mutant));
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
        let has_parameters = header.first().is_some_and(|word| !word.is(":"));
        let mentions = |names: &[&str]| words(text).any(|word| names.contains(&word.as_str()));
        if is_inhabitant(&header) {
            return Ok(Some(Excuse::Inhabitant));
        }
        if command.keyword == "Instance" && self.has_laws()? {
            return Ok(Some(Excuse::Lawful));
        }
        let uses = LazyCell::new(|| Users::of(self.round, unit.file, self.item));
        let rules: &[(&dyn Fn() -> bool, Excuse)] = if is_unspecified {
            &[
                (&|| mentions(&["phant", "phant_id", "phantom"]), Excuse::Phantom),
                (&|| mutants.iter().any(is_whole_input), Excuse::Constant),
                (
                    &|| command.kind != Kind::Type && is_shorthand(body, has_parameters) && !uses.start_a_loop(),
                    Excuse::Shorthand,
                ),
                (&|| uses.run_it_as_a_loop(), Excuse::Loop),
                (&|| uses.serve_a_tactic(), Excuse::ForTactics),
                (&|| uses.fill_in_a_notation(), Excuse::ForNotations),
                (&|| uses.make_it_a_coercion(), Excuse::Coercion),
                (&|| uses.steer_instance_search(), Excuse::ForInstances),
            ]
        } else {
            &[
                (
                    &|| command.kind == Kind::Type && is_view(command, &header, body, || uses.conclude_a_lemma()),
                    Excuse::View,
                ),
                // Real functions take a `phant`, but only structures are built with `phant_id`.
                (&|| mentions(&["phant_id"]), Excuse::Phantom),
                (&|| uses.are_private(), Excuse::ForProofs),
                (&|| uses.need_any_encoding(), Excuse::Encoding),
            ]
        };
        Ok(rules.iter().find(|(applies, _)| applies()).map(|&(_, excuse)| excuse))
    }

    /// Lemmas only tell the two apart if the class has an instance for a relation that is not symmetric.
    fn swaps_sides_of_a_law(&self, mutant: &MutantOutcome) -> bool {
        let (document, command) = (&self.unit.document, &self.unit.item(self.item).command);
        let header = &document.statement(self.item).text[..command.body_sign.unwrap_or(0)];
        (command.keyword.as_str(), mutant.operator, &mutant.verdict)
            == ("Class", Operator::SwapArguments, &Verdict::Underspecified)
            && words(&document.source.bytes()[mutant.span.clone()])
                .next()
                .is_some_and(|head| binds_relation(header, &head))
    }

    fn has_laws(&mut self) -> Result<bool> {
        let ask = |inquiry: &mut Self| Ok(inquiry.with_explainer(|explainer| explainer.has_laws())? == Ok(true));
        Ok(self.remembered("laws", ask)? == Some(true))
    }
}

fn is_inhabitant(header: &[Word]) -> bool {
    header.iter().any(|word| word.depth == 0 && word.text.starts_with(b"Inhab"))
}

fn binds_relation(header: &[u8], name: &Word) -> bool {
    let binder = words(header).skip_while(|word| word.text != name.text).take_while(|word| word.depth > 0);
    binder.take_while(|word| !word.is(")")).any(|word| word.is("relation") || word.is("Prop"))
}

/// By its name, or as a family of types without recursion that a lemma gives a member of.
fn is_view(command: &Command, header: &[Word], body: &[u8], concludes_a_lemma: impl Fn() -> bool) -> bool {
    let Some((name, constructors)) = command.names.split_first() else { return false };
    let is_family = matches!(Vec::from_iter(header.iter().map(Word::as_str))[..], [.., "->" | "→", "Set" | "Type"]);
    let is_recursive = words(body).filter(|word| word.is(&name.text)).count() > constructors.len();
    VIEW_ENDINGS.iter().any(|end| name.text.ends_with(end)) || (is_family && !is_recursive && concludes_a_lemma())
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
