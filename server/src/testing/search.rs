//! Runs a plan: by increasing size, then at random, within the budget.

use std::time::Duration;

use super::attach::Reach;
use super::batch::{Batch, BatchEnd, Order};
use super::dialogue::{Dialogue, Stop, Stoppable};
use super::finding::{cases, listed};
use super::plan::{Plan, SPACE};
use super::{Binding, Budget, Count, Counterexample, Evidence, Finding};

const LARGEST_SIZE: u32 = 32;
const CLOCK_TICK: Duration = Duration::from_millis(10);
/// Cases that may be tried for each one that should meet the premises.
const ATTEMPTS: u64 = 20;
const RANDOM_BATCH: u64 = 125;
const RANDOM_SIZES: [u32; 8] = [3, 4, 6, 8, 10, 12, 16, 20];

pub struct Search<'a, 'b> {
    dialogue: &'a mut Dialogue<'b>,
    plan: &'a Plan,
    budget: Budget,
    /// Coq's CPU time at the start. On that clock, neither load nor sleep takes from the budget.
    start: Duration,
    evidence: Evidence,
    /// The cases that the exhaustive phase left undecided: how many, and the first.
    undecided: Option<(u64, Vec<Binding>)>,
    /// Why the last batch could not be finished.
    obstacle: Option<String>,
}

impl<'a, 'b> Search<'a, 'b> {
    pub fn new(dialogue: &'a mut Dialogue<'b>, plan: &'a Plan, budget: Budget) -> Self {
        let (start, evidence) = (dialogue.cpu_time(), Evidence::default());
        Self { dialogue, plan, budget, start, evidence, undecided: None, obstacle: None }
    }

    pub fn test(mut self) -> Stoppable<Finding> {
        let ending = match self.exhaust()? {
            BatchEnd::More | BatchEnd::Full => self.sample()?,
            ending => ending,
        };
        let passed = self.evidence.exhaustive + self.evidence.random;
        if let BatchEnd::Refuted(counterexample) = ending {
            return Ok(Finding::Refuted(Counterexample { cases: passed + counterexample.cases, ..counterexample }));
        }
        let doubt = match &self.plan.tactic {
            Some(tactic) => format!("`{tactic}` neither proves nor refutes it"),
            None => self.plan.doubt.clone().unwrap_or_else(|| "a predicate recurses too deeply".to_owned()),
        };
        let reason = match (self.undecided, self.obstacle) {
            (Some((_, first)), _) if first.is_empty() => doubt,
            (Some((count, first)), _) => {
                format!("{doubt} ({passed} passed; {} undecided, the first with {})", cases(count, ""), listed(&first))
            }
            (None, _) if self.evidence.undecided > 0 && self.evidence.exhaustive == 0 => doubt,
            _ if passed > 0 => return Ok(Finding::Passed(self.evidence)),
            (None, Some(obstacle)) => obstacle,
            (None, None) => "no case met the premises".to_owned(),
        };
        Ok(Finding::Untestable { reason })
    }

    pub fn count(mut self, sizes: &[u32]) -> Stoppable<Count> {
        let mut counts = Vec::new();
        for &size in sizes {
            if self.plan.reach < Reach::Size(size) {
                return Ok(Count::Impossible(format!("the generator does not list every value of size {size}")));
            }
            match self.size(size, u64::from(u32::MAX), self.budget.time)? {
                Some(Batch { ending: BatchEnd::Refuted(mut counterexample), .. }) => {
                    return Ok(Count::Violated(
                        counterexample.bindings.pop().map(|last| last.value).unwrap_or_default(),
                    ));
                }
                Some(Batch { held, undecided: 0, ending: BatchEnd::Last | BatchEnd::More, .. }) => counts.push(held),
                _ => {
                    let reason = self.obstacle.or(self.plan.doubt.clone());
                    let reason = reason.unwrap_or_else(|| "some values are undecided".to_owned());
                    return Ok(Count::Impossible(format!("at size {size}, {reason}")));
                }
            }
        }
        Ok(Count::Counted(counts))
    }

