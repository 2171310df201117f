//! The operators that put one sign or constant for another: `<` for `<=`, `min` for `max`.

use super::Choice;
use super::subterm::Subterm;
use crate::mutate::place::text;
use crate::mutate::site::name_at;
use crate::mutate::{Edit, Operator};
use crate::syntax::{Form, NodeId, label};

/// Each pair reads `old new`. Of several for one `old`, the first that fits is taken.
struct Family {
    operator: Operator,
    signs: &'static str,
    /// The libraries name one operation on many types by affixes: `lt`, `ltb`, `Rlt`, `Z_lt_dec`.
    stems: &'static str,
}

const FAMILIES: [Family; 10] = [
    Family {
        operator: Operator::Strictness,
        signs: r"< ≤, < <=, <= <, ≤ <, > ≥, > >=, >= >, ≥ >, <? <=?, <=? <?, >? >=?, >=? >?, ⊂ ⊆, ⊆ ⊂, \proper \subset, \subset \proper",
        stems: "lt le, le lt, gt ge, ge gt, leq ltn, le_lt lt, le_gt lt, lt_le le, lt_ge le",
    },
    Family {
        operator: Operator::NegateEquality,
        signs: r"= ≠, = <>, <> =, ≠ =, == !=, != ==, ≡ ≢, ≢ ≡, ∈ ∉, ∉ ∈, \in \notin, \notin \in",
        stems: "",
    },
    Family {
        operator: Operator::AndOr, signs: r"&& ||, || &&, /\ \/, \/ /\, ∧ ∨, ∨ ∧", stems: "and or, or and"
    },
    Family { operator: Operator::TrueFalse, signs: "", stems: "True False, False True" },
    Family { operator: Operator::MinusToPlus, signs: "- +", stems: "sub add, minus plus" },
    Family { operator: Operator::TimesToPlus, signs: "* +", stems: "mul add, mult plus" },
    Family { operator: Operator::MinMax, signs: "`min` `max`, `max` `min`", stems: "min max, max min" },
    Family { operator: Operator::FirstSecond, signs: ".1 .2, .2 .1", stems: "fst snd, snd fst" },
    Family { operator: Operator::ForallToExists, signs: "forall exists, ∀ ∃", stems: "" },
    Family { operator: Operator::IffToImplies, signs: "<-> ->, ↔ →", stems: "" },
];
const PREFIXES: [&str; 8] = ["", "Z", "Z_", "N", "P", "Q", "Qc", "R"];
const SUFFIXES: [&str; 6] = ["", "b", "n", "_op", "_dec", "_bool"];

pub(super) fn choices(at: &Subterm) -> Vec<Choice> {
    let mut choices: Vec<Choice> =
        FAMILIES.iter().filter(|family| family.suits(at)).flat_map(|family| family.choices(at)).collect();
    if let (true, [.., left, right]) = (is_comparison(at), &at.operands()[..])
        && (at.infix().is_some() || at.function().is_some())
    {
        choices.push(vec![at.swap(Operator::SwapCompared, *left, *right)]);
    }
    choices
}

pub(super) fn is_comparison(at: &Subterm) -> bool {
    let order = &FAMILIES[0];
    others(order.signs, at.sign()).next().is_some() || order.labels(at.label()).next().is_some()
}

/// Whether `label` is one of `stems`, with affixes or without.
pub(super) fn has_stem(label: &str, stems: &[&str]) -> bool {
    affixes(label).any(|(_, stem, _)| stems.contains(&stem))
}

impl Family {
    fn suits(&self, at: &Subterm) -> bool {
        let surrounding = || at.survey.surrounding(at.node());
        match self.operator {
            // Negating `b = true` only repeats the change of its constant.
            Operator::NegateEquality => {
                !at.is_condition() && !at.operands().iter().any(|&it| ["true", "false"].contains(&at.survey.label(it)))
            }
            // Once for a whole chain.
            Operator::AndOr => at.infix().is_none() || surrounding().is_none_or(|it| at.survey.sign(it) != at.sign()),
            Operator::ForallToExists => at.survey.states_something(at.node()),
            _ => true,
        }
    }

    fn choices(&self, at: &Subterm) -> Vec<Choice> {
        let mut choices = self.by_sign(at);
        choices.resize(choices.len().max(1), Vec::new());
        choices[0].extend(self.by_name(at));
        choices
    }

    /// One for each sign of a chain such as `a <= b < c`.
    fn by_sign(&self, at: &Subterm) -> Vec<Choice> {
        let Form::Notation { tokens, operands } = at.form() else { return Vec::new() };
        if at.infix().is_some() {
            return vec![others(self.signs, at.sign()).filter_map(|sign| at.with_sign(self.operator, sign)).collect()];
        }
        let signs = match self.operator {
            Operator::Strictness if operands.len() == tokens.len() + 1 => &tokens[..],
            Operator::FirstSecond | Operator::ForallToExists => &tokens[..1],
            _ => &[],
        };
        let respelled = signs.iter().map(|token| {
            let known = others(self.signs, name_at(at.text, token)).filter(|sign| at.survey.grammar.has_keyword(sign));
            known.map(|sign| at.change(self.operator, token.clone(), text(sign))).collect()
        });
        respelled.collect()
    }

    /// By the name that is written, or else by the one that it resolves to.
    fn by_name(&self, at: &Subterm) -> Vec<Edit> {
        let (head, operator) = (at.head(), self.operator);
        let written = at.function().filter(|_| !head.is_empty()).map_or("", |span| label(name_at(at.text, &span)));
        let mut edits: Vec<Edit> = self.labels(written).filter_map(|label| at.relabel(operator, &label)).collect();
        let arguments = at.survey.meanings.get(&at.node()).map_or_default(|meaning| &meaning.arguments[..]);
        if let Some(arguments) = arguments.iter().copied().collect::<Option<Vec<NodeId>>>() {
            let qualifier = &head[..head.len() - at.label().len()];
            edits.extend(self.labels(at.label()).map(|it| at.call(operator, &format!("{qualifier}{it}"), &arguments)));
        }
        if operator == Operator::NegateEquality && has_stem(at.label(), &["eq"]) {
            match at.own_type().map(|it| it.text.as_str()) {
                Some("bool") => edits.push(at.call(operator, "negb", &[at.node()])),
                Some("Prop") => edits.push(at.call(operator, "not", &[at.node()])),
                _ => {}
            }
        }
        edits
    }

    fn labels(&self, label: &str) -> impl Iterator<Item = String> {
        affixes(label).flat_map(|(prefix, stem, suffix)| {
            others(self.stems, stem).map(move |other| format!("{prefix}{other}{suffix}"))
        })
    }
}

fn others(pairs: &'static str, old: &str) -> impl Iterator<Item = &'static str> {
    pairs.split(", ").filter_map(move |pair| pair.split_once(' ').filter(|(from, _)| *from == old)).map(|(_, to)| to)
}

/// Every way to read `label` as a prefix, a stem and a suffix. `len` is no form of `le`.
fn affixes(label: &str) -> impl Iterator<Item = (&'static str, &str, &'static str)> {
    let pairs = PREFIXES.into_iter().flat_map(|prefix| SUFFIXES.map(|suffix| (prefix, suffix)));
    let read = pairs.filter_map(|(prefix, suffix)| Some((prefix, label.strip_circumfix(prefix, suffix)?, suffix)));
    read.filter(|&(_, stem, suffix)| suffix != "n" || stem.len() > 2)
}
