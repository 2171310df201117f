//! The keys that explain a mutant, to JSON and back. Each is left out if it has nothing to say.

use serde::{Deserialize, Serialize};

use crate::engine::{Excuse, Explanation, Fix, Kill, Refutation};
use crate::explain::{self, Difference, Method};
use crate::syntax::{Position, Source};

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Fields {
    #[serde(skip_serializing_if = "Option::is_none")]
    witness: Option<Witness>,
    #[serde(skip_serializing_if = "Option::is_none")]
    proved_equal_by: Option<Method>,
    #[serde(skip_serializing_if = "Option::is_none")]
    agreeing_cases: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    not_compared: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    postponed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    excuse: Option<Excuse>,
    #[serde(skip_serializing_if = "Option::is_none")]
    would_kill: Option<Refutation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kill: Option<Kill>,
}

#[derive(Serialize, Deserialize)]
struct Witness {
    #[serde(flatten)]
    values: explain::Witness,
    #[serde(skip_serializing_if = "Option::is_none")]
    edit: Option<Edit>,
}

#[derive(Serialize, Deserialize)]
struct Edit {
    position: Position,
    text: String,
}

impl Fields {
    pub fn of(explanation: &Explanation, source: &Source) -> Self {
        let Explanation { difference, fix, excuse, would_kill, kill } = explanation.clone();
        let edit = fix.map(|Fix { offset, text }| Edit { position: source.position(offset), text });
        let mut fields = Self { excuse, would_kill, kill, ..Self::default() };
        match difference {
            Some(Difference::Witness(values)) => fields.witness = Some(Witness { values, edit }),
            Some(Difference::Equivalent(method)) => fields.proved_equal_by = Some(method),
            Some(Difference::NoneFound(cases)) => fields.agreeing_cases = Some(cases),
            Some(Difference::Unknown(reason)) => fields.not_compared = Some(reason),
            Some(Difference::Postponed) => fields.postponed = true,
            None => {}
        }
        fields
    }

    pub fn is_equivalent(&self) -> bool {
        self.proved_equal_by.is_some()
    }

    pub fn read(self, offset: impl Fn(Position) -> Result<usize, String>) -> Result<Explanation, String> {
        let (witness, edit) = self.witness.map(|Witness { values, edit }| (values, edit)).unzip();
        let differences = [
            witness.map(Difference::Witness),
            self.proved_equal_by.map(Difference::Equivalent),
            self.agreeing_cases.map(Difference::NoneFound),
            self.not_compared.map(Difference::Unknown),
            self.postponed.then_some(Difference::Postponed),
        ];
        let fix = edit.flatten().map(|Edit { position, text }| offset(position).map(|offset| Fix { offset, text }));
        Ok(Explanation {
            difference: differences.into_iter().flatten().next(),
            fix: fix.transpose()?,
            excuse: self.excuse,
            would_kill: self.would_kill,
            kill: self.kill,
        })
    }
}
