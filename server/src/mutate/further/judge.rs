//! Has Coq try proposed edits, and keeps a bounded number of those that make sense.

use rustc_hash::FxHashSet;

use super::Choice;
use super::sorts::{Sort, interface_queries, read_interface, sort_query};
use crate::digest::Digest;
use crate::error::Result;
use crate::mutate::edit::spelling;
use crate::mutate::probe::Prober;
use crate::mutate::resolver::Resolver;
use crate::mutate::{Edit, Operator};
use crate::prover::{Failure, Reply};
use crate::syntax::Kind;

/// How many edits an operator may try for each mutant that it may make.
const TRIES_PER_MUTANT: usize = 5;
/// An ill-typed edit can send the search for instances into a loop.
const MOST_TIMEOUTS: usize = 2;

pub(super) struct Judge {
    queries: Vec<String>,
    interface: String,
    /// The original and the mutants so far, as they are written and as Coq prints them.
    original: [Digest; 2],
    taken: FxHashSet<Digest>,
    timeouts: usize,
}

enum Ruling {
    New,
    /// An earlier operator has made this mutant.
    Taken,
    Unfit,
}

impl Judge {
    /// With the sort of the definition itself.
    pub fn new(resolver: &mut Resolver) -> Result<Reply<(Self, Sort)>> {
        let prober = &mut resolver.prober;
        let others = prober.command.names.iter().skip(1).filter(|_| prober.command.kind != Kind::Type);
        let names = [prober.name()].into_iter().chain(others.map(|name| name.text.as_str()));
        let queries = interface_queries(&names.collect::<Vec<_>>(), !resolver.sections.is_empty());
        let with_sort = [&[sort_query(prober.name())], &queries[..]].concat();
        Ok(prober.examine(None, &with_sort)?.map(|(printed, answers)| {
            let original = [prober.text, printed.as_bytes()].map(spelling);
            let interface = read_interface(&queries, &answers[1..]);
            (Self { queries, interface, original, taken: FxHashSet::default(), timeouts: 0 }, Sort::read(&answers[0]))
        }))
    }

    /// Earlier operators go first, whichever were asked for, so a mutant always has the same one.
    pub fn pick(&mut self, mut choices: Vec<Choice>, earlier: &[Edit], prober: &mut Prober) -> Result<Vec<Edit>> {
        choices.retain(|choice| !choice.is_empty());
        choices.sort_by_key(|choice| choice[0].operator);
        if !choices.is_empty() {
            self.taken.extend(earlier.iter().map(|edit| spelling(&edit.apply(prober.text))));
        }
        let mut unprinted: Vec<&Edit> = earlier.iter().collect();
        let mut picked = Vec::new();
        for choices in choices.chunk_by(|one, other| one[0].operator == other[0].operator) {
            let mut wanted = most_mutants(choices[0][0].operator);
            let mut tries = wanted * TRIES_PER_MUTANT;
            for choice in choices {
                for edit in choice {
                    if wanted == 0 || tries == 0 || self.timeouts == MOST_TIMEOUTS {
                        break;
                    }
                    tries -= 1;
                    match self.rule(edit, &mut unprinted, prober)? {
                        Ruling::Unfit => continue,
                        Ruling::Taken => {}
                        Ruling::New => {
                            picked.push(edit.clone());
                            wanted -= 1;
                        }
                    }
                    break;
                }
            }
        }
        Ok(picked)
    }

    /// However it is spelled.
    pub fn is_original(&self, edit: &Edit, prober: &mut Prober) -> Result<bool> {
        Ok(self.original.contains(&spelling(&edit.apply(prober.text)))
            || prober.term_of(edit)?.is_some_and(|term| self.original.contains(&term)))
    }

    fn rule(&mut self, edit: &Edit, unprinted: &mut Vec<&Edit>, prober: &mut Prober) -> Result<Ruling> {
        let written = spelling(&edit.apply(prober.text));
        if let Some(ruling) = self.recall(written) {
            return Ok(ruling);
        }
        let printed = match prober.examine(Some(edit), &self.queries)? {
            Ok((printed, answers)) if read_interface(&self.queries, &answers) == self.interface => {
                spelling(printed.as_bytes())
            }
            reply => {
                self.timeouts += usize::from(reply == Err(Failure::OutOfTime));
                return Ok(Ruling::Unfit);
            }
        };
        // Only edits of the same text can be one term in two spellings, such as `[x]` and `x :: nil`.
        let overlaps = |other: &mut &Edit| other.span.start < edit.span.end && edit.span.start < other.span.end;
        for other in unprinted.extract_if(.., overlaps) {
            self.taken.extend(prober.term_of(other)?);
        }
        Ok(self.recall(printed).unwrap_or_else(|| {
            self.taken.extend([written, printed]);
            Ruling::New
        }))
    }

    fn recall(&self, outcome: Digest) -> Option<Ruling> {
        let is_original = self.original.contains(&outcome).then_some(Ruling::Unfit);
        is_original.or_else(|| self.taken.contains(&outcome).then_some(Ruling::Taken))
    }
}

/// In one definition. The operators that fit almost anywhere get few.
fn most_mutants(operator: Operator) -> usize {
    match operator {
        Operator::OtherVariable | Operator::SwapArguments | Operator::CallToArgument | Operator::DefaultBody => 2,
        _ => 8,
    }
}