    fn exhaust(&mut self) -> Stoppable<BatchEnd> {
        let Budget { size: asked, cases, .. } = self.budget;
        let share = if asked.is_some() || self.budget.random == 0 { self.budget.time } else { self.budget.time / 2 };
        let mut room = if asked.is_some() { u64::from(u32::MAX) } else { cases * ATTEMPTS };
        let mut previous = Duration::MAX;
        for size in (0..=asked.unwrap_or(LARGEST_SIZE)).take_while(|&size| Reach::Size(size) <= self.plan.reach) {
            let began = self.dialogue.cpu_time();
            let Some(batch) = self.size(size, room, share)? else { break };
            if let Some(first) = batch.first_undecided {
                self.undecided.get_or_insert((0, first)).0 += batch.undecided;
            }
            if let BatchEnd::Refuted(counterexample) = batch.ending {
                let (is_smallest, cases) = (self.undecided.is_none(), batch.held + 1);
                return Ok(BatchEnd::Refuted(Counterexample { is_smallest, cases, ..counterexample }));
            }
            if matches!(batch.ending, BatchEnd::Full) {
                break;
            }
            self.evidence.exhaustive += batch.held;
            self.evidence.size = Some(size);
            room -= batch.held + batch.discarded + batch.undecided;
            if matches!(batch.ending, BatchEnd::Last) {
                return Ok(BatchEnd::Last);
            }
            let tried = self.evidence.exhaustive + self.undecided.as_ref().map_or(0, |(count, _)| *count);
            if asked.is_none() && tried >= cases {
                break;
            }
            // A size that would overrun the time is not begun: its memory could grow as fast.
            let now = self.dialogue.cpu_time();
            let spent = now.saturating_sub(began).max(CLOCK_TICK);
            let expected = spent.mul_f64(spent.div_duration_f64(previous).clamp(1.0, 20.0));
            previous = spent;
            if asked.is_none() && now + expected > self.start + share {
                self.evidence.cut_short = true;
                break;
            }
        }
        Ok(BatchEnd::More)
    }

    fn sample(&mut self) -> Stoppable<BatchEnd> {
        // Where small cases were already slow, large ones would only waste the budget.
        let largest = if self.evidence.cut_short { self.evidence.size.unwrap_or(0) } else { LARGEST_SIZE };
        let mut seeds = fastrand::Rng::with_seed(self.budget.seed.into());
        let mut attempts_left = self.budget.random * ATTEMPTS;
        for size in RANDOM_SIZES.into_iter().cycle().map(|size| size.min(largest)) {
            let wanted =
                self.budget.random.saturating_sub(self.evidence.random + self.evidence.undecided).min(RANDOM_BATCH);
            let attempts = attempts_left.min(RANDOM_BATCH * 8);
            if wanted == 0 || attempts == 0 {
                break;
            }
            let (far, seed) = (if self.evidence.cut_short { size } else { size * 10 }, seeds.u64(..1 << 62));
            let attempts = if self.plan.is_exact { attempts } else { attempts.min(RANDOM_BATCH) };
            let arguments = format!("{attempts}%nat {wanted}%rocq_mutants {size}%nat {far}%nat {seed}%rocq_mutants");
            let Some(batch) = self.batch(&format!("sample {SPACE} {arguments}"), true, self.budget.time)? else {
                break;
            };
            self.evidence.random += batch.held;
            self.evidence.discarded += batch.discarded;
            self.evidence.undecided += batch.undecided;
            attempts_left = attempts_left.saturating_sub(batch.held + batch.discarded + batch.undecided);
            if matches!(batch.ending, BatchEnd::Refuted(_)) {
                return Ok(batch.ending);
            }
        }
        Ok(BatchEnd::More)
    }

    fn size(&mut self, size: u32, room: u64, deadline: Duration) -> Stoppable<Option<Batch>> {
        self.batch(&format!("exhaust {SPACE} {size}%nat {room}%rocq_mutants"), false, deadline)
    }

    /// `None` if the budget ran out first.
    fn batch(&mut self, call: &str, shrinks: bool, share: Duration) -> Stoppable<Option<Batch>> {
        let order = Order { call, shrinks, deadline: self.start + share };
        let batch = match self.dialogue.aside(|dialogue| order.run(dialogue, self.plan)) {
            // Coq was ended for its memory, which takes nothing from the cases that passed before.
            Err(Stop::Untestable(obstacle)) if self.dialogue.repl.has_run_out_of_memory() => Err(obstacle),
            result => result?,
        };
        self.evidence.cut_short |= batch.is_err();
        Ok(batch.map_err(|obstacle| self.obstacle = Some(obstacle)).ok())
    }
}
