//! Where a definition's examples go in its file, and what they are called.

use std::time::Instant;

use bstr::ByteSlice;

use super::explanations::Inquiry;
use super::script::steps;
use super::{Fix, MutantOutcome};
use crate::error::Result;
use crate::explain::{Difference, Example, Survivor};
use crate::graph::{Purpose, Slice};
use crate::syntax::{Document, Kind, words};
use crate::testing::Call;

impl Inquiry<'_> {
    /// `witnessed` has the index of each live mutant with a witness, its sentence, and the witness's call.
    pub fn offer_fixes(&mut self, mutants: &mut [MutantOutcome], witnessed: &[(usize, Vec<u8>, Call)]) -> Result<()> {
        let (document, item) = (&*self.unit.document, self.item);
        let places = places(document, item);
        let Some(&last) = places.last().filter(|_| !witnessed.is_empty()) else { return Ok(()) };
        let survivors = witnessed.iter().map(|(index, sentence, call)| {
            let result = match &mutants[*index].explanation.difference {
                Some(Difference::Witness(witness)) => &*witness.original,
                _ => "",
            };
            Survivor { sentence, call, result }
        });
        let (survivors, stretches) = (Vec::from_iter(survivors), self.stretches(&places));
        // Any name that is declared or imported on the way could hide one that an example uses.
        let declared = document.items[..last].iter().flat_map(|it| &it.command.names);
        let declared: Vec<&String> = declared.map(|name| &name.text).collect();
        let question = ("examples", &survivors, &stretches, declared, self.round.job.imports_key(self.unit.file));
        let examples = self.remembered(question, |inquiry| {
            let started = Instant::now();
            let examples = inquiry.with_explainer(|explainer| explainer.examples(&survivors, &stretches))?;
            let seconds = started.elapsed().as_secs_f64();
            tracing::debug!(spent = "checking examples", seconds, definition = document.name(item));
            Ok(examples.unwrap_or_default())
        })?;
        // The stretches leave out what nothing else needs.
        let is_hidden = |example: &Example| {
            let items = document.items[item + 1..=places[example.place]].iter();
            let mut later = items.filter(|it| it.command.kind != Kind::End).flat_map(|it| &it.command.names);
            later.any(|name| words(example.statement.as_bytes()).any(|word| word.is(&name.text)))
        };
        for (example, name) in examples.iter().flatten().filter(|it| !is_hidden(it)).zip(self.fresh_names()) {
            let fix = insertion(document, places[example.place], &name, example);
            example.kills.iter().for_each(|&killed| mutants[witnessed[killed].0].explanation.fix = Some(fix.clone()));
        }
        Ok(())
    }

    /// What Coq has to read to get past each of the places, from the one before.
    fn stretches(&self, places: &[usize]) -> Vec<Vec<Vec<u8>>> {
        let unit = self.unit;
        let end = places.last().map_or(0, |last| last + 1);
        let treatments = &Slice::full(&Purpose::in_file(unit, self.item, end, &[])).files[&unit.file];
        let stretch = |(after, place): (&usize, &usize)| {
            let sentences = (after + 1..=*place).flat_map(|item| steps(unit, item, treatments[item], None));
            sentences.map(Vec::from).collect()
        };
        [&self.item].into_iter().chain(places).zip(places).map(stretch).collect()
    }

    /// Names that occur nowhere in the project, and so hide nothing that it uses.
    fn fresh_names(&self) -> impl Iterator<Item = String> {
        let stem = self.unit.item(self.item).command.names.first().map_or("", |name| &name.text);
        let numbers = [String::new()].into_iter().chain((2..).map(|number: u32| number.to_string()));
        let files = &self.round.job.workspace.files;
        let is_fresh = |name: &String| !files.iter().any(|file| file.document.source.bytes().contains_str(name));
        numbers.map(move |number| format!("{stem}_example{number}")).filter(is_fresh)
    }
}

/// The items that an example could follow: the definition with its `Arguments`, then the end of each
/// section around it. There is none in a module type, where an example would become a requirement.
fn places(document: &Document, item: usize) -> Vec<usize> {
    let is_in_signature = (0..item).any(|opener| {
        let it = &document.items[opener];
        it.command.kind == Kind::Module
            && it.partner.is_none_or(|end| end > item)
            && document.statement(opener).text[it.command.keyword_end..].starts_with(b" Type ")
    });
    let with_arguments = |item: usize| {
        item + document.items[item + 1..].iter().take_while(|it| it.command.kind == Kind::Arguments).count()
    };
    let ends = document.sections(item).map_while(|opener| document.items[opener].partner);
    [item].into_iter().chain(ends).filter(|_| !is_in_signature).map(with_arguments).collect()
}

/// On lines of its own after the item, with that one's indentation and the file's line breaks.
fn insertion(document: &Document, after: usize, name: &str, Example { statement, proof, .. }: &Example) -> Fix {
    let (source, next) = (&document.source, document.items[after].sentences.end);
    let end = document.sentences[next - 1].span.end;
    let line_end = source.line_span(end).end;
    let shares_line = document.sentences.get(next).is_some_and(|next| next.span.start < line_end)
        || document.unfinished.is_some_and(|start| start < line_end)
        || document.comments.iter().any(|comment| comment.start < line_end && line_end < comment.end);
    let first_line = source.slice(source.line_span(document.statement(after).span.start));
    let indentation = &first_line[..first_line.len() - first_line.trim_start_matches([' ', '\t']).len()];
    let line_break = if source.bytes().contains_str("\r\n") { "\r\n" } else { "\n" };
    let lines = [format!("Example {name} : {statement}."), format!("Proof. {proof}. Qed.")];
    let text = line_break.to_owned() + &lines.map(|line| format!("{indentation}{line}{line_break}")).concat();
    Fix { offset: if shares_line { end } else { line_end }, text }
}
