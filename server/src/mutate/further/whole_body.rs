//! Replaces a definition's body, a field of the record that it is, or else a part of it, with a default value.

use super::Choice;
use super::judge::Judge;
use super::sorts::{self, Hole, Sort};
use super::subterm::Subterm;
use super::survey::{LAMBDAS, Survey};
use crate::error::Result;
use crate::mutate::edit::Piece;
use crate::mutate::place::{fit, text};
use crate::mutate::probe::Prober;
use crate::mutate::{Edit, Operator};
use crate::syntax::{Form, NodeId, label, level};

/// Of a record's fields, and of a body's parts, this many are looked at.
const MOST_BODIES: usize = 4;
const MOST_VARIABLES: usize = 2;

/// One way to give one place a default value.
pub(super) struct Replacement {
    plain: Edit,
    /// Keeps the old text as dead code, since the definition's type can depend on what that mentions.
    guarded: Edit,
}

/// For each body, its replacements.
pub(super) fn of_bodies(survey: &Survey, prober: &mut Prober) -> Result<Vec<Vec<Replacement>>> {
    whole(survey).take(MOST_BODIES).map(|at| replacements(at, prober)).collect()
}

/// For a body whose type has no default value: its outermost calls. A name such as `id` is often
/// the default value itself.
pub(super) fn of_parts(survey: &Survey, prober: &mut Prober) -> Result<Vec<Vec<Replacement>>> {
    let tried: Vec<NodeId> = whole(survey).map(|at| at.node()).collect();
    let is_part = |at: &Subterm| at.own_type().is_some() && !at.operands().is_empty() && !tried.contains(&at.node());
    survey.subterms().filter(is_part).take(MOST_BODIES).map(|at| replacements(at, prober)).collect()
}

pub(super) fn plain(places: &[Vec<Replacement>]) -> Vec<Choice> {
    places.iter().map(|ways| ways.iter().map(|way| way.plain.clone()).collect()).collect()
}

/// Without those that put a value in its own place, which the dead code would disguise.
pub(super) fn guarded(places: Vec<Vec<Replacement>>, judge: &Judge, prober: &mut Prober) -> Result<Vec<Choice>> {
    let mut choice = |ways: Vec<Replacement>| {
        let mut edits = Vec::new();
        for way in ways {
            edits.extend((!judge.is_original(&way.plain, prober)?).then_some(way.guarded));
        }
        Ok(edits)
    };
    places.into_iter().map(&mut choice).collect()
}

fn replacements(at: Subterm, prober: &mut Prober) -> Result<Vec<Replacement>> {
    let write = |pieces, level| at.replace(Operator::DefaultBody, fit(pieces, level, at.site.limit));
    let guard = |condition: bool, term: &str| {
        let pieces =
            [text(&format!("if {condition} then ")), vec![Piece::Copy(at.span())], text(&format!(" else {term}"))];
        write(pieces.concat(), level::ANY)
    };
    let Some(hole) = Hole::of(&guard(true, sorts::HOLE), prober)? else { return Ok(Vec::new()) };
    let with = |term: String| Replacement {
        plain: write(text(&term), if term.contains(' ') { level::ANY } else { 1 }),
        guarded: guard(false, &term),
    };
    Ok(defaults(&hole, at.survey, prober)?.into_iter().map(with).collect())
}

fn whole<'a>(survey: &'a Survey) -> impl Iterator<Item = Subterm<'a>> {
    survey.subterms().filter(|at| at.site.parent.is_none()).flat_map(bodies)
}

/// Inside the `fun`, `fix` and record braces that a body starts with. Nothing for what Coq is left to infer.
fn bodies(at: Subterm<'_>) -> Vec<Subterm<'_>> {
    let source = at.survey.source(at.node());
    let inner: Vec<NodeId> = match at.form() {
        Form::Parentheses(inner) => vec![*inner],
        Form::Notation { operands, .. } if LAMBDAS.contains(&at.sign()) => {
            Vec::from_iter(operands.last().map(|it| it.0))
        }
        Form::Other(parts) if source.starts_with("fix ") => vec![parts[0]],
        Form::Other(fields) if source.starts_with("{|") => fields.clone(),
        _ => return Vec::from_iter((source != "_").then_some(at)),
    };
    at.survey.subterms().filter(|it| inner.contains(&it.node())).flat_map(bodies).collect()
}

/// Constants, then variables. Where a function is expected, they stand under a `fun`.
fn defaults(hole: &Hole, survey: &Survey, prober: &mut Prober) -> Result<Vec<String>> {
    let constants = match &hole.result {
        Sort::Proof | Sort::Type => return Ok(Vec::new()),
        Sort::Proposition => vec!["True".to_owned()],
        Sort::Value(printed) => constants(printed.split(' ').next().unwrap_or_default(), survey, prober)?,
    };
    let function = |value: &String| {
        let binders = hole.arguments.iter().map(|argument| if argument == value { "x " } else { "_ " });
        let result = if hole.arguments.contains(value) { "x" } else { value };
        if hole.arguments.is_empty() { value.clone() } else { format!("fun {}=> {result}", String::from_iter(binders)) }
    };
    Ok(constants.iter().chain(hole.variables.iter().take(MOST_VARIABLES)).map(function).collect())
}

fn constants(of_type: &str, survey: &Survey, prober: &mut Prober) -> Result<Vec<String>> {
    let of_type = of_type.trim_start_matches('@');
    Ok(match label(of_type) {
        "bool" => vec!["false".to_owned(), "true".to_owned()],
        number @ ("nat" | "N" | "Z" | "Q" | "R") => vec!["0".to_owned(), format!("0%{number}")],
        "positive" => vec!["1".to_owned(), "1%positive".to_owned()],
        "Qc" => vec!["0%Qc".to_owned()],
        "ordinal" => vec!["ord0".to_owned()],
        "simpl_fun" => vec!["pred0".to_owned()],
        "set_type" => vec!["set0".to_owned()],
        _ => {
            let constant = sorts::constructors(of_type, prober)?.into_iter().find(|(_, arity)| *arity == 0);
            let empty = survey.grammar.has_keyword("∅").then(|| "∅".to_owned());
            Vec::from_iter(constant.map(|(name, _)| name).or(empty))
        }
    })
}
