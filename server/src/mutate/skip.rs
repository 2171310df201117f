//! Reads `(* mutants: skip CODES REASON *)`.

use super::Operator;
use crate::syntax::Document;

/// A reason can start with these, although each is one slip away from a code.
const PLAIN_WORDS: [&str; 5] = ["TBD", "NO", "NOT", "TOO", "FOR"];

/// The reason, if a comment before the definition `item`, or before the line of `offset` inside
/// it, leaves this operator out.
pub fn skip_reason(document: &Document, item: usize, operator: Operator, offset: usize) -> Option<String> {
    let source = &document.source;
    let (statement, comments) = (&document.statement(item).span, document.comments_from(item));
    comments.iter().enumerate().take_while(|(_, comment)| comment.end <= offset).find_map(|(index, comment)| {
        let (operators, reason) = read(&source.directive(comment)?)?;
        let blanks = |at: usize| at + source.bytes()[at..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        let code = comments[index + 1..]
            .iter()
            .fold(blanks(comment.end), |at, next| if next.start == at { blanks(next.end) } else { at });
        let reaches = comment.end <= statement.start || source.line(code) == source.line(offset);
        (reaches && (operators.is_empty() || operators.contains(&operator))).then_some(reason)
    })
}

/// What is amiss with a skip comment whose reason starts with what was probably meant as codes.
pub fn mistyped_code(directive: &str) -> Option<String> {
    let (operators, reason) = read(directive)?;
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
fn read(directive: &str) -> Option<(Vec<Operator>, String)> {
    let mut fields = directive.split_whitespace().peekable();
    fields.next().filter(|&verb| verb == "skip")?;
    let mut operators = Vec::new();
    let codes = |field: &str| field.split_terminator(',').map(operator).collect::<Option<Vec<_>>>();
    while let Some(listed) = fields.next_if_map(|field| codes(field).ok_or(field)) {
        operators.extend(listed);
    }
    let reason = fields.collect::<Vec<_>>().join(" ");
    Some((operators, if reason.is_empty() { "skipped by a comment".to_owned() } else { reason }))
}
