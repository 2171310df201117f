//! Gives a variable the generator that the user chose. Values from outside Coq become a table by size.

use super::dialogue::{Dialogue, Stoppable};
use super::library::LIB;
use super::{Budget, Generator, prolog, quickchick};

/// Coq's parser recurses on a list, so long ones are defined in pieces.
const PIECE: usize = 250;

/// Up to which size a generator gives every value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// It draws at random.
    Samples,
    Size(u32),
    #[default]
    Unbounded,
}

/// A generator, with the values that other programs have to give.
pub enum Supply {
    Function(String),
    Rows(Vec<Vec<String>>, Reach),
}

impl Supply {
    /// No proof may be open.
    pub fn of(dialogue: &mut Dialogue, generator: &Generator, budget: &Budget) -> Stoppable<Self> {
        Ok(match generator {
            Generator::Coq(term) => Self::Function(term.clone()),
            Generator::Prolog { program, predicate } => {
                let rows = prolog::enumerate(dialogue, program, predicate, budget)?;
                let reach = Reach::Size(rows.len() as u32 - 1);
                Self::Rows(rows, reach)
            }
            Generator::QuickChick(term) => Self::Rows(quickchick::sample(dialogue, term, budget)?, Reach::Samples),
        })
    }
}

/// Works on a goal that starts with the variable, whose type prints as `of_type`.
pub fn attach(dialogue: &mut Dialogue, supply: &Supply, label: usize, of_type: &str) -> Stoppable<Reach> {
    let name = format!("rocq_mutants_table_{label}");
    let (term, reach) = match supply {
        Supply::Function(term) => {
            // A closed table is computed once. One that mentions earlier variables is computed for each.
            let table = format!("{LIB}.tabulate ({term})");
            let is_closed = dialogue.send(format!("Definition {name} := {table}."))?.is_ok();
            (format!("{LIB}.tabled {LIB}.endless ({})", if is_closed { &name } else { &table }), Reach::Unbounded)
        }
        Supply::Rows(rows, reach) => (define_table(dialogue, &name, of_type, rows)?, *reach),
    };
    dialogue.require(format!("1: {LIB}.attach {label}%nat uconstr:({term})."))?;
    Ok(reach)
}

/// A Coq list, in words that no notation affects.
pub fn list(elements: &[String]) -> String {
    let opened: String = elements.iter().map(|element| format!("(cons ({element}) ")).collect();
    format!("{opened}nil{}", ")".repeat(elements.len()))
}

fn define_table(dialogue: &mut Dialogue, name: &str, of_type: &str, rows: &[Vec<String>]) -> Stoppable<String> {
    let mut words = of_type.split(|c: char| !c.is_alphanumeric() && c != '_');
    let scope = words.find(|word| ["Z", "N", "positive"].contains(word)).unwrap_or("nat");
    let mut row_names = Vec::new();
    for (size, row) in rows.iter().enumerate() {
        let mut rest = "nil".to_owned();
        for (index, piece) in row.chunks(PIECE).enumerate().rev() {
            let piece_name = format!("{name}_{size}_{index}");
            let elements = list(piece);
            dialogue
                .require(format!("Definition {piece_name} := @Datatypes.app ({of_type}) {elements}%{scope} {rest}."))?;
            rest = piece_name;
        }
        row_names.push(rest);
    }
    dialogue.require(format!("Definition {name} := {LIB}.tabulate (@{LIB}.rows ({of_type}) {}).", list(&row_names)))?;
    Ok(format!("{LIB}.tabled ({LIB}.ending_at {}%nat) {name}", rows.len() - 1))
}
