//! Builds the plan of a statement, as a Coq proof with one step for each binder.

use super::attach::{Reach, Supply, attach};
use super::dialogue::{Dialogue, Said, Stop, Stoppable};
use super::lemmas::Lemmas;
use super::library::LIB;
use super::statement::{COUNTED, STATEMENT};
use super::{Budget, Directives};

/// The tree of cases.
pub const SPACE: &str = "rocq_mutants_space";
const PLAN: &str = "rocq_mutants_plan";
/// The labels before the first variable's are for the results of a comparison.
pub const RESULTS: usize = 2;

#[derive(Default)]
pub struct Plan {
    /// In order; each has the label `RESULTS` + its index.
    pub variables: Vec<Variable>,
    pub reach: Reach,
    pub tactic: Option<String>,
    pub lemmas: Lemmas,
    /// No part was left to a search for witnesses, or to the tactic.
    pub is_exact: bool,
    /// Why the first part that was is not exact.
    pub doubt: Option<String>,
    /// The variables that hold the instance which Coq infers, though another could behave differently.
    pub instances: Vec<usize>,
    /// An instance is generated, not inferred.
    pub varies_instances: bool,
    /// The first variable with functions that cannot tell some arguments apart.
    pub partly_constant: Option<String>,
}

pub struct Variable {
    pub name: String,
    pub origin: Origin,
}

pub enum Origin {
    Generated,
    /// A type or an instance, always this one.
    Fixed(String),
    /// Nothing mentions it, or it is a decision procedure.
    Hidden,
}

struct Builder<'a, 'b> {
    dialogue: &'a mut Dialogue<'b>,
    /// By the name of the variable.
    supplies: Vec<(&'a str, Supply)>,
    /// The variables that got one.
    attached: Vec<String>,
    to_vary: &'a [usize],
    plan: Plan,
}

impl Plan {
    /// Defines [`SPACE`]. The instances at the indices `to_vary` are generated if they can be.
    pub fn build(
        dialogue: &mut Dialogue,
        directives: &Directives,
        budget: &Budget,
        to_vary: &[usize],
    ) -> Stoppable<Self> {
        let plan = Self { tactic: directives.tactic.clone(), is_exact: true, ..Self::default() };
        let mut supplies = Vec::new();
        for (name, generator) in &directives.generators {
            supplies.push((name.as_str(), Supply::of(dialogue, generator, budget).map_err(|stop| blame(name, stop))?));
        }
        let mut builder = Builder { dialogue, supplies, attached: Vec::new(), to_vary, plan };
        builder.dialogue.require(format!("Definition {PLAN} : {LIB}.plan {STATEMENT}."))?;
        builder.dialogue.require(format!("cbv delta [{STATEMENT}]."))?;
        let mut goals = 1;
        while goals > 0 {
            goals = goals - 1 + builder.step()?;
        }
        let Builder { dialogue, plan, attached, .. } = builder;
        if let Some((name, _)) = directives.generators.iter().find(|(name, _)| !attached.contains(name)) {
            return Err(Stop::Untestable(format!(
                "a generator is attached to `{name}`, but no variable has that name"
            )));
        }
        dialogue.require("Defined.")?;
        dialogue.require(format!("Definition {SPACE} := ltac:({LIB}.inlined {PLAN})."))?;
        Ok(plan)
    }
}

impl Builder<'_, '_> {
    /// Works on the first goal, and says how many goals take its place.
    fn step(&mut self) -> Stoppable<u64> {
        let next = self.dialogue.require(format!("1: {LIB}.say_next."))?;
        let part = next.first("part").unwrap_or_default();
        match next.first("next").as_deref() {
            Some("variable") => self.variable(next.first("name"), &part).map(|()| 1),
            Some("premise") => {
                if let Err(said) = self.exactly("assume")? {
                    self.inexactly("assume", &part, &said)?;
                }
                Ok(1)
            }
            _ if self.plan.tactic.is_none() && self.dialogue.attempt(&format!("{LIB}.open_implication"))?.is_ok() => {
                Ok(1)
            }
            _ => {
                let Err(said) = self.exactly("conclude")? else { return Ok(0) };
                // A tactic gets the conclusion as the user wrote it.
                if self.plan.tactic.is_none()
                    && let Ok(opened) = self.dialogue.attempt(&format!("{LIB}.open_conclusion"))?
                {
                    return Ok(opened.numbers("parts").pop().unwrap_or(1));
                }
                self.inexactly("conclude", &part, &said).map(|()| 0)
            }
        }
    }

