//! Conjectures in the editor: a lens on each, and a warning on those that are refuted.

use std::path::Path;

use tower_lsp_server::ls_types::{CodeLens, Command, Diagnostic, Range};

use super::diagnostics::warning;
use super::placement::Placement;
use super::state::State;
use super::summary;
use super::view::FileView;
use crate::engine::{Analysis, Conjectures, Engine, Request, Statements, Tested};
use crate::error::{Error, Result};
use crate::process::Cancel;
use crate::project::Project;
use crate::testing::{Budget, Finding};

pub enum News {
    One(Box<Tested>),
    /// A run's last word: any other result is out of date.
    All(Vec<Tested>),
}

/// Tests the unproved statements of those analysed files that can be loaded.
pub fn test(
    engine: &mut Engine,
    project: &Project,
    request: &Request,
    analysis: &Analysis,
    cancel: &Cancel,
    tell: &dyn Fn(News),
) -> Result<()> {
    let mut all = Vec::new();
    let mut files = request.files.clone();
    files.retain(|path| analysis.files.iter().any(|file| file.path == *path && file.blocked.is_none()));
    let conjectures = Conjectures { project, settings: &request.settings, files: &files, budget: Budget::default() };
    let tested = engine.test(&conjectures, Statements::Unproved, cancel, &mut |tested| {
        all.push(tested.clone());
        tell(News::One(Box::new(tested)));
    });
    match tested {
        // A file has changed since the analysis, so another run follows.
        Ok(()) | Err(Error::Unbuildable(_)) => tell(News::All(all)),
        Err(error) => return Err(error),
    }
    Ok(())
}

impl State {
    pub fn take_conjectures(&mut self, root: &Path, news: News) {
        let shown = &mut self.session(root).conjectures;
        let changed = match news {
            News::One(new) if shown.contains(&new) => Vec::new(),
            News::One(new) => {
                let is_replaced =
                    |old: &Tested| old.name == new.name && (old.source != new.source || old.span == new.span);
                shown.retain(|old| old.path != new.path || !is_replaced(old));
                shown.push(*new.clone());
                vec![*new]
            }
            News::All(all) => {
                let mut gone = std::mem::replace(shown, all);
                gone.retain(|old| !shown.contains(old));
                gone
            }
        };
        changed.into_iter().for_each(|tested| self.outbox.mark_stale(root.join(tested.path)));
    }
}

pub fn lenses<'a>(file: &'a FileView) -> impl Iterator<Item = CodeLens> + 'a {
    placed(file).map(|(range, tested)| CodeLens {
        range,
        command: Some(Command::new(summary::label(&tested.finding.to_string()), String::new(), None)),
        data: None,
    })
}

pub fn diagnostics<'a>(file: &'a FileView) -> impl Iterator<Item = Diagnostic> + 'a {
    let refuted = placed(file).filter(|(_, tested)| matches!(tested.finding, Finding::Refuted(_)));
    refuted.map(|(range, tested)| warning(range, "refuted", format!("`{}` is {}", tested.name, tested.finding)))
}

/// Those that have not been edited since they were tested, with the place of their name.
fn placed<'a>(file: &'a FileView) -> impl Iterator<Item = (Range, &'a Tested)> {
    file.conjectures.iter().filter(|tested| tested.path == file.outcome.path).filter_map(|tested| {
        let placement = Placement::of(&tested.source, &tested.span, &file.text)?;
        Some((file.text.range(placement.map(&tested.name_span)), tested))
    })
}
