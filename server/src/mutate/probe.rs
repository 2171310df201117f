//! Asks Coq what subterms mean. Each is wrapped in a `let` that changes nothing, the definition is
//! printed without notations, and the head that follows each `let` is read off.

use std::time::Duration;

use super::edit::spelling;
use super::printed::{MARK, Meanings, read_marks, skeleton};
use super::{Edit, equations};
use crate::digest::Digest;
use crate::error::Result;
use crate::process::Cancel;
use crate::prover::{Failure, Repl, Reply};
use crate::syntax::{Command, NodeId, Span, Tree, Word, words};

/// Given to an instance that has no name.
const BORROWED_NAME: &str = "mutants_probe";

pub(super) struct Prober<'a> {
    pub repl: &'a mut Repl,
    pub text: &'a [u8],
    pub command: &'a Command,
    pub tree: &'a Tree,
    /// An `Eval ... in`, which would erase the marks.
    pub reduction: Option<Span>,
    pub cpu_limit: Duration,
    pub cancel: &'a Cancel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Wrap {
    Marked(NodeId),
    /// Marked, and under a cast that Coq fills in with its type.
    Typed(NodeId),
    Parenthesised(NodeId),
}

impl Prober<'_> {
    /// Sets how Coq prints. The caller goes back to the state before this.
    pub fn prepare(&mut self) -> Result<()> {
        let printing = [
            "Unset Printing Notations.",
            "Set Printing Raw Literals.",
            "Unset Printing Coercions.",
            "Unset Printing Records.",
            "Unset Printing All.",
            "Set Printing Depth 1000000.",
            "Set Printing Width 1000000.",
        ];
        let program = ["Local Obligation Tactic := idtac.", "Unset Silent."];
        let special = program.iter().filter(|_| self.command.program);
        let special = special.chain(equations::PREPARATION.iter().filter(|_| self.command.keyword == "Equations"));
        let implicit = self.text.contains(&b'@').then_some(&"Set Printing Implicit.");
        for sentence in printing.iter().chain(special).chain(implicit) {
            // An option that this version lacks only makes the output longer.
            let _ = self.send(sentence)?;
        }
        Ok(())
    }

    /// The elaborated definition, with `wraps` applied.
    pub fn print(&mut self, wraps: &[Wrap]) -> Result<Reply<String>> {
        Ok(self.define(&self.wrapped(wraps), &[])?.map(|(printed, _)| printed))
    }

    /// The elaborated definition or mutant, and what `queries` print after it.
    pub fn examine(&mut self, edit: Option<&Edit>, queries: &[String]) -> Result<Reply<(String, Vec<String>)>> {
        self.define(&self.edited(edit), queries)
    }

    /// The same for two mutants that are one term, however they are written. Nothing for an invalid one.
    pub fn term_of(&mut self, edit: &Edit) -> Result<Option<Digest>> {
        Ok(self.examine(Some(edit), &[])?.ok().map(|(printed, _)| spelling(printed.as_bytes())))
    }

    /// What Coq prints while it reads the edited definition.
    pub fn messages(&mut self, edit: &Edit) -> Result<Reply<String>> {
        let (before, text) = (self.repl.state(), self.edited(Some(edit)));
        let reply = self.repl.send(&text, self.cpu_limit, self.cancel)?;
        Ok(self.repl.back_to(before).and(reply))
    }

    /// What the definition is called while it is probed.
    pub fn name(&self) -> &str {
        self.command.names.first().map_or(BORROWED_NAME, |name| &name.text)
    }

    pub fn send(&mut self, sentence: &str) -> Result<Reply<String>> {
        self.repl.send(sentence.as_bytes(), self.cpu_limit, self.cancel)
    }

    /// Sifts marks. One in an argument that Coq hides as implicit makes it print those from now on.
    pub fn reveal(&mut self, groups: &[Vec<Wrap>], meanings: &mut Meanings) -> Result<Reply<Vec<bool>>> {
        let sifted = self.sift(groups, None, meanings)?;
        let mut passed = groups.iter().zip(sifted.iter().flatten()).filter(|(_, passed)| **passed);
        if !passed.any(|(group, _)| group.iter().any(|wrap| !meanings.contains_key(&wrap.node()))) {
            return Ok(sifted);
        }
        let _ = self.send("Set Printing Implicit.")?;
        self.sift(groups, None, meanings)
    }

    /// Tries all `groups` at once, and halves them wherever that fails, so that one subterm
    /// which cannot be wrapped does not hide the others. Returns the groups that passed.
    /// With `plain`, the output without wraps, a group passes only if it changes nothing.
    pub fn sift(
        &mut self,
        groups: &[Vec<Wrap>],
        plain: Option<&str>,
        meanings: &mut Meanings,
    ) -> Result<Reply<Vec<bool>>> {
        let printed = match self.print(&groups.concat())? {
            Err(Failure::Lost(cause)) => return Ok(Err(Failure::Lost(cause))),
            printed => printed.ok(),
        };
        let is_same = |printed: &str| plain.is_none_or(|plain| skeleton(plain).eq(skeleton(printed)));
        let passed = match (printed, groups) {
            (Some(printed), _) if is_same(&printed) => {
                meanings.extend(read_marks(&printed));
                true
            }
            // A `let` can change what Coq infers around it. Parentheses cannot.
            (Some(printed), [group]) => {
                meanings.extend(read_marks(&printed));
                let parenthesised: Vec<Wrap> = group.iter().map(|wrap| Wrap::Parenthesised(wrap.node())).collect();
                self.print(&parenthesised)?.is_ok_and(|printed| is_same(&printed))
            }
            (None, [_]) | (_, []) => false,
            _ => {
                let (left, right) = groups.split_at(groups.len() / 2);
                let (left, right) = (self.sift(left, plain, meanings)?, self.sift(right, plain, meanings)?);
                return Ok(left.and_then(|left| Ok([left, right?].concat())));
            }
        };
        Ok(Ok(vec![passed; groups.len()]))
    }

    fn define(&mut self, text: &[u8], queries: &[String]) -> Result<Reply<(String, Vec<String>)>> {
        let before = self.repl.state();
        let reply = match self.repl.send(text, self.cpu_limit, self.cancel)? {
            Ok(announced) => {
                let printed = self.print_constants(announced)?;
                let answers = queries.iter().map(|query| Ok(self.send(query)?.unwrap_or_default()));
                Ok((printed, answers.collect::<Result<_>>()?))
            }
            Err(failure) => Err(failure),
        };
        Ok(self.repl.back_to(before).and(reply))
    }

    fn print_constants(&mut self, mut announced: String) -> Result<String> {
        let own = &self.name().to_owned();
        let mut names = vec![own.to_owned()];
        if self.command.keyword == "Equations" {
            names = equations::finish(self.command, |sentence| self.send(sentence))?;
        } else if self.command.program {
            announced += &self.send("Admit Obligations.")?.unwrap_or_default();
            let defined = announced.lines().filter_map(|line| line.trim().strip_suffix(" is defined"));
            names.extend(defined.filter(|name| name.starts_with(own) && name.contains("_func")).map(str::to_owned));
        }
        let mut printed = String::new();
        for name in names {
            // Without `Term`, a name such as `Sorted` or `Graph` would be read as another command.
            printed += &self.send(&format!("Print Term {name}."))?.unwrap_or_default();
        }
        if printed.is_empty() {
            // With `#[refine]`, the term is still an open proof.
            printed = self.send("Show Proof.")?.unwrap_or_default();
        }
        Ok(printed)
    }

    fn edited(&self, edit: Option<&Edit>) -> Vec<u8> {
        let text = edit.map_or_else(|| self.text.to_vec(), |edit| edit.apply(self.text));
        let mut changes = self.header_changes();
        changes.retain(|(span, _)| edit.is_none_or(|it| span.end <= it.span.start));
        changes.sort_by_key(|(span, _)| span.start);
        changed(&text, changes)
    }

    fn wrapped(&self, wraps: &[Wrap]) -> Vec<u8> {
        let mut wraps = wraps.to_vec();
        wraps.sort_unstable();
        wraps.dedup();
        // At one offset, closings come first, then the openings of longer subterms.
        let mut insertions: Vec<(usize, Option<std::cmp::Reverse<usize>>, String)> = Vec::new();
        for wrap in wraps {
            let span = &self.tree[wrap.node()].span;
            let opening = match wrap {
                Wrap::Marked(node) => format!(" (let {MARK}{node}_ := fun p : Prop => p in "),
                Wrap::Typed(node) => format!(" (let {MARK}{node}_ := fun p : Prop => p in (( "),
                Wrap::Parenthesised(_) => " ( ".to_owned(),
            };
            let closing = if matches!(wrap, Wrap::Typed(_)) { " ) : _ )) " } else { " ) " }.to_owned();
            insertions.extend([(span.start, Some(std::cmp::Reverse(span.end)), opening), (span.end, None, closing)]);
        }
        let mut changes: Vec<_> = insertions.into_iter().map(|(at, order, text)| (at, order, text, at)).collect();
        changes.extend(self.header_changes().into_iter().map(|(span, text)| (span.start, None, text, span.end)));
        changes.sort();
        changed(self.text, changes.into_iter().map(|(start, _, replacement, end)| (start..end, replacement)))
    }

    /// What makes Coq keep the body as it is written, under a name that can be printed.
    fn header_changes(&self) -> Vec<(Span, String)> {
        let end = self.command.keyword_end;
        let mut changes: Vec<(Span, String)> =
            self.reduction.iter().map(|span| (span.clone(), String::new())).collect();
        if self.command.names.is_empty() {
            changes.push((end..end, format!(" {BORROWED_NAME} ")));
        }
        let header: Vec<Word> = words(&self.text[..self.command.body_sign.unwrap_or(0)]).collect();
        let measure =
            header.array_windows().position(|[brace, kind]| brace.is("{") && (kind.is("measure") || kind.is("wf")));
        let closing = measure.and_then(|open| header[open + 1..].iter().find(|word| word.depth == 0));
        if let ("Function", Some(open), Some(closing)) = (self.command.keyword.as_str(), measure, closing) {
            let decreasing = header.iter().take_while(|word| word.span.start < closing.span.start).last();
            changes.push((0..end, "#[bypass_check(guard)] Fixpoint".to_owned()));
            changes.push((
                header[open].span.end..closing.span.start,
                format!("struct {}", decreasing.map_or("", Word::as_str)),
            ));
        }
        changes
    }
}

impl Wrap {
    fn node(self) -> NodeId {
        let (Self::Marked(node) | Self::Typed(node) | Self::Parenthesised(node)) = self;
        node
    }
}

/// `changes` are in the order of the text.
fn changed(original: &[u8], changes: impl IntoIterator<Item = (Span, String)>) -> Vec<u8> {
    let (mut text, mut copied) = (Vec::new(), 0);
    for (span, replacement) in changes {
        text.extend([&original[copied..span.start], replacement.as_bytes()].concat());
        copied = span.end;
    }
    [&text, &original[copied..]].concat()
}
