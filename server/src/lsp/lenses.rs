//! The lens on each analysed definition.

use tower_lsp_server::ls_types::CodeLens;

use super::summary;
use super::verb::{Argument, Verb};
use super::view::FileView;

pub fn of(file: &FileView) -> Vec<CodeLens> {
    let lenses = file.definitions().map(|definition| CodeLens {
        range: definition.name_range(),
        command: Some(Verb::ChooseAction.on(Argument::definition(&definition), summary::of_definition(&definition))),
        data: None,
    });
    lenses.chain(super::conjectures::lenses(file)).collect()
}
