//! The `(* mutants: ... *)` comments that say how to test the statement after them.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::Budget;
use crate::syntax::{Document, split};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Directives {
    /// By the name of the variable.
    pub generators: Vec<(String, Generator)>,
    pub tactic: Option<String>,
    pub size: Option<u32>,
    pub random: Option<u64>,
    pub time: Option<Duration>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Generator {
    /// A function from a size to the list of values of that size.
    Coq(String),
    /// `predicate(Value, Size)`, and the text of the program that defines it.
    Prolog {
        program: Vec<u8>,
        predicate: String,
    },
    QuickChick(String),
}

impl Directives {
    /// The words with which a `mutants:` comment can start.
    pub const VERBS: [&str; 6] = ["skip", "generate", "tactic", "size", "random", "time"];

    /// Those between `item` and the sentence before it. Prolog files are relative to `folder`.
    pub fn before(document: &Document, item: usize, folder: &Path) -> Result<Self, String> {
        let (mut directives, end) = (Self::default(), document.statement(item).span.start);
        let comments = document.comments_from(item).iter().take_while(|comment| comment.start < end);
        for directive in comments.filter_map(|comment| document.source.directive(comment)) {
            directives.read(&directive, folder).map_err(|cause| format!("in `mutants: {directive}`, {cause}"))?;
        }
        Ok(directives)
    }

    pub fn applied_to(&self, budget: Budget) -> Budget {
        Budget {
            size: self.size.or(budget.size),
            random: self.random.unwrap_or(budget.random),
            time: self.time.unwrap_or(budget.time),
            ..budget
        }
    }

    fn read(&mut self, directive: &str, folder: &Path) -> Result<(), String> {
        let (word, rest) = first_word(directive);
        match word {
            "skip" => {}
            "tactic" => self.tactic = Some(fragment(rest)?),
            "generate" => {
                let (names, source) = split_at_word(rest, "by").ok_or("expected `generate VARIABLE by GENERATOR`")?;
                let generator = Generator::read(source, folder)?;
                self.generators.extend(names.split_whitespace().map(|name| (name.to_owned(), generator.clone())));
            }
            _ => directive.split(',').try_for_each(|limit| self.read_limit(limit))?,
        }
        Ok(())
    }

    fn read_limit(&mut self, limit: &str) -> Result<(), String> {
        let (word, rest) = first_word(limit);
        let number = |most: u32| {
            let number = rest.parse().ok().filter(|number| *number <= most);
            number.ok_or(format!("`{word}` takes a whole number up to {most}"))
        };
        match word {
            "size" => self.size = Some(number(Budget::MOST_SIZE)?),
            "random" => self.random = Some(number(Budget::MOST_CASES)?.into()),
            "time" => self.time = Some(Duration::from_secs(number(Budget::MOST_SECONDS)?.into())),
            _ => return Err(format!("`{word}` is none of generate, tactic, size, random and time")),
        }
        Ok(())
    }
}

impl Generator {
    /// `TERM`, `prolog PREDICATE in FILE` or `quickchick TERM`.
    pub fn read(text: &str, folder: &Path) -> Result<Self, String> {
        match first_word(text) {
            ("quickchick", term) => Ok(Self::QuickChick(fragment(term)?)),
            ("prolog", rest) => {
                let (predicate, file) = split_at_word(rest, "in").ok_or("expected `prolog PREDICATE in FILE`")?;
                let file = file.trim_matches('"');
                if !folder.join(file).is_file() {
                    return Err(format!("{file} is not a file"));
                }
                let program = fs::read(folder.join(file)).map_err(|error| format!("{file} cannot be read: {error}"))?;
                Ok(Self::Prolog { program, predicate: predicate.to_owned() })
            }
            _ => Ok(Self::Coq(fragment(text)?)),
        }
    }
}

/// A user's term or tactic, checked to stay inside the parentheses and the sentence that we put it in.
pub fn fragment(text: &str) -> Result<String, String> {
    let enclosed = format!("( {text} ).");
    let found = split(enclosed.as_bytes(), &mut Vec::new());
    if let ([sentence], None) = (found.sentences.as_slice(), found.unfinished) {
        let inner = &sentence.text[1..sentence.text.len() - 2];
        let outermost = crate::syntax::words(&sentence.text).filter(|word| word.depth == 0 && word.is("(")).count();
        let (opened, closed) = (text.matches('(').count(), text.matches(')').count());
        if inner.len() > 1 && outermost <= 1 && (opened == closed || text.contains('"')) {
            return Ok(String::from_utf8_lossy(inner).trim().to_owned());
        }
    }
    Err("expected one Coq term or tactic, with balanced parentheses and no full stop".to_owned())
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The text before and after the first `keyword` that has a word before it.
fn split_at_word<'a>(text: &'a str, keyword: &str) -> Option<(&'a str, &'a str)> {
    let mut pieces = text.match_indices(keyword).map(|(at, _)| (&text[..at], &text[at + keyword.len()..]));
    let (before, after) = pieces
        .find(|(before, after)| before.ends_with(char::is_whitespace) && after.starts_with(char::is_whitespace))?;
    Some((before.trim(), after.trim()))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::syntax::Source;

    fn read(comments: &str) -> Result<Directives, String> {
        let text = format!("(* mutants: size 1 *) Check 0. {comments} Conjecture c : True.");
        Directives::before(&Document::parse(Arc::new(Source::new(text.as_bytes())), Vec::new()), 1, Path::new("."))
    }

    #[test]
    fn only_the_comments_next_to_a_statement_apply_to_it() {
        let found = read("(* note *) (* mutants: generate baby q by\r\n\tall 2 *) (* mutants: random 5, time 7 *)");
        let generator = Generator::Coq("all 2".to_owned());
        let generators = vec![("baby".to_owned(), generator.clone()), ("q".to_owned(), generator)];
        let time = Some(Duration::from_secs(7));
        assert_eq!(found, Ok(Directives { generators, random: Some(5), time, ..Directives::default() }));
    }

    #[test]
    fn a_bad_directive_is_quoted_with_its_fault() {
        for (directive, fault) in [
            ("sise 3", "none of"),
            ("size -1", "whole number"),
            ("generate p", "VARIABLE by"),
            ("generate p by prolog f in absent.pl", "absent.pl is not a file"),
            ("tactic auto. Quit", "no full stop"),
            ("tactic idtac); (auto", "balanced"),
            ("tactic", "expected one"),
        ] {
            let message = read(&format!("(* mutants: {directive} *)")).expect_err(directive);
            assert!(message.contains(directive) && message.contains(fault), "{message}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn an_accepted_fragment_never_ends_a_sentence(text in r#"([aé.]|[ \n]|\(|\)|\*|"){0,12}"#) {
            if let Ok(accepted) = fragment(&text) {
                let found = split(format!("Check ( {accepted} ).").as_bytes(), &mut Vec::new());
                prop_assert_eq!((found.sentences.len(), found.unfinished), (1, None));
            }
        }
    }
}
