//! What a user can do with a definition: as code actions, and as the menu behind its lens.

use std::collections::HashSet;

use tower_lsp_server::ls_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, CodeActionResponse, Command, Range,
};

use super::capabilities::Editor;
use super::fix;
use super::verb::{Argument, Verb};
use super::view::{DefinitionView, FileView};
use crate::engine::{MutantOutcome, Verdict};
use crate::report::wording;

/// Only what concerns a live mutant is a quick fix, so that other lines get no light bulb.
pub struct Action {
    pub kind: CodeActionKind,
    pub command: Command,
}

/// On a definition's name, the actions for all its mutants. On its other lines, for the mutants on those lines.
pub fn at(file: &FileView, params: &CodeActionParams, editor: &Editor) -> Option<CodeActionResponse> {
    let asked = params.range;
    let on_its_lines = |range: Range| range.start.line <= asked.end.line && asked.start.line <= range.end.line;
    let cursor = file.text.offset(asked.start);
    let nearby = file.definitions().filter(|definition| on_its_lines(definition.range(&definition.outcome.span)));
    let definition = nearby.min_by_key(|definition| !definition.place(&definition.outcome.span).contains(&cursor))?;
    let mut mutants = definition.mutants();
    mutants.retain(|mutant| on_its_lines(definition.name_range()) || on_its_lines(definition.range(&mutant.span)));
    // The innermost term under the cursor comes first.
    mutants.sort_by_key(
        |mutant| if definition.place(&mutant.span).contains(&cursor) { mutant.span.len() } else { usize::MAX },
    );

    let is_wanted = |action: &Action| {
        let includes = |kind: &CodeActionKind| {
            let rest = action.kind.as_str().strip_prefix(kind.as_str());
            kind.as_str().is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        params.context.only.as_ref().is_none_or(|kinds| kinds.iter().any(includes))
    };
    let offer = |Action { kind, command }| {
        if editor.takes_code_actions {
            CodeAction { title: command.title.clone(), kind: Some(kind), command: Some(command), ..Default::default() }
                .into()
        } else {
            CodeActionOrCommand::Command(command)
        }
    };
    let offers: Vec<_> = of(&definition, &mutants).into_iter().filter(is_wanted).map(offer).collect();
    (!offers.is_empty()).then_some(offers)
}

/// Their titles all differ.
pub fn of(definition: &DefinitionView, mutants: &[&MutantOutcome]) -> Vec<Action> {
    let name = &definition.outcome.name;
    let live = || mutants.iter().filter(|mutant| mutant.verdict.is_live());
    let on_mutant = |verb: Verb, mutant: &MutantOutcome, title| verb.on(Argument::mutant(definition, mutant), title);
    let on_definition = |verb: Verb, title| verb.on(Argument::definition(definition), title);
    let line = |mutant: &MutantOutcome| definition.range(&mutant.span).start.line + 1;

    let add_example = live().filter(|mutant| fix::insertion(definition, mutant).is_some()).filter_map(|mutant| {
        let fix = mutant.explanation.fix.as_ref()?;
        let shares_it = |other: &&MutantOutcome| other.explanation.fix.as_ref() == Some(fix);
        let killed = wording::count(definition.live_mutants().filter(shares_it).count(), "mutant");
        let title = format!("Add `{}` to kill {killed} ({})", fix.sentence(), wording::FIX_CAVEAT);
        Some(on_mutant(Verb::AddExample, mutant, title))
    });
    let show = live().map(|mutant| {
        let change = wording::change(definition.source(), mutant);
        on_mutant(Verb::ShowMutant, mutant, format!("Show the mutant where {change} (line {})", line(mutant)))
    });
    let skip = live().filter(|mutant| mutant.verdict != Verdict::Unspecified).map(|mutant| {
        on_mutant(Verb::Skip, mutant, format!("Skip the {} mutants of line {}", mutant.operator.code(), line(mutant)))
    });
    let skip_all = live().next().map(|_| on_definition(Verb::Skip, format!("Skip all mutants of `{name}`")));
    let go_to = mutants.iter().filter_map(|mutant| {
        Some(on_mutant(
            Verb::GoToKiller,
            mutant,
            format!("Go to the killing lemma `{}`", mutant.verdict.killer()?.name),
        ))
    });
    let untested = |mutant: &&&MutantOutcome| mutant.verdict.killer().is_some() && mutant.explanation.kill.is_none();
    let test_kills = mutants.iter().find(untested);
    let test_kills = test_kills.map(|_| on_definition(Verb::TestKills, format!("Test `{name}` for brittle kills")));
    let analyse = [
        on_definition(Verb::CheckAgain, format!("Check the mutants of `{name}` again")),
        on_definition(Verb::AnalyseFile, "Analyse the mutants of this file".to_owned()),
        on_definition(Verb::AnalyseProject, "Analyse the mutants of the project".to_owned()),
    ];

    let fixes = add_example
        .chain(show)
        .chain(skip)
        .chain(skip_all)
        .map(|command| Action { kind: CodeActionKind::QUICKFIX, command });
    let others = go_to.chain(test_kills).chain(analyse).map(|command| Action { kind: CodeActionKind::SOURCE, command });
    let mut titles = HashSet::new();
    fixes.chain(others).filter(|action| titles.insert(action.command.title.clone())).collect()
}
