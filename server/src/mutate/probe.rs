//! Asks Coq what subterms mean. Each is wrapped in a `let` that changes nothing, the definition is
//! printed without notations, and the head that follows each `let` is read off.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::equations;
use crate::error::Result;
use crate::process::Cancel;
use crate::prover::{Failure, Repl, Reply};
use crate::syntax::{Command, NodeId, Span, Tree, Word, WordKind, words};

const MARK: &str = "mutants_mark_";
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
    Parenthesised(NodeId),
}

/// A marked subterm, as Coq elaborated it.
#[derive(Clone, Debug, Default)]
pub(super) struct Elaborated {
    /// The shortest name for it, or nothing if the term starts with no name.
    pub head: String,
    /// For each explicit argument, the marked subterm that it is.
    pub arguments: Vec<Option<NodeId>>,
    /// The first name in the first argument.
    pub inner: Option<String>,
}

pub(super) type Meanings = FxHashMap<NodeId, Elaborated>;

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
        let before = self.repl.state();
        let reply = self.repl.send(&self.wrapped(wraps), self.cpu_limit, self.cancel)?;
        let reply = match reply {
            Ok(announced) => Ok(self.print_constants(announced)?),
            Err(failure) => Err(failure),
        };
        Ok(self.repl.back_to(before).and(reply))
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

    fn print_constants(&mut self, mut announced: String) -> Result<String> {
        let own = self.command.names.first().map_or(BORROWED_NAME, |name| &name.text);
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
                Wrap::Parenthesised(_) => " ( ".to_owned(),
            };
            insertions
                .extend([(span.start, Some(std::cmp::Reverse(span.end)), opening), (span.end, None, " ) ".to_owned())]);
        }
        let mut changes: Vec<_> = insertions.into_iter().map(|(at, order, text)| (at, order, text, at)).collect();
        changes.extend(self.header_changes().into_iter().map(|(span, text)| (span.start, None, text, span.end)));
        changes.sort();
        let (mut text, mut copied) = (Vec::new(), 0);
        for (start, _, replacement, end) in changes {
            text.extend([&self.text[copied..start], replacement.as_bytes()].concat());
            copied = end;
        }
        [&text, &self.text[copied..]].concat()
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
        let measure = header.windows(2).position(|pair| pair[0].is("{") && (pair[1].is("measure") || pair[1].is("wf")));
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

    fn send(&mut self, sentence: &str) -> Result<Reply<String>> {
        self.repl.send(sentence.as_bytes(), self.cpu_limit, self.cancel)
    }
}

impl Wrap {
    fn node(self) -> NodeId {
        let (Self::Marked(node) | Self::Parenthesised(node)) = self;
        node
    }
}

/// The words of a printed term, without marks and parentheses. In prefix form, those still
/// determine the term.
fn skeleton(printed: &str) -> impl Iterator<Item = &[u8]> {
    let mut in_mark = false;
    let kept = move |word: &Word| {
        let was_in_mark = in_mark || mark(word).is_some();
        in_mark = was_in_mark && !word.is("in");
        !was_in_mark && !matches!(word.text, b"(" | b")" | b"let")
    };
    words(printed.as_bytes()).filter(kept).map(|word| word.text)
}

fn read_marks(printed: &str) -> Meanings {
    let all: Vec<Word> = words(printed.as_bytes()).collect();
    let body = |start: usize| Some(&all[start + all[start..].iter().position(|word| word.is("in"))? + 1..]);
    let marked = all.iter().enumerate().filter_map(|(index, word)| Some((mark(word)?, body(index)?)));
    marked.map(|(node, rest)| (node, elaborated(rest).unwrap_or_default())).collect()
}

/// The term that `rest` starts with. `Program` wraps a value of a subset type in `exist`.
fn elaborated(rest: &[Word]) -> Option<Elaborated> {
    let rest = &rest[rest.iter().take_while(|word| word.is("@") || word.is("(")).count()..];
    let head = rest.first().filter(|head| head.kind == WordKind::Name)?;
    let inside = rest.iter().enumerate().skip(1).take_while(|(_, word)| word.depth >= head.depth);
    let tops = inside.filter(|(_, word)| word.depth == head.depth && !word.is(")"));
    let is_keyword =
        |word: &Word| ["in", "then", "else", "with", "as", "return", "for", "Arguments"].contains(&word.as_str());
    let is_argument = |(_, word): &(usize, &Word)| word.is("(") || (word.kind == WordKind::Name && !is_keyword(word));
    let starts: Vec<usize> = tops.take_while(is_argument).map(|(index, _)| index).collect();
    if let (true, &[.., value, proof]) = (head.is("exist"), &starts[..]) {
        return elaborated(&rest[value..proof]);
    }
    let first_name = |&start: &usize| rest[start..].iter().find(|word| word.kind == WordKind::Name);
    Some(Elaborated {
        head: head.as_str().to_owned(),
        arguments: starts
            .iter()
            .map(|&start| rest.get(start + 2).filter(|_| rest[start].is("(")).and_then(mark))
            .collect(),
        inner: starts.first().and_then(first_name).map(|word| word.as_str().to_owned()),
    })
}

fn mark(word: &Word) -> Option<NodeId> {
    // Coq renames a mark that is copied inside itself by appending to it, hence the end sign.
    word.as_str().strip_prefix(MARK)?.split_once('_')?.0.parse().ok()
}
