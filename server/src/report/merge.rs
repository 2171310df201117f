//! Joins the reports of a run that was split by shard, by operator, or both.

use std::collections::{BTreeMap, BTreeSet};

use super::{Parameters, Report};
use crate::engine::{Analysis, DefinitionOutcome, FileOutcome, MutantOutcome, Shard};
use crate::syntax::Source;

/// Each report comes with the name that messages call it by.
pub fn merge(parts: Vec<(String, Report)>) -> Result<Report, String> {
    let (first_name, first) = parts.first().ok_or("there is no report to merge")?;
    let mut by_operators = BTreeMap::<_, Vec<_>>::new();
    for (name, Report { parameters, .. }) in &parts {
        if parameters.release != first.parameters.release {
            return Err(format!("{first_name} and {name} come from different releases of rocq-mutants"));
        }
        if parameters.prover != first.parameters.prover {
            return Err(format!("{first_name} and {name} come from different releases of Coq"));
        }
        if parameters.fingerprint != first.parameters.fingerprint {
            return Err(format!("{first_name} and {name} come from different sources, settings or options"));
        }
        let shard = parameters.shard.unwrap_or(Shard { number: 1, count: 1 });
        by_operators.entry(parameters.operators.iter().collect::<Vec<_>>()).or_default().push((name.as_str(), shard));
    }
    let mut owners = BTreeMap::new();
    for (operators, shards) in &by_operators {
        for operator in operators {
            if let Some(other) = owners.insert(operator.code(), shards[0].0) {
                return Err(format!(
                    "{other} and {} both have {}, but their operators differ",
                    shards[0].0,
                    operator.code()
                ));
            }
        }
    }
    by_operators.values().try_for_each(|shards| check_complete(shards))?;
    let operators = owners.into_keys().collect::<Vec<_>>().join(",").parse()?;
    let parameters = Parameters { operators, shard: None, ..first.parameters.clone() };

    let mut merged = Analysis { root: first.analysis.root.clone(), ..Analysis::default() };
    for (name, Report { analysis, .. }) in parts {
        merged.work.files_built += analysis.work.files_built;
        merged.work.mutants_checked += analysis.work.mutants_checked;
        for file in analysis.files {
            match merged.files.iter_mut().find(|known| known.path == file.path) {
                Some(known) if known.source == file.source => join(known, file),
                Some(_) => return Err(format!("{name} has another text of {}", file.path.display())),
                None => merged.files.push(file),
            }
        }
    }
    Ok(Report::new(merged, parameters))
}

fn check_complete(shards: &[(&str, Shard)]) -> Result<(), String> {
    let (first_name, Shard { count, .. }) = shards[0];
    let mut names = BTreeMap::new();
    for &(name, shard) in shards {
        if shard.count != count {
            return Err(format!("{first_name} is one of {count} shards, but {name} is one of {}", shard.count));
        }
        if let Some(other) = names.insert(shard.number, name) {
            return Err(format!("shard {}/{count} is repeated: {other} and {name}", shard.number));
        }
    }
    match (1..=count).find(|number| !names.contains_key(number)) {
        Some(number) => Err(format!("shard {number}/{count} is missing beside {first_name}")),
        None => Ok(()),
    }
}

fn join(file: &mut FileOutcome, other: FileOutcome) {
    file.blocked = file.blocked.take().or(other.blocked);
    for definition in other.definitions {
        match file
            .definitions
            .iter_mut()
            .find(|known| (&known.span, &known.name) == (&definition.span, &definition.name))
        {
            Some(known) => join_mutants(&file.source, known, definition),
            None => file.definitions.push(definition),
        }
    }
}

/// As in one run, of two operators that give the same text only the earlier one's mutant stays.
fn join_mutants(source: &Source, definition: &mut DefinitionOutcome, other: DefinitionOutcome) {
    definition.not_analysed = definition.not_analysed.take().or(other.not_analysed);
    definition.proofs_not_counted = definition.proofs_not_counted.max(other.proofs_not_counted);
    definition.mutants.extend(other.mutants);
    definition.mutants.sort_by_key(|mutant| mutant.operator);
    let mutated = |MutantOutcome { span, replacement, .. }: &MutantOutcome| {
        let bytes = source.bytes();
        let (start, end) = (definition.span.start.min(span.start), definition.span.end.max(span.end));
        [&bytes[start..span.start], replacement.as_bytes(), &bytes[span.end..end]].concat()
    };
    let mut seen = BTreeSet::new();
    definition.mutants.retain(|mutant| seen.insert(mutated(mutant)));
}
