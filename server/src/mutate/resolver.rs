//! Resolves names in the state before a definition.

use rustc_hash::FxHashMap;

use super::printed::Meanings;
use super::probe::Prober;
use super::role::{Role, role, short};
use super::site::{Scope, Site};
use crate::error::Result;
use crate::prover::Located;
use crate::syntax::{Form, label, without_sections};

/// Literals of these types are written around an integer.
const NUMBER_WRAPPERS: [&str; 2] = ["Rdefinitions.IZR", "QArith_base.Qmake"];

pub(super) struct Resolver<'a> {
    pub prober: Prober<'a>,
    located: FxHashMap<String, Located>,
    /// The open sections, innermost first.
    pub sections: Vec<&'a str>,
}

impl<'a> Resolver<'a> {
    pub fn new(prober: Prober<'a>, sections: Vec<&'a str>) -> Self {
        Self { prober, sections, located: FxHashMap::default() }
    }

    /// Whether a name in a pattern binds a variable.
    pub fn is_variable(&mut self, name: &str) -> Result<bool> {
        Ok(!matches!(self.locate(name)?, Located::Constructor(_) | Located::Abbreviation(_)))
    }

    /// The shortest way to write the constant `wanted`, given as in [`role`], in this scope.
    pub fn spell(&mut self, wanted: &str, scope: &Scope) -> Result<Option<String>> {
        for name in [label(wanted), wanted] {
            if self.full_name(name, scope)?.is_some_and(|full| short(&full) == Some(wanted)) {
                return Ok(Some(name.to_owned()));
            }
        }
        Ok(None)
    }

    pub fn is_abbreviation(&mut self, name: &str) -> Result<bool> {
        Ok(matches!(self.locate(name)?, Located::Abbreviation(_)))
    }

    /// What mCoq's operators take the subterm for.
    pub fn role(&mut self, site: &Site, meanings: &Meanings) -> Result<Option<Role>> {
        let Some(meaning) = meanings.get(&site.node).filter(|it| it.head.starts_with(char::is_alphabetic)) else {
            return Ok(None);
        };
        let mut full = self.full_name(&meaning.head, &site.scope)?;
        let is_literal = matches!(self.prober.tree[site.node].form, Form::Number);
        let wraps = full.as_deref().and_then(short).is_some_and(|name| NUMBER_WRAPPERS.contains(&name));
        if let (true, Some(inner)) = (is_literal && wraps, &meaning.inner) {
            full = self.full_name(inner, &site.scope)?;
        }
        Ok(full.as_deref().and_then(role))
    }

    fn full_name(&mut self, name: &str, scope: &Scope) -> Result<Option<String>> {
        Ok(match self.locate(name)? {
            Located::Constant(full) if !scope.binds(name, false) => Some(full),
            Located::Constructor(full) if !scope.binds(name, true) => Some(full),
            _ => None,
        })
    }

    pub fn locate(&mut self, name: &str) -> Result<Located> {
        if !self.located.contains_key(name) {
            let mut located = self.prober.repl.locate(name, self.prober.cancel)?;
            if let Located::Constant(full) | Located::Constructor(full) = &mut located {
                *full = without_sections(full, &self.sections);
            }
            self.located.insert(name.to_owned(), located);
        }
        Ok(self.located[name].clone())
    }
}
