//! The text that Coq gets for an item, a slice or a whole file.

use std::borrow::Cow;

use crate::graph::{Health, Treatment, Unit};
use crate::mutate::Edit;
use crate::prover::Compilation;
use crate::syntax::{Document, Item, Kind, ProofEnd, Source, WordKind, confine, words};

pub(super) type Step<'a> = Cow<'a, [u8]>;

/// A file for `coqc`.
#[derive(Default)]
pub(super) struct Script {
    pub text: Vec<u8>,
    /// For each sentence: its offset, its item, and its number in the item.
    starts: Vec<(usize, usize, usize)>,
}

/// The sentences for one item. `edit` applies to the first.
pub(super) fn steps<'a>(unit: &'a Unit, item: usize, treatment: Treatment, edit: Option<&Edit>) -> Vec<Step<'a>> {
    let using = unit.facts(item).and_then(|facts| facts.using.as_deref());
    steps_of(&unit.document, item, (treatment, unit.health(item), using), edit)
}

pub(super) fn steps_of<'a>(
    document: &'a Document,
    item: usize,
    (treatment, health, using): (Treatment, Health, Option<&str>),
    edit: Option<&Edit>,
) -> Vec<Step<'a>> {
    let (it, script) = (&document.items[item], document.script(item));
    let is_aborted = it.proof_end() == Some(ProofEnd::Aborted);
    if treatment == Treatment::Omit || health == Health::Rejected || (is_aborted && treatment == Treatment::Admit) {
        return Vec::new();
    }
    let statement = &document.statement(item).text;
    let mut steps =
        vec![edit.map_or_else(|| confine(statement), |edit| confine(&edit.apply(statement)).into_owned().into())];
    if health == Health::Sound && treatment == Treatment::Run {
        steps.extend(script.iter().map(|sentence| confine(&sentence.text)));
    } else if it.command.program && it.command.body_sign.is_some() {
        steps.push(b"Admit Obligations.".into());
    } else {
        let written = script.first().filter(|first| first.text.starts_with(b"Proof using") || first.text == "Proof.");
        let guessed =
            || (health == Health::BrokenProof && it.section.is_some()).then(|| named_variables(document, item));
        let using =
            using.map(str::to_owned).or_else(|| written.is_none_or(|it| it.text == "Proof.").then(guessed).flatten());
        match (using, written) {
            (Some(variables), _) => steps.push(format!("Proof using {variables}.").into_bytes().into()),
            (None, Some(written)) => steps.push(written.text[..].into()),
            (None, None) if script.first().is_some_and(|first| first.text.starts_with(b"Proof")) => {
                steps.push(b"Proof.".into())
            }
            (None, None) => {}
        }
        steps.push(if is_aborted { &b"Abort."[..] } else { b"Admitted." }.into());
    }
    steps
}

/// The names of the sections and modules that never end, innermost first.
pub(super) fn open_blocks(document: &Document) -> impl Iterator<Item = &str> {
    let is_open = |it: &&Item| matches!(it.command.kind, Kind::Section | Kind::Module) && it.partner.is_none();
    document.items.iter().rev().filter(is_open).filter_map(|item| Some(item.command.names.first()?.text.as_str()))
}

/// For a broken proof, the best guess at the section variables that it uses.
fn named_variables(document: &Document, item: usize) -> String {
    let sections: Vec<_> = document.sections(item).map(Some).collect();
    let variables =
        document.items[..item].iter().filter(|it| it.command.kind == Kind::Variable && sections.contains(&it.section));
    let mentioned: Vec<_> = document
        .script(item)
        .iter()
        .flat_map(|it| words(&it.text))
        .filter(|word| word.kind == WordKind::Name)
        .collect();
    let names = variables.flat_map(|it| &it.command.names).map(|name| name.text.as_str());
    names.filter(|name| mentioned.iter().any(|word| word.is(name))).collect::<Vec<_>>().join(" ")
}

impl Script {
    /// The file as the user wrote it, but for `mutant`, confined writes, and what `health` marks
    /// as broken. With `tidy`, an unfinished end is dropped and open sections are closed.
    pub fn verbatim(
        document: &Document,
        health: &dyn Fn(usize) -> Health,
        mutant: Option<(usize, &Edit)>,
        tidy: bool,
    ) -> Self {
        let (mut script, mut copied) = (Self::default(), 0);
        let file = document.source.bytes();
        for (index, item) in document.items.iter().enumerate() {
            let edit = mutant.filter(|(mutated, _)| *mutated == index).map(|(_, edit)| edit);
            if health(index) != Health::Sound {
                script.text.push(b'\n');
                script.add(index, steps_of(document, index, (Treatment::Run, health(index), None), edit));
                copied = document.sentences[item.sentences.end - 1].span.end;
                continue;
            }
            for (number, sentence) in document.sentences[item.sentences.clone()].iter().enumerate() {
                script.text.extend(&file[copied..sentence.span.start]);
                script.starts.push((script.text.len(), index, number));
                copied = sentence.span.end;
                match (edit.filter(|_| number == 0), confine(&sentence.text)) {
                    (Some(edit), Cow::Owned(_)) => script.text.extend(&*confine(&edit.apply(&sentence.text))),
                    (None, Cow::Owned(confined)) => {
                        // Later errors keep their line numbers.
                        let breaks = file[sentence.span.clone()].iter().filter(|&&byte| byte == b'\n');
                        script.text.extend(confined.iter().chain(breaks));
                    }
                    (Some(edit), _) => {
                        let (span, replacement) = edit.in_file(sentence, &document.source);
                        script.text.extend(
                            [&file[sentence.span.start..span.start], &replacement, &file[span.end..copied]].concat(),
                        );
                    }
                    (None, _) => script.text.extend(&file[sentence.span.clone()]),
                }
            }
        }
        if tidy {
            script.close_blocks(document);
        } else if document.unfinished.is_some() {
            script.text.extend(&file[copied..]);
        }
        script.text.push(b'\n');
        script
    }

    pub fn add(&mut self, item: usize, steps: Vec<Step>) {
        for (number, step) in steps.iter().enumerate() {
            self.starts.push((self.text.len(), item, number));
            self.text.extend([step, &b"\n"[..]].concat());
        }
    }

    pub fn close_blocks(&mut self, document: &Document) {
        open_blocks(document).for_each(|name| self.text.extend(format!("\nEnd {name}.").bytes()));
    }

    /// The items that it has sentences of.
    pub fn items(&self) -> impl Iterator<Item = usize> {
        self.starts.iter().filter(|&&(.., number)| number == 0).map(|&(_, item, _)| item)
    }

    /// The item and the number of the sentence at this offset.
    pub fn sentence_at(&self, offset: usize) -> Option<(usize, usize)> {
        let index = self.starts.partition_point(|&(start, ..)| start <= offset).checked_sub(1)?;
        Some((self.starts[index].1, self.starts[index].2))
    }

    /// The sentence at which a compilation stopped, unless it reached the end of the file.
    pub fn culprit(&self, compilation: &Compilation) -> Option<(usize, usize)> {
        let reached =
            compilation.steps.iter().map(|step| step.span.clone()).max_by_key(|span| span.end).unwrap_or(0..0);
        let placed = compilation
            .place
            .and_then(|(line, column)| Source::new(&self.text).line_start(line)?.checked_add_signed(column));
        let next = self.starts.iter().map(|&(start, ..)| start).find(|&start| start >= reached.end);
        // An error can also be placed in the tactic or the notation that a later sentence uses.
        self.sentence_at(placed.filter(|&at| at >= reached.start).or(placed.map(|_| reached.start)).or(next)?)
    }
}
