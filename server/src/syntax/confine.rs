//! Points the commands that write files at the working folder, which is inside the private copy.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::command::is_prefix;
use super::{Word, WordKind, words};

/// `sentence` holds no comments. A path loses its folders, and a folder becomes `.`.
pub fn confine(sentence: &[u8]) -> Cow<'_, [u8]> {
    if !sentence.contains(&b'"') {
        return sentence.into();
    }
    let all: Vec<Word> = words(sentence).collect();
    let mut confined = Cow::from(sentence);
    for (index, word) in all.iter().enumerate().rev().filter(|(_, word)| word.kind == WordKind::String) {
        let path = word.text.trim_with(|c| c == '"');
        let target: &[u8] = match target(&all[..index]) {
            Some(Written::Folder) => b".",
            Some(Written::File) => match path.rsplit_str("/").next() {
                Some(name) if name.iter().any(|&byte| byte != b'.') => name,
                _ => b"output",
            },
            None => continue,
        };
        confined.to_mut().splice(word.span.clone(), [b"\"", target, b"\""].concat());
    }
    confined
}

enum Written {
    File,
    Folder,
}

/// What a string stands for after the words `before`. A term can have these words too, as constructors.
fn target(before: &[Word]) -> Option<Written> {
    let keyword = before.iter().position(|word| !is_prefix(word) && !word.is("Fail") && !word.is("Succeed"));
    let Some(keyword) = keyword else {
        let is_control = |word: &Word| word.depth == 0 && (word.is("Redirect") || word.is("Profile"));
        return before.last().is_some_and(is_control).then_some(Written::File);
    };
    match before[keyword..].iter().map(Word::as_str).collect::<Vec<_>>()[..] {
        ["Cd"] | ["Set" | "Export", .., "Output", "Directory"] => Some(Written::Folder),
        ["Extraction"]
        | ["Set" | "Export", .., "Dump", "Arith"]
        | ["Set" | "Export", .., "Profile", "Filename"]
        | ["Print", "Universes", ..]
        | ["Print", "Sorted", "Universes", ..] => Some(Written::File),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_targets_of_writes_change() {
        for (sentence, expected) in [
            (r#"Extraction "../src/a.ml" f."#, r#"Extraction "a.ml" f."#),
            (r#"Redirect "/x/.." Extraction "/y/b" f."#, r#"Redirect "output" Extraction "b" f."#),
            (r#"Time Cd "/tmp"."#, r#"Time Cd "."."#),
            (r#"Set Extraction Output Directory "../o"."#, r#"Set Extraction Output Directory "."."#),
            (r#"Print Sorted Universes "/u.dot"."#, r#"Print Sorted Universes "u.dot"."#),
            (r#"Fail Profile "/p" #[local] Set Dump Arith "/d"."#, r#"Fail Profile "p" #[local] Set Dump Arith "d"."#),
            (r#"Definition moved := Redirect "../a"."#, r#"Definition moved := Redirect "../a"."#),
        ] {
            assert_eq!(confine(sentence.as_bytes()).as_bstr(), expected);
        }
    }
}
