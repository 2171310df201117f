//! An input is definitions, then optionally a NUL and a grammar. Each subterm lies inside its parent.

#![no_main]

use bstr::ByteSlice;
use rocq_mutants_fuzz::syntax::{Document, Grammar, Source, parse_definition};

const GRAMMAR: &str = r#"Entry term is
[ "200" RIGHTA [ "forall"; open_binders; ","; term LEVEL "200" | "fun"; open_binders; "=>"; term LEVEL "200" ]
| "100" RIGHTA [ SELF; ":"; term LEVEL "200" ]
| "99" RIGHTA [ SELF; "->"; term LEVEL "200" ]
| "70" RIGHTA [ SELF; "<"; NEXT; "<"; NEXT | SELF; "<"; NEXT | SELF; "="; NEXT ]
| "60" RIGHTA [ SELF; "::"; SELF | SELF; "++"; SELF ]
| "50" LEFTA [ SELF; "+"; NEXT | SELF; "||"; NEXT ]
| "0" LEFTA [ "["; LIST1 (term LEVEL "200") SEP ";"; "]" | "("; term LEVEL "200"; ")" | "<{"; custom; "}>" ] ]"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (text, grammar) = bytes.split_once_str("\0").unwrap_or((bytes, GRAMMAR.as_bytes()));
    let grammar = Grammar::read(&grammar.to_str_lossy());
    let document = Document::parse(Source::new(text).into(), Vec::new());
    for (index, item) in document.items.iter().enumerate().filter(|(_, item)| item.is_mutable()) {
        let Ok(body) = parse_definition(&document.statement(index).text, &item.command, &grammar) else { continue };
        let mut pending = body.roots.clone();
        while let Some(node) = pending.pop() {
            for (child, _) in body.tree.children(node) {
                let (outer, inner) = (&body.tree[node].span, &body.tree[child].span);
                assert!(outer.start <= inner.start && inner.start < inner.end && inner.end <= outer.end);
                pending.push(child);
            }
        }
    }
});
