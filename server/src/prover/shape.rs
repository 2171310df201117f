//! Reads the outline of a constant's type and body: the heads by which inference looks it up.

use super::marshal::{Heap, Value};

/// The tags of `Constr.t`, and of a transparent body.
const VARIABLE: u8 = 0;
const SORT: u8 = 4;
const CAST: u8 = 5;
const PRODUCT: u8 = 6;
const LAMBDA: u8 = 7;
const LET: u8 = 8;
const APPLICATION: u8 = 9;
const CONSTANT: u8 = 10;
const INDUCTIVE: u8 = 11;
const TRANSPARENT: u8 = 1;

/// A head that is neither a constant nor an inductive type is left out.
#[derive(Debug, Default)]
pub struct Shape {
    /// It is a type, or returns one.
    pub is_type: bool,
    /// The head of its conclusion: an instance's class, or a canonical structure's record.
    pub conclusion: Option<Head>,
    /// The heads of its conclusion's arguments.
    pub subjects: Vec<Head>,
    /// The head of its last premise, which is a coercion's source.
    pub source: Option<Head>,
    /// The heads of its body's arguments, among which is a canonical structure's key. There are none
    /// if any type could be the key.
    pub fields: Vec<Head>,
    /// All that its premises refer to, and all that its conclusion does.
    pub in_premises: Vec<u32>,
    pub in_conclusion: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Head {
    pub reference: u32,
    pub is_inductive: bool,
}

impl Shape {
    /// `parts` are the fields of a constant's record.
    pub(super) fn read(
        heap: &Heap,
        parts: &[Value],
        mut references: impl FnMut(Vec<Value>) -> Vec<u32>,
    ) -> Option<Self> {
        // Its type is the first term, and follows its body.
        let at = parts.iter().position(|&part| tag(heap, part) >= Some(SORT))?;
        let (premises, conclusion) = strip(heap, parts[at], PRODUCT);
        let (in_premises, in_conclusion) = (references(premises.clone()), references(vec![conclusion]));
        let mut name = |term: Value| {
            let (head, _) = spine(heap, strip(heap, term, LAMBDA).1);
            let kind = tag(heap, head).filter(|&kind| kind == CONSTANT || kind == INDUCTIVE)?;
            // A constant with two names, through an alias or an `Include`, has no one reference.
            let [reference] = references(vec![head]).try_into().ok()?;
            Some(Head { reference, is_inductive: kind == INDUCTIVE })
        };
        let (binders, body) = match heap.block(parts[at.checked_sub(1)?]) {
            Some((TRANSPARENT, &[body])) => strip(heap, body, LAMBDA),
            _ => (Vec::new(), parts[at - 1]),
        };
        let arguments = spine(heap, body).1;
        let is_any_type = |&term: &Value| match heap.block(spine(heap, term).0) {
            Some((VARIABLE, &[index])) => {
                let binder = index.integer().and_then(|index| binders.get(binders.len().checked_sub(index)?));
                binder.is_none_or(|&binder| is_arity(heap, binder))
            }
            other => matches!(other, Some((SORT | PRODUCT, _))),
        };
        let keys = if arguments.iter().any(is_any_type) { &[][..] } else { arguments };
        Some(Self {
            is_type: is_arity(heap, conclusion),
            conclusion: name(conclusion),
            subjects: spine(heap, conclusion).1.iter().filter_map(|&term| name(term)).collect(),
            source: premises.last().and_then(|&term| name(term)),
            fields: keys.iter().filter_map(|&term| name(term)).collect(),
            in_premises,
            in_conclusion,
        })
    }
}

fn tag(heap: &Heap, term: Value) -> Option<u8> {
    heap.block(term).map(|(tag, _)| tag)
}

fn is_arity(heap: &Heap, term: Value) -> bool {
    tag(heap, strip(heap, term, PRODUCT).1) == Some(SORT)
}

/// The types of the term's outer binders of one kind, or of its `let`s, and what they bind in.
fn strip(heap: &Heap, mut term: Value, binder: u8) -> (Vec<Value>, Value) {
    let mut types = Vec::new();
    loop {
        term = match heap.block(term) {
            Some((tag, &[_, domain, rest])) if tag == binder => {
                types.push(domain);
                rest
            }
            Some((LET, &[_, _, domain, rest])) if binder == LAMBDA => {
                types.push(domain);
                rest
            }
            Some((LET, &[.., rest]) | (CAST, &[rest, ..])) => rest,
            _ => return (types, term),
        }
    }
}

fn spine<'a>(heap: &'a Heap, term: Value) -> (Value, &'a [Value]) {
    match heap.block(term) {
        Some((APPLICATION, &[head, arguments])) => (head, heap.block(arguments).map_or(&[], |(_, all)| all)),
        _ => (term, &[]),
    }
}
