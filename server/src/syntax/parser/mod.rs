//! A precedence parser for terms, driven by the grammar that Coq reports. It is more tolerant than
//! Coq's own, and Coq later confirms each span that we rely on.

mod construct;
mod definition;
mod notation;

use rustc_hash::FxHashMap;

use super::token::Token;
use super::{Form, Grammar, Node, NodeId, Span, Tree, WordKind, level};
pub use definition::{Body, parse_definition};

/// The deepest nesting of terms that is analysed.
const DEEPEST: usize = 400;

struct Parser<'a> {
    grammar: &'a Grammar,
    tokens: Vec<Token<'a>>,
    at: usize,
    /// The furthest token that was reached, which is where a failure is reported.
    furthest: usize,
    depth: usize,
    too_deep: bool,
    /// Keeps backtracking linear: the term and the token after it, by first token and level.
    parsed: FxHashMap<(usize, u16), Option<(NodeId, usize)>>,
    tree: Tree,
}

impl<'a> Parser<'a> {
    fn term(&mut self, limit: u16) -> Option<NodeId> {
        let start = self.at;
        let parsed = match self.parsed.get(&(start, limit)) {
            Some(parsed) => *parsed,
            None => {
                self.depth += 1;
                self.too_deep |= self.depth > DEEPEST;
                let node = if self.too_deep { None } else { self.fresh_term(limit) };
                self.depth -= 1;
                self.parsed.insert((start, limit), node.map(|node| (node, self.at)));
                node.map(|node| (node, self.at))
            }
        };
        self.at = parsed.map_or(start, |(_, end)| end);
        parsed.map(|(node, _)| node)
    }

    fn fresh_term(&mut self, limit: u16) -> Option<NodeId> {
        let start = self.at;
        let mut left = self.attempt(Self::construct).or_else(|| self.prefix_notation()).or_else(|| self.atom())?;
        for _ in 0..DEEPEST {
            let longer = self
                .infix_notation(start, left, limit)
                .or_else(|| self.attempt(|parser| parser.suffix(start, left)))
                .or_else(|| (limit >= level::APPLICATION).then(|| self.application(start, left)).flatten());
            match longer {
                Some(node) => left = node,
                None => return Some(left),
            }
        }
        self.too_deep = true;
        None
    }

    fn atom(&mut self) -> Option<NodeId> {
        self.attempt(|parser| {
            let start = parser.at;
            let marked = parser.eat("@") || parser.eat("?");
            let token = parser.next()?;
            let form = match token.kind {
                WordKind::Name if !marked => Form::Name,
                WordKind::Number => Form::Number,
                WordKind::Symbol if token.text == b"[" && marked => {
                    parser.skip_group(1).map(|()| Form::Other(Vec::new()))?
                }
                WordKind::Symbol if !matches!(token.text, b"_" | b"Prop" | b"Set" | b"Type" | b"SProp") => return None,
                _ => Form::Other(Vec::new()),
            };
            let is_explicit = marked && token.kind == WordKind::Name && parser.tokens[start].text == b"@";
            let form = if is_explicit { Form::Name } else { form };
            if parser.eat("@{") {
                parser.skip_group(1)?;
            }
            Some(parser.node(start, level::ATOM, form))
        })
    }

    /// A scope key or a projection.
    fn suffix(&mut self, start: usize, left: NodeId) -> Option<NodeId> {
        let form = if self.eat("%") || self.eat("%_") {
            self.name().map(|_| Form::Scoped(left))?
        } else {
            self.expect(".(")?;
            self.skip_group(1).map(|()| Form::Other(vec![left]))?
        };
        Some(self.node(start, 1, form))
    }

    fn application(&mut self, start: usize, function: NodeId) -> Option<NodeId> {
        let mut parts = vec![function];
        while let Some(argument) = self.attempt(Self::named_argument).or_else(|| self.argument()) {
            parts.push(argument);
        }
        (parts.len() > 1).then(|| self.node(start, level::APPLICATION, Form::Application(parts)))
    }

    fn argument(&mut self) -> Option<NodeId> {
        self.attempt(|parser| parser.term(level::ARGUMENT).filter(|&node| parser.tree[node].level <= level::ARGUMENT))
    }

    fn named_argument(&mut self) -> Option<NodeId> {
        let start = self.at;
        self.expect("(")?;
        self.next()?;
        self.expect(":=")?;
        let value = self.term(level::ANY)?;
        self.expect(")")?;
        Some(self.node(start, level::ATOM, Form::Other(vec![value])))
    }

    /// Runs `parse`, and goes back to where it started if it fails.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let parsed = parse(self);
        if parsed.is_none() {
            self.at = start;
        }
        parsed
    }

    /// Adds the node that runs from the token `start` to the last one read.
    fn node(&mut self, start: usize, level: u16, form: Form) -> NodeId {
        self.binder_node(start, level, form, Vec::new())
    }

    fn binder_node(&mut self, start: usize, level: u16, form: Form, binds: Vec<Span>) -> NodeId {
        self.tree.nodes.push(Node { span: self.span_from(start), level, form, binds });
        self.tree.nodes.len() - 1
    }

    fn span_from(&self, start: usize) -> Span {
        self.tokens[start].span.start..self.tokens[self.at - 1].span.end
    }

    fn names_from(&self, start: usize) -> Vec<Span> {
        let names = self.tokens[start..self.at].iter().filter(|token| token.kind == WordKind::Name);
        names.map(|token| token.span.clone()).collect()
    }

    fn peek(&self) -> &'a [u8] {
        self.tokens.get(self.at).map_or(b"", |token| token.text)
    }

    fn next(&mut self) -> Option<Token<'a>> {
        let token = self.tokens.get(self.at)?.clone();
        self.at += 1;
        self.furthest = self.furthest.max(self.at);
        Some(token)
    }

    fn eat(&mut self, text: impl AsRef<[u8]>) -> bool {
        self.peek() == text.as_ref() && self.next().is_some()
    }

    fn expect(&mut self, text: impl AsRef<[u8]>) -> Option<()> {
        self.eat(text).then_some(())
    }

    fn name(&mut self) -> Option<Span> {
        let is_name = |token: &Token| token.kind == WordKind::Name || token.text == b"_";
        self.attempt(|parser| parser.next().filter(is_name).map(|token| token.span))
    }

    /// Steps over tokens until `open` brackets are closed.
    fn skip_group(&mut self, mut open: isize) -> Option<()> {
        while open > 0 {
            open += nesting(self.next()?.text);
        }
        Some(())
    }

    /// Steps over tokens and bracketed groups, up to one of `stops`, a closing bracket or the end.
    fn skip_until(&mut self, stops: &[impl AsRef<[u8]>]) {
        while !stops.iter().any(|stop| stop.as_ref() == self.peek()) && nesting(self.peek()) >= 0 {
            let Some(token) = self.next() else { return };
            self.skip_group(nesting(token.text));
        }
    }
}

/// How many brackets a token opens, or closes if negative.
fn nesting(token: &[u8]) -> isize {
    match token {
        b"match" => 1,
        b"end" => -1,
        [b'"', ..] => 0,
        _ => token.iter().map(|byte| isize::from(b"([{".contains(byte)) - isize::from(b")]}".contains(byte))).sum(),
    }
}