    fn variable(&mut self, name: Option<String>, of_type: &str) -> Stoppable<()> {
        let index = self.plan.variables.len();
        let name = name.filter(|name| !name.starts_with('_')).unwrap_or_else(|| format!("x{}", index + 1));
        let label = RESULTS + index;
        let origin = if let Some((_, supply)) = self.supplies.iter().find(|(other, _)| *other == name) {
            let reach = attach(self.dialogue, supply, label, of_type).map_err(|stop| blame(&name, stop))?;
            self.plan.reach = self.plan.reach.min(reach);
            self.attached.push(name.clone());
            self.introduce(&name)?;
            Origin::Generated
        } else if self.to_vary.contains(&index) && self.generate(&name, label)?.is_ok() {
            self.plan.varies_instances = true;
            self.introduce(&name)?;
            Origin::Generated
        } else if let Ok(said) = self.dialogue.attempt(&format!("{LIB}.fix_variable"))? {
            self.plan.instances.extend(said.first("instance").map(|_| index));
            said.first("fixed").map_or(Origin::Hidden, Origin::Fixed)
        } else {
            let origin = self.derive(&name, label, of_type)?;
            self.introduce(&name)?;
            origin
        };
        let mut name = name;
        while self.plan.variables.iter().any(|variable| variable.name == name) {
            name.push('\'');
        }
        self.plan.variables.push(Variable { name, origin });
        Ok(())
    }

    fn derive(&mut self, name: &str, label: usize, of_type: &str) -> Stoppable<Origin> {
        if self.dialogue.attempt(&format!("{LIB}.bound_variable {label}%nat"))?.is_ok() {
            return Ok(Origin::Generated);
        }
        match self.generate(name, label)? {
            Ok(said) if said.first("unused").is_some() && name != COUNTED => Ok(Origin::Hidden),
            Ok(_) => Ok(Origin::Generated),
            Err(said) => {
                let reason = said.why().unwrap_or_else(|| format!("no values of `{of_type}` can be generated"));
                Err(Stop::Untestable(if name == COUNTED { reason } else { format!("for `{name}`, {reason}") }))
            }
        }
    }

    fn generate(&mut self, name: &str, label: usize) -> Stoppable<Result<Said, Said>> {
        let generated = self.with_lemmas(|lemmas| format!("{LIB}.generate_variable {label}%nat {lemmas}"))?;
        if generated.as_ref().is_ok_and(|said| said.first("ignored").is_some() && said.first("unused").is_none()) {
            self.plan.partly_constant.get_or_insert_with(|| name.to_owned());
        }
        Ok(generated)
    }

    /// Under its own name if that is free, since generators and reasons mention it.
    fn introduce(&mut self, name: &str) -> Stoppable<()> {
        if self.dialogue.send(format!("1: intro {name}."))?.is_err() {
            self.dialogue.require("1: intro.")?;
        }
        Ok(())
    }

    fn exactly(&mut self, step: &str) -> Stoppable<Result<Said, Said>> {
        self.with_lemmas(|lemmas| format!("{LIB}.{step} {lemmas} {LIB}.Exact"))
    }

    fn inexactly(&mut self, step: &str, part: &str, exact_failure: &Said) -> Stoppable<()> {
        let effort = if self.plan.tactic.is_some() { "Leaving" } else { "Seeking" };
        let unproved = self.plan.lemmas.unproved.first().map(|name| format!(" (`{name}` would help once proved)"));
        let explain = |said: &Said| {
            said.why().unwrap_or_else(|| format!("nothing decides `{part}`")) + unproved.as_deref().unwrap_or_default()
        };
        self.plan.is_exact = false;
        self.plan.doubt.get_or_insert_with(|| explain(exact_failure));
        match self.with_lemmas(|lemmas| format!("{LIB}.{step} {lemmas} {LIB}.{effort}"))? {
            Ok(_) => Ok(()),
            Err(said) => Err(Stop::Untestable(explain(&said))),
        }
    }

    /// Searching is slow in a large library, so it waits until a step has failed without it.
    fn with_lemmas(&mut self, tactic: impl Fn(&str) -> String) -> Stoppable<Result<Said, Said>> {
        loop {
            match self.dialogue.attempt(&tactic(&self.plan.lemmas.term()))? {
                Err(said) if self.plan.lemmas.search(self.dialogue, said.all("head"))? => {}
                result => return Ok(result),
            }
        }
    }
}

fn blame(variable: &str, stop: Stop) -> Stop {
    match stop {
        Stop::Untestable(reason) if variable != COUNTED => {
            Stop::Untestable(format!("the generator of `{variable}`: {reason}"))
        }
        other => other,
    }
}
