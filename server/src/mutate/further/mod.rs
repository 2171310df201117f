//! The operators beyond mCoq's. Rules propose edits from the types of subterms, and Coq picks those
//! that are well typed, new, and leave the definition's type as it was.

mod branches;
mod calls;
mod counterparts;
mod judge;
mod logic;
mod sorts;
mod subterm;
mod survey;
mod whole_body;

use super::Edit;
use super::probe::Prober;
use super::resolver::Resolver;
use super::site::sites;
use crate::error::Result;
use crate::prover::{Failure, Reply};
use crate::syntax::{Body, Grammar, Kind};
use judge::Judge;
use sorts::Sort;
use survey::Survey;

/// One operator's ways to make one mutant. The first that Coq accepts is taken.
type Choice = Vec<Edit>;

/// Adds to `edits`, which are those of mCoq's operators.
pub(super) fn extend(
    mut edits: Vec<Edit>,
    resolver: &mut Resolver,
    body: &Body,
    grammar: &Grammar,
) -> Result<Reply<Vec<Edit>>> {
    let sites = sites(resolver.prober.text, body);
    if sites.is_empty() && body.constructors.is_empty() {
        return Ok(Ok(edits));
    }
    let _ = resolver.prober.send("Unset Printing Implicit.")?;
    resolver.prober.prepare()?;
    sorts::prepare(&mut resolver.prober)?;
    let (mut judge, result) = match Judge::new(resolver)? {
        Ok(examined) => examined,
        Err(Failure::Rejected(_)) => return Ok(Ok(edits)),
        Err(failure) => return Ok(Err(failure)),
    };
    let is_inductive = resolver.prober.command.kind == Kind::Type;
    if !is_inductive && matches!(result, Sort::Proof | Sort::Type) {
        return Ok(Ok(edits));
    }
    let survey = match Survey::new(resolver, body, &sites, grammar)? {
        Ok(survey) => survey,
        Err(failure) => return Ok(Err(failure)),
    };

    let mut choices = Vec::new();
    for at in survey.subterms() {
        choices.extend(counterparts::choices(&at));
        choices.extend(logic::choices(&at));
        choices.extend(calls::choices(&at, resolver)?);
        choices.extend(branches::choices(&at, resolver)?);
    }
    choices.extend(calls::other_variables(&survey, resolver)?);
    let prober = &mut resolver.prober;
    let bodies = if is_inductive { Vec::new() } else { whole_body::of_bodies(&survey, prober)? };
    choices.extend(whole_body::plain(&bodies));
    if is_inductive && result == Sort::Proposition {
        choices.extend(logic::dropped_constructors(survey.text, body));
    }

    let mut further = judge.pick(choices, &edits, prober)?;
    if further.is_empty() && !is_inductive && !is_any_valid(&edits, prober)? {
        further = judge.pick(whole_body::guarded(bodies, &judge, prober)?, &[], prober)?;
        if further.is_empty() {
            further = judge.pick(whole_body::plain(&whole_body::of_parts(&survey, prober)?), &[], prober)?;
        }
    }
    edits.extend(further);
    Ok(Ok(edits))
}

/// mCoq's operators are listed without being tried.
fn is_any_valid(edits: &[Edit], prober: &mut Prober) -> Result<bool> {
    edits.iter().try_fold(false, |so_far, edit| Ok(so_far || prober.term_of(edit)?.is_some()))
}
