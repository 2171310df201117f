//! Sentences out, and the library's `@key text` lines back.

use std::time::Duration;

use super::library::LIB;
use crate::error::Error;
use crate::process::Cancel;
use crate::prover::{Failure, Repl, Reply};
use crate::syntax::words;

/// The CPU time for a sentence that prepares a test.
pub const PREPARATION: Duration = Duration::from_secs(10);
/// In characters, for a term inside a reason.
const LONGEST_QUOTE: usize = 120;

/// The result of work that finding the statement untestable cuts short.
pub type Stoppable<T> = Result<T, Stop>;

pub enum Stop {
    Untestable(String),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Untestable(joined_lines(&failure.to_string()))
    }
}

pub struct Dialogue<'a> {
    pub repl: &'a mut Repl,
    pub cancel: &'a Cancel,
    /// The name of the statement under test, once it is assumed.
    pub assumed: Option<String>,
}

/// What a sentence printed.
#[derive(Default)]
pub struct Said(pub String);

impl Dialogue<'_> {
    pub fn send_within(&mut self, sentence: impl AsRef<[u8]>, cpu_limit: Duration) -> Stoppable<Reply<Said>> {
        let reply = self.repl.send(sentence.as_ref(), cpu_limit, self.cancel)?;
        tracing::trace!("{} -> {reply:?}", String::from_utf8_lossy(sentence.as_ref()));
        match reply {
            Err(lost) if !self.repl.is_alive() => Err(lost.into()),
            reply => Ok(reply.map(Said)),
        }
    }

    pub fn send(&mut self, sentence: impl AsRef<[u8]>) -> Stoppable<Reply<Said>> {
        self.send_within(sentence, PREPARATION)
    }

    pub fn require(&mut self, sentence: impl AsRef<[u8]>) -> Stoppable<Said> {
        Ok(self.send(sentence)??)
    }

    /// Runs a tactic outside any proof, for what it prints.
    pub fn ask(&mut self, tactic: &str, cpu_limit: Duration) -> Stoppable<Reply<Said>> {
        self.send_within(format!("Check ltac:({tactic}; idtac \"@end\"; exact {LIB}.Stop)."), cpu_limit)
    }

    /// Runs a tactic on the first goal. What it printed is kept even if it fails.
    pub fn attempt(&mut self, tactic: &str) -> Stoppable<Result<Said, Said>> {
        Ok(match self.send(format!("1: first [ {tactic} | idtac \"@failed\" ]."))? {
            Ok(said) if said.first("failed").is_none() => Ok(said),
            Ok(said) => Err(said),
            Err(failure) => Err(Said(format!("@why {failure}"))),
        })
    }

    /// What Coq has used since it started.
    pub fn cpu_time(&self) -> Duration {
        self.repl.usage().cpu
    }

    /// Does `work`, then forgets its effect on Coq.
    pub fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> Stoppable<T>) -> Stoppable<T> {
        let before = self.repl.state();
        let result = work(self);
        self.repl.back_to(before)?;
        result
    }
}

impl Said {
    /// The text of each message with this key. Outside a string, a blank line or another key ends one.
    pub fn all(&self, key: &str) -> Vec<String> {
        let mut lines = self.0.lines().peekable();
        let mut texts = Vec::new();
        while let Some(line) = lines.next() {
            let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
            if word.strip_prefix('@') == Some(key) {
                let mut text = rest.to_owned();
                let is_in_string = |text: &str| text.matches('"').count() % 2 == 1;
                while let Some(more) =
                    lines.next_if(|line| is_in_string(&text) || !(line.is_empty() || line.starts_with('@')))
                {
                    if is_in_string(&text) {
                        text.extend(["\n", more]);
                    } else {
                        text.truncate(text.trim_end().len());
                        text.extend([" ", more.trim_start()]);
                    }
                }
                texts.push(bare(&text).to_owned());
            }
        }
        texts
    }

    pub fn first(&self, key: &str) -> Option<String> {
        self.all(key).into_iter().next()
    }

    pub fn numbers(&self, key: &str) -> Vec<u64> {
        self.all(key).iter().filter_map(|text| text.split(['%', ' ', ')']).next()?.parse().ok()).collect()
    }

    /// The last reason given, without the spaces that `idtac` puts inside its backquotes.
    pub fn why(&self) -> Option<String> {
        let reason = self.all("why").pop()?;
        let pieces = reason
            .split('`')
            .enumerate()
            .map(|(at, piece)| if at % 2 == 1 { abridged(bare(piece)) } else { piece.to_owned() });
        Some(pieces.collect::<Vec<_>>().join("`"))
    }
}

pub fn joined_lines(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ").trim().to_owned()
}

fn abridged(term: &str) -> String {
    term.char_indices().nth(LONGEST_QUOTE).map_or(term.to_owned(), |(end, _)| format!("{}...", &term[..end]))
}

/// `idtac` puts parentheses around a term.
fn bare(term: &str) -> &str {
    let term = term.trim();
    let outer: Vec<_> = words(term.as_bytes()).filter(|word| word.depth == 0).collect();
    let has_binder = ["(forall", "(exists", "(∀", "(∃"].iter().any(|start| term.starts_with(start));
    let is_pair = !has_binder && words(term.as_bytes()).any(|word| word.depth == 1 && word.is(","));
    let is_enclosed = outer.len() <= 2 && !is_pair;
    term.strip_circumfix('(', ')').filter(|_| is_enclosed).unwrap_or(term)
}
