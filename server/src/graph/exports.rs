//! The names that a file declares, and the commands by which it brings others into scope.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::syntax::{Document, Kind, PRINCIPLE_SUFFIXES, WordKind, label, words};

#[derive(Debug, Default)]
pub(super) struct Exports {
    /// By last component.
    pub short: FxHashMap<String, Vec<usize>>,
    /// By module path and label.
    pub qualified: FxHashMap<String, Vec<usize>>,
    /// All items of each module of this name.
    pub modules: FxHashMap<String, Vec<Range<usize>>>,
    /// The items that can bring other items' names into scope.
    pub imports: Vec<usize>,
    /// The last names of the modules whose members those can bring into scope.
    pub opened: FxHashSet<String>,
    pub loads: bool,
    /// The last names of the classes to which a `Hint Mode` gives an output.
    pub with_outputs: FxHashSet<String>,
}

impl Exports {
    pub fn add(&mut self, document: &Document, index: usize, constants: &[String]) {
        let item = &document.items[index];
        let declared = item.command.names.iter().map(|name| format!("{}{}", item.modules, name.text));
        match (item.command.kind, item.command.names.first(), item.partner) {
            (Kind::End, Some(name), Some(opener)) if document.items[opener].command.kind == Kind::Module => {
                self.add_module(&name.text, opener..index + 1)
            }
            (Kind::ModuleExpression, Some(name), _) => self.add_module(&name.text, index..index + 1),
            (Kind::Section | Kind::Module | Kind::End, ..) => {}
            (Kind::Type, Some(_), _) => {
                let built = item.command.names.iter().map(|name| format!("Build_{}", name.text));
                let generated = declared.flat_map(|name| {
                    PRINCIPLE_SUFFIXES.map(|suffix| format!("{name}{suffix}")).into_iter().chain([name])
                });
                generated.chain(built).for_each(|name| self.add_name(name, index));
            }
            _ => declared.for_each(|name| self.add_name(name, index)),
        }
        constants.iter().for_each(|name| self.add_name(name.clone(), index));
        self.add_imports(document, index);
    }

    pub fn add_modes(&mut self, document: &Document) {
        let hints = (0..document.items.len()).filter(|&item| document.items[item].command.kind == Kind::Hint);
        for text in hints.map(|item| &document.statement(item).text).filter(|text| text.contains(&b'-')) {
            let class = words(text).skip_while(|word| !word.is("Mode")).nth(1);
            self.with_outputs.extend(class.map(|class| label(class.as_str()).to_owned()));
        }
    }

    fn add_imports(&mut self, document: &Document, index: usize) {
        let item = &document.items[index];
        let says_import =
            |item: usize| words(&document.statement(item).text).any(|it| it.is("Import") || it.is("Export"));
        let imports = match item.command.kind {
            Kind::End => item.partner.is_some_and(says_import),
            Kind::Setting => says_import(index),
            // A header can include a module, or name the signature of a parameter that is imported later.
            Kind::Module => words(&document.statement(index).text).filter(|it| it.kind == WordKind::Name).count() > 2,
            Kind::ModuleExpression | Kind::Load | Kind::Other => true,
            _ => item.proof.is_some_and(|proof| proof.has_commands),
        };
        if imports {
            let all = document.sentences[item.sentences.clone()].iter().flat_map(|sentence| words(&sentence.text));
            self.opened.extend(all.map(|word| label(word.as_str()).to_owned()));
            self.imports.push(index);
            self.loads |= item.command.kind == Kind::Load;
        }
    }

    fn add_module(&mut self, name: &str, items: Range<usize>) {
        self.modules.entry(name.to_owned()).or_default().push(items);
    }

    fn add_name(&mut self, name: String, index: usize) {
        for items in [self.short.entry(label(&name).to_owned()).or_default(), self.qualified.entry(name).or_default()] {
            items.extend((items.last() != Some(&index)).then_some(index));
        }
    }
}
