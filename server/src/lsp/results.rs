//! A file's results while they stream in. What a run has not reached yet keeps its last verdict, so nothing flickers.

use super::placement::relocate;
use crate::engine::{DefinitionOutcome, FileOutcome, Verdict};
use crate::syntax::Span;

/// The methods that take news say whether it changes what is shown.
pub struct FileResults {
    /// What the engine has said in its latest run.
    latest: FileOutcome,
    /// That, with its gaps filled from earlier runs.
    shown: FileOutcome,
}

impl FileResults {
    pub fn new(outcome: FileOutcome) -> Self {
        Self { shown: outcome.clone(), latest: outcome }
    }

    pub fn shown(&self) -> &FileOutcome {
        &self.shown
    }

    pub fn is_complete(&self) -> bool {
        self.latest.mutants().all(|mutant| mutant.verdict != Verdict::Pending)
    }

    pub fn update(&mut self, outcome: FileOutcome) -> bool {
        if outcome.blocked.is_some() {
            return self.settle(outcome);
        }
        let mut definitions: Vec<_> =
            self.shown.definitions.iter().filter_map(|old| self.moved(old, &outcome)).collect();
        definitions.sort_by_key(|definition| definition.span.start);
        for definition in &outcome.definitions {
            put(&mut definitions, definition.clone(), fill_gaps);
        }
        let shown = FileOutcome { definitions, ..outcome.clone() };
        self.latest = outcome;
        self.show(shown)
    }

    pub fn update_definition(&mut self, definition: DefinitionOutcome) -> bool {
        put(&mut self.latest.definitions, definition.clone(), |_, _| {});
        put(&mut self.shown.definitions, definition, fill_gaps)
    }

    pub fn explain(&mut self, definition: DefinitionOutcome) -> bool {
        put(&mut self.latest.definitions, definition.clone(), |_, _| {});
        put(&mut self.shown.definitions, definition, |_, _| {})
    }

    /// Takes a run's last word.
    pub fn settle(&mut self, outcome: FileOutcome) -> bool {
        self.latest = outcome.clone();
        self.show(outcome)
    }

    /// No run is going to confirm or replace the earlier verdicts.
    pub fn drop_outdated(&mut self) {
        self.shown = self.latest.clone();
    }

    fn show(&mut self, shown: FileOutcome) -> bool {
        std::mem::replace(&mut self.shown, shown) != self.shown
    }

    /// A shown definition at its place in the new text, unless it was edited.
    fn moved(&self, old: &DefinitionOutcome, new: &FileOutcome) -> Option<DefinitionOutcome> {
        let source = &self.shown.source;
        if *source == new.source {
            return Some(old.clone());
        }
        let start = relocate(source, &old.span, &source.bytes()[old.span.clone()], new.source.bytes())?;
        let shift = |span: &mut Span| *span = span.start + start - old.span.start..span.end + start - old.span.start;
        let mut moved = old.clone();
        shift(&mut moved.span);
        shift(&mut moved.name_span);
        for mutant in &mut moved.mutants {
            shift(&mut mutant.span);
            // It was checked in another text.
            mutant.explanation.fix = None;
        }
        Some(moved)
    }
}

/// Adds a definition in the order of the file, or replaces the one with its span. Says whether that changed anything.
fn put(
    definitions: &mut Vec<DefinitionOutcome>,
    mut new: DefinitionOutcome,
    merge: fn(&mut DefinitionOutcome, &DefinitionOutcome),
) -> bool {
    let key = |definition: &DefinitionOutcome| (definition.span.start, definition.span.end);
    match definitions.binary_search_by_key(&key(&new), key) {
        Ok(index) => {
            merge(&mut new, &definitions[index]);
            std::mem::replace(&mut definitions[index], new) != definitions[index]
        }
        Err(index) => {
            definitions.insert(index, new);
            true
        }
    }
}

/// A fix has to wait for this run, since what the definition uses may have changed.
fn fill_gaps(new: &mut DefinitionOutcome, old: &DefinitionOutcome) {
    for mutant in &mut new.mutants {
        let Some(known) = old.mutants.iter().find(|known| known.id == mutant.id) else { continue };
        let awaits_proof = mutant.verdict.is_live() && known.verdict == Verdict::Equivalent;
        if mutant.verdict == Verdict::Pending || mutant.verdict == known.verdict || awaits_proof {
            (mutant.verdict, mutant.explanation) = (known.verdict.clone(), known.explanation.clone());
            mutant.explanation.fix = None;
        }
    }
}
