//! Finds the terms of a defining command: its bodies, constructors and fields.

use bstr::ByteSlice;

use super::{DEEPEST, Parser};
use crate::syntax::level::ANY;
use crate::syntax::token::tokens;
use crate::syntax::{Command, Grammar, Kind, NodeId, Span, Tree};

/// What operators apply to. A definition's own type is a statement about it, and is left out.
#[derive(Debug, Default)]
pub struct Body {
    pub tree: Tree,
    pub roots: Vec<NodeId>,
    /// Its parameters, and the names that it defines.
    pub binds: Vec<Span>,
    /// An `Eval ... in` before a body.
    pub reduction: Option<Span>,
    /// The names in the patterns of `Equations` clauses.
    pub patterns: Vec<Span>,
    /// The constructors of each inductive type.
    pub constructors: Vec<Vec<Span>>,
}

/// The error says where the parser gave up.
pub fn parse_definition(text: &[u8], command: &Command, grammar: &Grammar) -> Result<Body, String> {
    let without_full_stop = text.trim_suffix(b".");
    let mut parser = Parser {
        grammar,
        tokens: tokens(without_full_stop, command.keyword_end, grammar),
        at: 0,
        furthest: 0,
        depth: 0,
        too_deep: false,
        parsed: Default::default(),
        tree: Tree::default(),
    };
    let mut body = Body::default();
    let parsed =
        if command.keyword == "Equations" { parser.equations(&mut body) } else { parser.blocks(command, &mut body) };
    if parser.too_deep {
        return Err(format!("its terms nest more than {DEEPEST} deep"));
    }
    if parsed.is_none() || parser.at < parser.tokens.len() {
        let token = parser.tokens.get(parser.furthest).or(parser.tokens.last());
        let place: String = text[token.map_or(0, |token| token.span.start)..].chars().take(30).collect();
        return Err(format!("its syntax is not understood at `{place}`"));
    }
    Ok(Body { tree: parser.tree, ..body })
}

impl Parser<'_> {
    fn blocks(&mut self, command: &Command, body: &mut Body) -> Option<()> {
        loop {
            self.header(body)?;
            match command.kind {
                Kind::Type => self.constructors(body)?,
                _ => self.value(command, body)?,
            }
            if self.peek() == b"where" {
                self.skip_until(&["with"]);
            }
            if !self.eat("with") {
                return Some(());
            }
        }
    }

    /// Up to and with the `:=`.
    fn header(&mut self, body: &mut Body) -> Option<()> {
        self.eat("?");
        self.eat(">");
        body.binds.extend(self.open_binders().names);
        self.skip_until(&[":="]);
        self.expect(":=")
    }

    fn value(&mut self, command: &Command, body: &mut Body) -> Option<()> {
        let start = self.at;
        if self.eat("Eval") {
            self.skip_until(&["in"]);
            self.expect("in")?;
            body.reduction = Some(self.span_from(start));
        }
        let fields = |parser: &mut Self| parser.expect("{").and_then(|()| parser.fields("}", &mut body.binds));
        match (command.keyword == "Instance").then(|| self.attempt(fields)).flatten() {
            Some(values) => body.roots.extend(values),
            None => body.roots.push(self.term(ANY)?),
        }
        Some(())
    }

    fn constructors(&mut self, body: &mut Body) -> Option<()> {
        let record = |parser: &mut Self| {
            parser.name();
            parser.expect("{")?;
            let mut fields = Body::default();
            while !parser.eat("}") {
                parser.member(&mut fields)?;
                parser.skip_until(&[";"]);
                parser.eat(";");
            }
            if parser.eat("as") {
                parser.name()?;
            }
            matches!(parser.peek(), b"" | b"with" | b"where").then_some(fields)
        };
        if let Some(fields) = self.attempt(record) {
            body.roots.extend(fields.roots);
            body.binds.extend(fields.binds);
            return Some(());
        }
        let mut constructors = Vec::new();
        self.eat("|");
        while !matches!(self.peek(), b"" | b"with" | b"where") {
            let start = self.at;
            self.member(body)?;
            constructors.push(self.span_from(start));
            if !self.eat("|") {
                break;
            }
        }
        body.constructors.push(constructors);
        Some(())
    }

    /// A constructor or a field. The types of its binders are premises, so they are mutated.
    fn member(&mut self, body: &mut Body) -> Option<()> {
        if self.eat("#[") {
            self.skip_group(1)?;
        }
        body.binds.push(self.name()?);
        let binders = self.binders();
        body.binds.extend(binders.names);
        body.roots.extend(binders.types);
        if [":", ":>", "::", "::>"].iter().any(|sign| self.eat(sign)) {
            self.eat(">");
            body.roots.push(self.term(ANY)?);
        }
        if self.eat(":=") {
            body.roots.push(self.term(ANY)?);
        }
        Some(())
    }

    /// The right-hand sides of the clauses, wherever `with` and `where` nest them.
    fn equations(&mut self, body: &mut Body) -> Option<()> {
        self.header(body)?;
        let mut clause = self.at;
        let mut has_header = false;
        while let Some(token) = self.next() {
            match token.text {
                b"where" | b"with" => has_header = true,
                b":=" | b"=>" if std::mem::take(&mut has_header) => {}
                b":=" | b"=>" => {
                    body.patterns.extend(self.names_from(clause));
                    body.roots.extend(self.term(ANY));
                    clause = self.at;
                }
                b"(" => self.skip_group(1)?,
                _ => {}
            }
        }
        Some(())
    }
}
