//! The notations in force, read from what `Print Grammar constr` prints.

use bstr::{BString, ByteSlice};
use rustc_hash::{FxHashMap, FxHashSet};

use super::term::level::{ANY, ARGUMENT, ATOM};
use super::{Word, WordKind, words};

/// Tokens of the constructs that the parser knows by heart, and of commands.
const BUILT_IN: &str = "( ) [ ] { } {| |} `{ `( `[ @ @{ % %_ .( : := :> :: ::> ; , | => ' ! ? & . _ #[ \
    as at cofix else end fix for forall fun if in let match return then where with";

#[derive(Debug, Default)]
pub struct Grammar {
    pub(super) keywords: FxHashSet<BString>,
    pub(super) longest_keyword: usize,
    /// By first token.
    pub(super) prefix: FxHashMap<BString, Vec<Rule>>,
    /// By first token. These rules leave out the operand before it.
    pub(super) infix: FxHashMap<BString, Vec<Rule>>,
}

#[derive(Debug)]
pub(super) struct Rule {
    pub level: u16,
    /// The highest level of the operand before an infix rule.
    pub left_level: u16,
    pub symbols: Vec<Symbol>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Symbol {
    Token(BString),
    Term(u16),
    Pattern(u16),
    Name,
    Binders,
    List {
        item: Box<Symbol>,
        separator: Vec<Symbol>,
    },
    /// A custom entry or a tactic: text that we step over.
    Foreign,
}

impl Grammar {
    pub fn read(printed: &str) -> Self {
        let mut grammar = Self::default();
        grammar.keywords.extend(BUILT_IN.split_whitespace().map(BString::from));
        // These would unbalance the brackets and the quotes.
        let printed = printed.replace("'|}'", "\"|}\"").replace("\"\\\"\"", "quote");
        let levels = levels(&printed);
        for (index, level) in levels.iter().enumerate() {
            let lower = levels[index..].iter().map(|it| it.number).find(|&number| number < level.number);
            for rule in &level.rules {
                grammar.add(level, lower.unwrap_or(ATOM), rule);
            }
        }
        grammar.longest_keyword = grammar.keywords.iter().map(|keyword| keyword.len()).max().unwrap_or(0);
        grammar
    }

    pub fn has_keyword(&self, sign: &str) -> bool {
        self.keywords.contains(sign.as_bytes().as_bstr())
    }

    /// For `a sign b`: its level, and the highest levels of `a` and `b`.
    pub fn binary_levels(&self, sign: &str) -> Option<[u16; 3]> {
        self.infix.get(sign.as_bytes().as_bstr())?.iter().find_map(|rule| match rule.symbols[..] {
            [_, Symbol::Term(right)] => Some([rule.level, rule.left_level, right]),
            _ => None,
        })
    }

    fn add(&mut self, level: &Level, next: u16, rule: &[Word]) {
        let parts: Vec<&[Word]> = rule.split(|word| word.is(";") && word.depth == rule[0].depth).collect();
        let mut symbols = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let own = if index + 1 < parts.len() {
                ANY
            } else if level.is_left {
                next
            } else {
                level.number
            };
            symbols.push(self.symbol(part, own, next));
        }
        let is_infix = parts[0].first().is_some_and(|word| word.is("SELF"));
        let symbols = symbols.split_off(usize::from(is_infix));
        if let Some(Symbol::Token(first)) = symbols.first() {
            let table = if is_infix { &mut self.infix } else { &mut self.prefix };
            let left_level = if level.is_left { level.number } else { next };
            table.entry(first.clone()).or_default().push(Rule { level: level.number, left_level, symbols });
        }
    }

    fn symbol(&mut self, part: &[Word], own: u16, next: u16) -> Symbol {
        let level = |word: &Word| unquote(word).to_str().ok().and_then(|text| text.parse().ok()).unwrap_or(ANY);
        match part {
            [open, inner @ .., _] if open.is("(") => self.symbol(inner, own, next),
            [token] if token.kind == WordKind::String => {
                self.keywords.insert(unquote(token));
                Symbol::Token(unquote(token))
            }
            [class, token] if class.is("IDENT") || class.is("NUMBER") => Symbol::Token(unquote(token)),
            [list, rest @ ..] if list.text.starts_with(b"LIST") => {
                let mut halves = rest.splitn(2, |word| word.is("SEP"));
                let item = Box::new(self.symbol(halves.next().unwrap_or_default(), ANY, next));
                let tokens = halves.next().unwrap_or_default().iter().filter(|word| word.kind == WordKind::String);
                let separator = tokens.map(|token| self.symbol(std::slice::from_ref(token), own, next)).collect();
                Symbol::List { item, separator }
            }
            [entry, _, number] if entry.is("term") => Symbol::Term(level(number)),
            [entry, _, number] if entry.is("pattern") => Symbol::Pattern(level(number)),
            [entry] => match entry.as_str() {
                "SELF" => Symbol::Term(own),
                "NEXT" => Symbol::Term(next),
                "term" | "lconstr" | "binder_constr" => Symbol::Term(ANY),
                "constr" => Symbol::Term(ARGUMENT),
                "pattern" => Symbol::Pattern(ANY),
                "name" | "ident" | "identref" | "global" | "reference" | "IDENT" | "bigint" => Symbol::Name,
                name if name.contains("binder") => Symbol::Binders,
                _ => Symbol::Foreign,
            },
            _ => Symbol::Foreign,
        }
    }
}

struct Level<'a> {
    number: u16,
    is_left: bool,
    rules: Vec<Vec<Word<'a>>>,
}

/// An entry reads `[ "60" RIGHTA [ rule | rule ] | "50" LEFTA [ ... ] ]`. Those without
/// numbered levels hold binders, whose bodies reach as far as they can.
fn levels(printed: &str) -> Vec<Level<'_>> {
    let mut levels: Vec<Level> = Vec::new();
    let (mut number, mut wanted, mut entry) = (ANY, false, &b""[..]);
    for word in words(printed.as_bytes()) {
        match (word.depth, word.text) {
            (0, b"is") => (number, wanted) = (ANY, matches!(entry, b"term" | b"binder_constr")),
            (0, text) => entry = text,
            _ if !wanted => {}
            (1, b"LEFTA" | b"RIGHTA" | b"NONA") => {
                levels.push(Level { number, is_left: word.is("LEFTA"), rules: Vec::new() });
            }
            (1, [b'"', digits @ .., b'"']) => number = digits.to_str_lossy().parse().unwrap_or(ANY),
            (1, b"[") | (2, b"|") => levels.last_mut().into_iter().for_each(|level| level.rules.push(Vec::new())),
            (1, _) => {}
            _ => levels
                .last_mut()
                .and_then(|level| level.rules.last_mut())
                .into_iter()
                .for_each(|it| it.push(word.clone())),
        }
    }
    levels.iter_mut().for_each(|level| level.rules.retain(|rule| !rule.is_empty()));
    levels
}

/// Tokens are printed as OCaml strings, but with their non-ASCII bytes left alone.
fn unquote(token: &Word) -> BString {
    token.text.trim_with(|c| c == '"').replace("\\\\", "\\").into()
}
