//! Reads `(* mutants: skip CODES REASON *)`.

use super::Operator;
use crate::syntax::Document;

/// A reason can start with these, although each is one slip away from a code.
const PLAIN_WORDS: [&str; 5] = ["TBD", "NO", "NOT", "TOO", "FOR"];

/// The reason, if a comment before the definition `item`, or before the line of `offset` inside
/// it, leaves this operator out.
pub fn skip_reason(document: &Document, item: usize, operator: Operator, offset: usize) -> Option<String> {
    let source = &document.source;
    let first = document.items[item].sentences.start;
    let statement = &document.sentences[first].span;
    let gap_start = first.checked_sub(1).map_or(0, |previous| document.sentences[previous].span.end);
    let comments = &document.comments[document.comments.partition_point(|comment| comment.start < gap_start)..];
    comments.iter().enumerate().take_while(|(_, comment)| comment.end <= offset).find_map(|(index, comment)| {
        let (operators, reason) = directive(&source.slice(comment.start + 2..comment.end - 2))?;
        let blanks = |at: usize| at + source.bytes()[at..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        let code = comments[index + 1..]
            .iter()
            .fold(blanks(comment.end), |at, next| if next.start == at { blanks(next.end) } else { at });
        let reaches = comment.end <= statement.start || source.line(code) == source.line(offset);
        (reaches && (operators.is_empty() || operators.contains(&operator))).then_some(reason)
    })
}

/// What is amiss with a skip comment whose reason starts with what was probably meant as codes.
pub fn mistyped_code(comment: &str) -> Option<String> {
    let (operators, reason) = directive(comment)?;
    let field = reason.split(' ').next()?;
    field.split(|c: char| !c.is_alphanumeric()).any(resembles_a_code).then(|| {
        let culprit = field.split(',').find(|code| !code.is_empty() && operator(code).is_none()).unwrap_or(field);
        let skipped = if operators.is_empty() { "every operator is" } else { "only the codes before it are" };
        format!("`{culprit}` is not an operator's code, so the reason starts at `{field}` and {skipped} skipped")
    })
}

fn resembles_a_code(word: &str) -> bool {
    let can_be_a_slip = !word.contains(char::is_lowercase) && !PLAIN_WORDS.contains(&word);
    let is_near =
        |code: &str| code.eq_ignore_ascii_case(word) || (can_be_a_slip && strsim::osa_distance(code, word) == 1);
    Operator::ALL.iter().any(|operator| is_near(operator.code()))
}

fn operator(code: &str) -> Option<Operator> {
    Operator::ALL.iter().copied().find(|operator| operator.code() == code)
}

/// No operators stands for all of them.
fn directive(comment: &str) -> Option<(Vec<Operator>, String)> {
    let mut fields = comment.trim().strip_prefix("mutants:")?.split_whitespace().peekable();
    fields.next().filter(|&verb| verb == "skip")?;
    let mut operators = Vec::new();
    let codes = |field: &str| field.split_terminator(',').map(operator).collect::<Option<Vec<_>>>();
    while let Some(listed) = fields.next_if_map(|field| codes(field).ok_or(field)) {
        operators.extend(listed);
    }
    let reason = fields.collect::<Vec<_>>().join(" ");
    Some((operators, if reason.is_empty() { "skipped by a comment".to_owned() } else { reason }))
}
