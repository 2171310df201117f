//! Has Coq print a call with more or less of what it would infer.

use std::time::Duration;

use super::session::{Session, Step};
use crate::syntax::{WordKind, words};

const PRINTING_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub enum Detail<'a> {
    Usual,
    /// The implicit arguments of the function that this call, printed in full, applies.
    ArgumentsOf(&'a str),
    Implicit,
    Full,
}

impl Session<'_> {
    /// What `tactic` says under the key `term`.
    pub fn print(&mut self, tactic: &str, detail: Detail) -> Step<Option<String>> {
        let head = match detail {
            Detail::ArgumentsOf(call) => words(call.as_bytes()).find(|word| word.kind == WordKind::Name),
            _ => None,
        };
        let settings = match (detail, &head) {
            (_, Some(head)) => vec![format!("Arguments {} : clear implicits.", head.as_str())],
            (Detail::Implicit, _) => vec!["Set Printing Implicit.".into(), "Set Printing Coercions.".into()],
            (Detail::Full, _) => vec!["Set Printing All.".into()],
            _ => Vec::new(),
        };
        let mut printed = self.aside(|session| {
            for setting in settings {
                // The term is then printed as usual.
                let _ = session.send(setting)?;
            }
            Ok(session.ask(tactic, PRINTING_TIME)?.ok().and_then(|said| said.first("term")))
        })?;
        if let (Some(head), Some(text)) = (head, &mut printed) {
            let start = words(text.as_bytes()).find(|word| word.text == head.text).map(|word| word.span.start);
            start.into_iter().for_each(|start| text.insert(start, '@'));
        }
        Ok(printed)
    }
}
