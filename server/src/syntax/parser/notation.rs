//! Applies the grammar's rules. Of those that fit, the longest wins.

use bstr::ByteSlice;

use super::Parser;
use crate::syntax::grammar::{Rule, Symbol};
use crate::syntax::{Form, NodeId, Span, WordKind, level};

#[derive(Default)]
struct Parts {
    tokens: Vec<Span>,
    operands: Vec<(NodeId, u16)>,
    binds: Vec<Span>,
}

impl<'a> Parser<'a> {
    pub(super) fn prefix_notation(&mut self) -> Option<NodeId> {
        let start = self.at;
        let (rule, parts) = self.longest(self.grammar.prefix.get(self.peek().as_bstr())?, level::ANY)?;
        let form = match parts.operands[..] {
            [(inner, _)] if parts.tokens.len() == 2 && self.tokens[start].text == b"(" => Form::Parentheses(inner),
            _ => Form::Notation { tokens: parts.tokens, operands: parts.operands },
        };
        Some(self.binder_node(start, rule.level, form, parts.binds))
    }

    pub(super) fn infix_notation(&mut self, start: usize, left: NodeId, limit: u16) -> Option<NodeId> {
        let sign = self.peek();
        if matches!(sign, b"%" | b"%_" | b".(") {
            return None;
        }
        let (rule, mut parts) = self.longest(self.grammar.infix.get(sign.as_bstr())?, limit)?;
        parts.operands.insert(0, (left, rule.left_level));
        let form = match sign {
            b":" | b"<:" | b"<<:" if rule.level == 100 => Form::Other(vec![left]),
            _ => Form::Notation { tokens: parts.tokens, operands: parts.operands },
        };
        Some(self.binder_node(start, rule.level, form, parts.binds))
    }

    fn longest(&mut self, rules: &'a [Rule], limit: u16) -> Option<(&'a Rule, Parts)> {
        let start = self.at;
        let mut best: Option<(&Rule, Parts)> = None;
        let mut best_end = start;
        for rule in rules.iter().filter(|rule| rule.level <= limit) {
            let mut parts = Parts::default();
            if self.symbols(&rule.symbols, &mut parts).is_some() && self.at > best_end {
                (best, best_end) = (Some((rule, parts)), self.at);
            }
            self.at = start;
        }
        self.at = best_end;
        best
    }

    fn symbols(&mut self, symbols: &[Symbol], parts: &mut Parts) -> Option<()> {
        symbols.iter().enumerate().try_for_each(|(index, symbol)| self.symbol(symbol, symbols.get(index + 1), parts))
    }

    fn symbol(&mut self, symbol: &Symbol, following: Option<&Symbol>, parts: &mut Parts) -> Option<()> {
        let start = self.at;
        match symbol {
            Symbol::Token(text) => {
                self.expect(text)?;
                parts.tokens.push(self.span_from(start));
            }
            Symbol::Term(level) => parts.operands.push((self.term(*level)?, *level)),
            Symbol::Pattern(level) => {
                self.term(*level)?;
                parts.binds.extend(self.names_from(start));
            }
            Symbol::Name => {
                parts.binds.push(self.next().filter(|it| it.kind != WordKind::Symbol || it.text == b"_")?.span)
            }
            Symbol::Binders => {
                let has_premises = start
                    .checked_sub(1)
                    .is_some_and(|before| matches!(self.tokens[before].text.to_str(), Ok("forall" | "∀")));
                let binders = self.open_binders();
                parts.binds.extend(binders.names);
                parts.operands.extend(binders.types.into_iter().filter(|_| has_premises).map(|it| (it, level::ANY)));
            }
            Symbol::List { item, separator } => {
                self.symbol(item, separator.first().or(following), parts)?;
                let mut another = |parser: &mut Self| {
                    let before = parser.at;
                    parser.symbols(separator, parts)?;
                    parser.symbol(item, separator.first().or(following), parts).filter(|()| parser.at > before)
                };
                while self.attempt(&mut another).is_some() {}
            }
            Symbol::Foreign => match following {
                Some(Symbol::Token(stop)) => self.skip_until(&[stop]),
                _ => return None,
            },
        }
        Some(())
    }
}
