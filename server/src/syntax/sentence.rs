//! Splits a file where Coq does, and strips each sentence of comments and layout.

use bstr::{BString, ByteSlice};

use super::word::{quotation_length, string_length};
use super::{Span, WordKind, words};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sentence {
    /// Its place in the file.
    pub span: Span,
    /// With one space for each run of comments and layout. This is what is hashed and sent to Coq.
    pub text: BString,
}

#[derive(Debug, Default)]
pub struct Split {
    pub sentences: Vec<Sentence>,
    pub comments: Vec<Span>,
    /// Where a last sentence or comment starts that never ends.
    pub unfinished: Option<usize>,
}

impl Sentence {
    /// Where `span`, a non-empty range of `text`, stands in the file.
    pub fn locate(&self, file: &[u8], span: Span) -> Span {
        let (mut written, mut start) = (0, self.span.start);
        for (piece, kind) in pieces(&file[..self.span.end], self.span.start) {
            let length = if kind == Piece::Gap { 1 } else { piece.len() };
            if (written..written + length).contains(&span.start) {
                start = piece.start + span.start - written;
            }
            if span.end <= written + length {
                return start..piece.start + span.end - written;
            }
            written += length;
        }
        start..self.span.end
    }
}

/// `dotted` holds the known keywords that end in a full stop, such as `.:.`, which end no
/// sentence. Those that the file declares are added to it.
pub fn split(file: &[u8], dotted: &mut Vec<BString>) -> Split {
    let mut split = Split::default();
    let mut start = 0;
    let mut text = Vec::new();
    for (piece, kind) in pieces(file, 0) {
        if kind == Piece::Gap {
            let (comments, closed) = comments_in(file, &piece);
            if !closed {
                split.unfinished = comments.last().map(|comment| comment.start);
            }
            split.comments.extend(comments);
            text.extend((!text.is_empty()).then_some(b' '));
            continue;
        }
        let mut at = piece.start;
        while at < piece.end {
            if text.is_empty() {
                start = at;
            }
            let rest = &file[at..piece.end];
            let delimiter = (kind == Piece::Code).then(|| delimiter_length(&text, rest)).flatten();
            let length = delimiter.unwrap_or(rest.len());
            text.extend(&rest[..length]);
            at += length;
            let before_blank = file.get(at).is_none_or(u8::is_ascii_whitespace);
            if delimiter.is_some() || (kind == Piece::Code && before_blank && has_full_stop(&text, dotted)) {
                learn_keywords(&text, dotted);
                split.sentences.push(Sentence { span: start..at, text: std::mem::take(&mut text).into() });
            }
        }
    }
    if !text.is_empty() {
        split.unfinished = Some(start);
    }
    split
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Piece {
    /// Comments and layout.
    Gap,
    /// A string or a quotation.
    Verbatim,
    Code,
}

fn pieces(file: &[u8], mut at: usize) -> impl Iterator<Item = (Span, Piece)> {
    let opens_gap = |at: usize| file.get(at).is_some_and(u8::is_ascii_whitespace) || file[at..].starts_with(b"(*");
    std::iter::from_fn(move || {
        let start = at;
        let kind = if *file.get(at)? == b'"' {
            at += string_length(&file[at..]);
            Piece::Verbatim
        } else if let Some(length) = quotation_length(file, at) {
            at += length;
            Piece::Verbatim
        } else if opens_gap(at) {
            while opens_gap(at) {
                at = if file[at] == b'(' { comment_end(file, at).unwrap_or(file.len()) } else { at + 1 };
            }
            Piece::Gap
        } else {
            while at < file.len() && file[at] != b'"' && !opens_gap(at) && quotation_length(file, at).is_none() {
                at += 1;
            }
            Piece::Code
        };
        Some((start..at, kind))
    })
}

/// The comments of a gap, and whether the last one is closed.
fn comments_in(file: &[u8], gap: &Span) -> (Vec<Span>, bool) {
    let (mut comments, mut at, mut closed) = (Vec::new(), gap.start, true);
    while let Some(start) = file[at..gap.end].find_byte(b'(').map(|offset| at + offset) {
        let end = comment_end(file, start);
        (at, closed) = (end.unwrap_or(gap.end), end.is_some());
        comments.push(start..at);
    }
    (comments, closed)
}

/// Comments nest, and a string inside one hides its end.
fn comment_end(file: &[u8], mut at: usize) -> Option<usize> {
    let mut depth = 0;
    loop {
        match file.get(at..)? {
            [b'(', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b')', ..] if depth == 1 => return Some(at + 2),
            [b'*', b')', ..] => (depth, at) = (depth - 1, at + 2),
            rest @ [b'"', ..] => at += string_length(rest),
            _ => at += 1,
        }
    }
}

/// Bullets, braces and `2: {` are sentences without a full stop. `begun` is the sentence so far.
fn delimiter_length(begun: &[u8], rest: &[u8]) -> Option<usize> {
    const LONGEST_SELECTOR: usize = 80;
    match rest[0] {
        bullet @ (b'-' | b'+' | b'*') if begun.is_empty() => Some(rest.iter().take_while(|&&b| b == bullet).count()),
        b'{' | b'}' if matches!(begun, b"" | b"Fail " | b"Succeed " | b"Time ") => Some(1),
        _ if begun.len() > LONGEST_SELECTOR => None,
        _ => {
            let brace = rest.find_byte(b'{')?;
            let selector = [begun, &rest[..brace]].concat();
            let goal = selector.trim_end().strip_suffix(b":")?.trim_end();
            let named = goal.starts_with(b"[") && goal.ends_with(b"]") && words(goal).count() == 3;
            let numbered = !goal.is_empty() && goal.iter().all(u8::is_ascii_digit);
            (named || numbered).then_some(brace + 1)
        }
    }
}

fn has_full_stop(text: &[u8], dotted: &[BString]) -> bool {
    let dots = text.iter().rev().take_while(|&&byte| byte == b'.').count();
    // A keyword is in force only where its notation is imported. Where `*.` is one, Coq rejects these.
    let ends_in_wildcard =
        || [" in *.", " with *.", "|- *.", "|-*.", "intros *.", "=> *."].iter().any(|it| text.ends_with_str(it));
    matches!(dots, 1 | 3) && (!dotted.iter().any(|keyword| text.ends_with(keyword)) || ends_in_wildcard())
}

fn learn_keywords(sentence: &[u8], dotted: &mut Vec<BString>) {
    if !sentence.contains(&b'"') {
        return;
    }
    let mut declares = false;
    for word in words(sentence) {
        if declares && word.kind == WordKind::String {
            let keywords = notation_symbols(word.text).map(|(symbol, _)| symbol);
            dotted.extend(keywords.filter(|it| it.ends_with(b".") && it.iter().any(|&b| b != b'.')).map(BString::from));
        }
        declares = matches!(word.text, b"Notation" | b"Infix" | b"where");
    }
}

/// The parts of a notation's quoted string, each with whether it was in single quotes.
pub(super) fn notation_symbols(quoted: &[u8]) -> impl Iterator<Item = (&[u8], bool)> {
    quoted.trim_with(|c| c == '"').fields().map(|symbol| match symbol {
        [b'\'', inner @ .., b'\''] if !inner.is_empty() => (inner, true),
        _ => (symbol, false),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn texts(file: &str) -> Vec<String> {
        split(file.as_bytes(), &mut Vec::new()).sentences.iter().map(|it| it.text.to_string()).collect()
    }

    #[test]
    fn bullets_braces_and_selectors_are_sentences() {
        let expected = ["Proof.", "--", "{", "auto...", "}", "2: {", "exact {| a := 1 |}.", "}", "[g]:{", "*", "x."];
        assert_eq!(texts("Proof. --{auto... } 2: { exact {| a := 1 |}. } [g]:{*x."), expected);
    }

    #[test]
    fn full_stops_in_comments_strings_and_keywords_end_nothing() {
        let file = "(* \" *) a. \" (* b. *) *) Infix \".:.\" := f. Check a .:. M.b (* . *) \"c. \"\"\" .. d.";
        assert_eq!(texts(file), ["Infix \".:.\" := f.", "Check a .:. M.b \"c. \"\"\" .. d."]);
    }

    #[test]
    fn a_quotation_is_kept_as_it_is() {
        let program = "Elpi Accumulate lp:{{\n % a. \" (*\n p {{ 1 }}. }}.";
        assert_eq!(texts(&format!("{program} 1:{{{{ Fail }} x.")), [program, "1:{", "{", "Fail }", "x."]);
    }

    #[test]
    fn an_unclosed_comment_or_sentence_is_reported() {
        assert_eq!(split(b"Check a. (* b", &mut Vec::new()).unfinished, Some(9));
        assert_eq!(split(b"Check a. Check", &mut Vec::new()).unfinished, Some(9));
        assert_eq!(split(b"Check a. (* b *)", &mut Vec::new()).unfinished, None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_word_is_found_again_in_the_file(file in r#"([a-c.é]{1,3}|[ \t\r\n]|\(\*|\*\)|"|[-{}:1]|:\{\{|\}\}){0,40}"#) {
            for sentence in split(file.as_bytes(), &mut Vec::new()).sentences {
                for word in words(&sentence.text) {
                    prop_assert_eq!(&file.as_bytes()[sentence.locate(file.as_bytes(), word.span)], word.text);
                }
            }
        }
    }
}
