//! The constructs that are built into Coq: binders, `let`, `if`, `match`, `fix` and records.

use super::Parser;
use crate::syntax::level::{ANY, ATOM};
use crate::syntax::{Branch, Form, NodeId, Span};

#[derive(Default)]
pub(super) struct Binders {
    pub names: Vec<Span>,
    pub types: Vec<NodeId>,
}

impl Parser<'_> {
    pub(super) fn construct(&mut self) -> Option<NodeId> {
        let start = self.at;
        let mut binds = Vec::new();
        let (level, form) = match self.next()?.text {
            b"if" => (ANY, self.conditional(&mut binds)?),
            b"match" => (ATOM, self.cases()?),
            b"let" => (ANY, Form::Other(self.local_definition(&mut binds)?)),
            b"fix" | b"cofix" => (ANY, Form::Other(self.recursion(&mut binds)?)),
            b"{|" => (ATOM, Form::Other(self.fields("|}", &mut binds)?)),
            b"ltac" | b"ltac2" if self.eat(":") && self.eat("(") => {
                (ATOM, self.skip_group(1).map(|()| Form::Other(Vec::new()))?)
            }
            _ => return None,
        };
        Some(self.binder_node(start, level, form, binds))
    }

    /// Names and bracketed groups.
    pub(super) fn binders(&mut self) -> Binders {
        let mut binders = Binders::default();
        while self.attempt(|parser| parser.binder(&mut binders)).is_some() {}
        binders
    }

    /// Binders that may end in a type without brackets, as after `forall`.
    pub(super) fn open_binders(&mut self) -> Binders {
        let mut binders = self.binders();
        binders.types.extend(self.annotation());
        binders
    }

    pub(super) fn annotation(&mut self) -> Option<NodeId> {
        self.attempt(|parser| parser.expect(":").and_then(|()| parser.term(ANY)))
    }

    /// `name binders : type := value`, for each field, up to and with `close`.
    pub(super) fn fields(&mut self, close: &str, binds: &mut Vec<Span>) -> Option<Vec<NodeId>> {
        let mut values = Vec::new();
        while !self.eat(close) {
            self.name()?;
            values.push(self.valued(binds)?);
            self.eat(";");
        }
        Some(values)
    }

    /// `binders : type := value`
    pub(super) fn valued(&mut self, binds: &mut Vec<Span>) -> Option<NodeId> {
        binds.extend(self.open_binders().names);
        self.expect(":=")?;
        self.term(ANY)
    }

    fn binder(&mut self, binders: &mut Binders) -> Option<()> {
        let start = self.at;
        if self.eat("of") || self.eat("&") {
            binders.types.push(self.term(99)?);
        } else if let Some(name) = self.name() {
            binders.names.push(name);
        } else if self.eat("'") {
            self.term(ATOM)?;
            binders.names.extend(self.names_from(start));
        } else {
            let opener =
                self.next().filter(|it| matches!(it.text, b"(" | b"{" | b"[" | b"`(" | b"`{" | b"`[" | b"@{"))?;
            let names: Vec<Span> = std::iter::from_fn(|| self.name()).collect();
            let is_annotation = matches!(self.tokens[start + 1].text, b"struct" | b"measure" | b"wf");
            if !is_annotation && (self.peek() == b":" || !opener.text.starts_with(b"`")) {
                binders.names.extend(names);
            }
            binders.types.extend(self.annotation());
            self.skip_group(1)?;
        }
        Some(())
    }

    fn conditional(&mut self, binds: &mut Vec<Span>) -> Option<Form> {
        let condition = self.term(ANY)?;
        let pattern = self.at;
        self.skip_until(&["then", "return", "in", "as"]);
        binds.extend(self.names_from(pattern));
        self.skip_until(&["then"]);
        self.expect("then")?;
        let then = self.term(ANY)?;
        self.expect("else")?;
        Some(Form::If { condition, then, otherwise: self.term(ANY)? })
    }

    fn cases(&mut self) -> Option<Form> {
        let mut subjects = Vec::new();
        while subjects.is_empty() || self.eat(",") {
            subjects.push(self.term(100)?);
            self.skip_until(&[",", "return", "with"]);
        }
        self.skip_until(&["with"]);
        self.expect("with")?;
        let mut branches = Vec::new();
        while !self.eat("end") {
            let pattern = self.at;
            self.skip_until(&["=>"]);
            let names = self.names_from(pattern);
            self.expect("=>")?;
            branches.push(Branch { names, body: self.term(ANY)? });
            if !matches!(self.peek(), b"|" | b"end") {
                return None;
            }
        }
        Some(Form::Match { subjects, branches })
    }

    fn local_definition(&mut self, binds: &mut Vec<Span>) -> Option<Vec<NodeId>> {
        let mut parts = if self.eat("fix") || self.eat("cofix") {
            self.recursion(binds)?
        } else if let Some(value) = self.attempt(|parser| {
            parser.name().and_then(|name| {
                binds.push(name);
                parser.valued(binds)
            })
        }) {
            vec![value]
        } else {
            let pattern = self.at;
            self.skip_until(&[":="]);
            binds.extend(self.names_from(pattern));
            self.expect(":=")?;
            vec![self.term(ANY)?]
        };
        self.skip_until(&["in"]);
        self.expect("in")?;
        parts.push(self.term(ANY)?);
        Some(parts)
    }

    fn recursion(&mut self, binds: &mut Vec<Span>) -> Option<Vec<NodeId>> {
        let mut bodies = vec![self.valued(binds)?];
        while let Some(body) = self.attempt(|parser| parser.expect("with").and_then(|()| parser.valued(binds))) {
            bodies.push(body);
        }
        if self.eat("for") {
            self.name()?;
        }
        Some(bodies)
    }
}
