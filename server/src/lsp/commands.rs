//! Carries out commands. Each answers at once; a dialogue with the user follows by itself.

use std::collections::BTreeSet;
use std::path::PathBuf;

use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::{Command, ExecuteCommandParams, MessageActionItem, MessageType};

use super::session::Kept;
use super::state::State;
use super::verb::{Argument, Verb};
use super::view::DefinitionView;
use super::{actions, fix, summary};
use crate::engine::MutantOutcome;
use crate::project::{Project, has_extension};

impl State {
    pub fn execute(&mut self, params: ExecuteCommandParams) -> Result<()> {
        let verb = Verb::ALL.into_iter().find(|verb| verb.command() == params.command);
        let verb = verb.ok_or_else(|| Error::invalid_params(format!("there is no command `{}`", params.command)))?;
        let target: Option<Argument> = serde_json::from_value(params.arguments.into_iter().next().unwrap_or_default())
            .map_err(|error| Error::invalid_params(error.to_string()))?;
        let target = target.unwrap_or_default();
        match verb {
            Verb::ChooseAction => self.with_definition(&target, |definition| self.choose_action(definition))?,
            Verb::ShowMutant => self.with_mutant(&target, |definition, mutant| self.show_mutant(definition, mutant))?,
            Verb::GoToKiller => {
                self.with_mutant(&target, |definition, mutant| self.go_to_killer(definition, mutant))??
            }
            Verb::AddExample => self.with_mutant(&target, |definition, mutant| {
                fix::insertion(definition, mutant).map(|edit| self.insert(definition.file, edit)).ok_or_else(outdated)
            })??,
            Verb::Skip => self.skip(target)?,
            Verb::TestKills => self.test_kills(&target)?,
            Verb::CheckAgain => self.check_again(&target)?,
            Verb::AnalyseFile => self.analyse_file(&target)?,
            Verb::AnalyseProject => self.analyse_projects(&target)?,
            Verb::Cancel => self.cancel_where(|_| true),
        }
        Ok(())
    }

    pub fn with_definition<T>(&self, target: &Argument, act: impl FnOnce(&DefinitionView) -> T) -> Result<T> {
        let file = target.uri.as_ref().and_then(|uri| self.view_of(uri)).ok_or_else(outdated)?;
        let is_meant = |definition: &DefinitionView| match &target.mutant {
            Some(id) => definition.mutant(id).is_some(),
            None => {
                target.definition.as_ref() == Some(&definition.outcome.name)
                    && target.namesakes.is_none_or(|count| count == definition.namesakes())
            }
        };
        let definition = file.definitions().find(is_meant).ok_or_else(outdated)?;
        Ok(act(&definition))
    }

    /// For an error that arises after the command was answered.
    pub fn complain(&self, error: &Error) {
        self.show_message(MessageType::WARNING, error.message.to_string());
    }

    fn with_mutant<T>(&self, target: &Argument, act: impl FnOnce(&DefinitionView, &MutantOutcome) -> T) -> Result<T> {
        let id = target.mutant.as_ref().ok_or_else(|| Error::invalid_params("`mutant` is missing"))?;
        self.with_definition(target, |definition| Some(act(definition, definition.mutant(id)?)))?.ok_or_else(outdated)
    }

    fn choose_action(&self, definition: &DefinitionView) {
        let actions = actions::of(definition, &definition.mutants());
        let item =
            |action: &actions::Action| MessageActionItem { title: action.command.title.clone(), properties: [].into() };
        let items = Some(actions.iter().map(item).collect());
        let question = format!("{}: {}", definition.outcome.name, summary::of_definition(definition));
        let (client, handle) = (self.client.clone(), self.handle.clone());
        tokio::spawn(async move {
            let choice = client.show_message_request(MessageType::INFO, question, items).await.ok()??;
            let Command { command, arguments, .. } =
                actions.into_iter().find(|action| action.command.title == choice.title)?.command;
            let params = ExecuteCommandParams { command, arguments: arguments?, ..Default::default() };
            handle.tell(|state| state.execute(params).unwrap_or_else(|error| state.complain(&error)));
            Some(())
        });
    }

    /// Without a definition, every one of the file.
    fn check_again(&mut self, target: &Argument) -> Result<()> {
        let (root, path) = target.file()?;
        let session = self.sessions.get_mut(&root).ok_or_else(outdated)?;
        let definitions = &session.results.get(&path).ok_or_else(outdated)?.shown().definitions;
        let names = definitions.iter().map(|definition| definition.name.clone());
        let names = names.filter(|name| target.definition.as_ref().is_none_or(|meant| meant == name));
        session.check_again.extend(names.map(|name| (path.clone(), name)));
        self.analyse_from(&root, &root.join(path));
        Ok(())
    }

    fn test_kills(&mut self, target: &Argument) -> Result<()> {
        let (root, path) = target.file()?;
        let name = self.with_definition(target, |definition| definition.outcome.name.clone())?;
        self.session(&root).questioned.push((path.clone(), name));
        self.analyse_from(&root, &root.join(path));
        Ok(())
    }

    fn analyse_file(&mut self, target: &Argument) -> Result<()> {
        let (root, path) = target.file()?;
        if !has_extension(&path, "v") {
            return Err(Error::invalid_params(format!("{} is not a Coq file", path.display())));
        }
        if let Kept::Files(files) = &mut self.session(&root).kept {
            files.insert(path.clone());
        }
        self.analyse_from(&root, &root.join(path));
        Ok(())
    }

    /// Without a file, the projects of all open files, or else those of the workspace folders.
    fn analyse_projects(&mut self, target: &Argument) -> Result<()> {
        let mut roots: BTreeSet<PathBuf> = match target.uri {
            Some(_) => [target.file()?.0].into(),
            None => self.documents.values().filter_map(|document| document.root.clone()).collect(),
        };
        if roots.is_empty() {
            roots = self.folders.iter().filter_map(|folder| Project::root_of(&folder.real).ok()).collect();
        }
        if roots.is_empty() {
            return Err(Error::invalid_params("open a Coq file or a folder first"));
        }
        for root in roots {
            self.session(&root).kept = Kept::Project;
            self.analyse(&root);
        }
        Ok(())
    }
}

fn outdated() -> Error {
    Error::invalid_params("there are no results for this text: save the file to have it checked")
}
