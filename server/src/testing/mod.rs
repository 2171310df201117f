//! Bounded exhaustive and random testing of Coq statements.
//!
//! A statement becomes a *plan*: a Coq term that generates its variables, filters by its premises and
//! decides its conclusion, with proofs. Coq's virtual machine runs the plan; this side chooses what to run.

mod attach;
mod batch;
mod case;
mod comparison;
mod dialogue;
mod directives;
mod finding;
mod lemmas;
mod library;
mod plan;
mod printing;
mod prolog;
mod quickchick;
mod search;
mod statement;

use std::time::Duration;

use crate::error::Result;
use crate::process::Cancel;
use crate::prover::Repl;
pub(crate) use dialogue::{Dialogue, Stop, Stoppable};
pub use directives::{Directives, Generator, fragment};
pub use finding::{Binding, Call, Counterexample, Evidence, Finding};
pub(crate) use finding::{cases, listed};
pub(crate) use lemmas::assumptions;
pub(crate) use library::LIB;
pub use library::TestingLibrary;
use plan::Plan;
pub(crate) use printing::Detail;
pub use quickchick::find_quickchick;
use search::Search;
pub(crate) use statement::{Hypotheses, STATEMENT, Subject, prepare, state};

/// How much to spend on one statement. Memory is bounded by the REPL's own limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Budget {
    /// Try every case up to this size. Without it, sizes grow until `cases` have passed.
    pub size: Option<u32>,
    pub cases: u64,
    /// Random cases that must meet the premises.
    pub random: u64,
    pub seed: u32,
    pub time: Duration,
}

impl Budget {
    pub const MOST_SIZE: u32 = 400;
    pub const MOST_CASES: u32 = 100_000_000;
    pub const MOST_SECONDS: u32 = 86_400;
}

impl Default for Budget {
    fn default() -> Self {
        Self { size: None, cases: 2000, random: 1000, seed: 0, time: Duration::from_secs(4) }
    }
}

/// Every entry point leaves the REPL in the state it found it.
pub struct Tester<'a> {
    /// Started with the flags of a [`TestingLibrary`], which is compiled.
    pub repl: &'a mut Repl,
    pub budget: Budget,
    pub cancel: &'a Cancel,
}

/// The values to count.
#[derive(Clone, Debug)]
pub struct Census {
    /// A Coq type. A generator written in Coq needs none.
    pub of_type: Option<String>,
    /// Without one, it is derived from the type.
    pub generator: Option<Generator>,
    /// A Coq predicate that the counted values satisfy.
    pub filter: Option<String>,
    /// A Coq predicate that every counted value should satisfy.
    pub check: Option<String>,
    pub sizes: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Count {
    /// One for each size.
    Counted(Vec<u64>),
    /// This value fails the check.
    Violated(String),
    Impossible(String),
}

impl Tester<'_> {
    /// Tests the statement that `sentence` would open or assume under `name`, without proving it.
    pub fn test_statement(&mut self, sentence: &[u8], name: &str, directives: &Directives) -> Result<Finding> {
        self.test(&Subject::Sentence { text: sentence, name }, directives)
    }

    /// Looks for the smallest input on which two Coq terms of one type differ, and gives both results.
    /// Propositions differ when one holds and the other does not.
    pub fn first_difference(&mut self, left: &str, right: &str) -> Result<Finding> {
        let budget = self.budget;
        let finding = self.dialogue(|dialogue| {
            state(dialogue, &Subject::Agreement { left, right }, Hypotheses::Mentioned)?;
            comparison::compare(dialogue, budget)
        })?;
        Ok(finding.unwrap_or_else(|reason| Finding::Untestable { reason }))
    }

    pub fn count(&mut self, census: &Census) -> Result<Count> {
        let generators = census.generator.iter().map(|generator| (statement::COUNTED.to_owned(), generator.clone()));
        let directives = Directives { generators: generators.collect(), ..Directives::default() };
        let budget = Budget { size: census.sizes.iter().max().copied(), random: 0, ..self.budget };
        let counted = self.dialogue(|dialogue| {
            state(dialogue, &Subject::Census(census), Hypotheses::All)?;
            let plan = Plan::build(dialogue, &directives, &budget, &[])?;
            Search::new(dialogue, &plan, budget).count(&census.sizes)
        })?;
        Ok(counted.unwrap_or_else(Count::Impossible))
    }

    fn test(&mut self, subject: &Subject, directives: &Directives) -> Result<Finding> {
        let budget = directives.applied_to(self.budget);
        let mut in_section = false;
        let mut attempt = |hypotheses| {
            let mut planned = false;
            let finding = self.dialogue(|dialogue| {
                in_section = state(dialogue, subject, hypotheses)?;
                let plan = Plan::build(dialogue, directives, &budget, &[])?;
                planned = plan.is_exact;
                Search::new(dialogue, &plan, budget).test()
            })?;
            Ok((finding.unwrap_or_else(|reason| Finding::Untestable { reason }), in_section && !planned))
        };
        let first: Result<_> = attempt(Hypotheses::All);
        let (finding, may_blame_section) = first?;
        // What passes without the section's other hypotheses passes with them. A failure shows nothing.
        if may_blame_section
            && matches!(finding, Finding::Untestable { .. })
            && let (passed @ Finding::Passed(_), _) = attempt(Hypotheses::Mentioned)?
        {
            return Ok(passed);
        }
        Ok(finding)
    }

    /// The inner error is why `work` could not go on.
    pub(crate) fn dialogue<T>(
        &mut self,
        work: impl FnOnce(&mut Dialogue) -> Stoppable<T>,
    ) -> Result<std::result::Result<T, String>> {
        let start = self.repl.state();
        let result = work(&mut Dialogue { repl: self.repl, cancel: self.cancel, assumed: None });
        // A REPL that cannot go back says so to its owner, through `is_alive`.
        let _ = self.repl.back_to(start);
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(Stop::Untestable(reason)) => Ok(Err(reason)),
            Err(Stop::Failed(error)) => Err(error),
        }
    }
}
