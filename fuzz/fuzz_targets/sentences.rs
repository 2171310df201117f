//! Any bytes split into items, whose names and words are found again in the file.

#![no_main]

use rocq_mutants_fuzz::syntax::{Document, Source, confine, words};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let document = Document::parse(Source::new(bytes).into(), Vec::new());
    let file = document.source.bytes();
    for item in 0..document.items.len() {
        document.name(item);
        document.source.position(document.name_span(item).end);
    }
    for comment in &document.comments {
        document.source.directive(comment);
    }
    for sentence in &document.sentences {
        confine(&sentence.text);
        for word in words(&sentence.text).take(20) {
            assert_eq!(&file[sentence.locate(file, word.span)], word.text);
        }
    }
});
