//! One subterm, as the rules see it.

use super::Choice;
use super::survey::Survey;
use crate::mutate::place::{Place, fit, splice, text};
use crate::mutate::printed::Type;
use crate::mutate::site::name_at;
use crate::mutate::{Edit, Operator};
use crate::syntax::{self, Form, NodeId, Span};

#[derive(Clone, Copy)]
pub(super) struct Subterm<'a> {
    pub place: Place<'a>,
    pub survey: &'a Survey<'a>,
}

impl<'a> std::ops::Deref for Subterm<'a> {
    type Target = Place<'a>;

    fn deref(&self) -> &Place<'a> {
        &self.place
    }
}

impl<'a> Subterm<'a> {
    pub fn node(&self) -> NodeId {
        self.site.node
    }

    pub fn form(&self) -> &'a Form {
        &self.tree[self.node()].form
    }

    pub fn sign(&self) -> &'a str {
        self.survey.sign(self.node())
    }

    /// The name of the constant at its head, as Coq prints it. Nothing if that is a variable.
    pub fn head(&self) -> &'a str {
        let head = self.survey.meanings.get(&self.node()).map_or("", |meaning| &meaning.head);
        if self.site.scope.binds(head, true) { "" } else { head }
    }

    pub fn label(&self) -> &'a str {
        syntax::label(self.head())
    }

    pub fn own_type(&self) -> Option<&'a Type> {
        self.survey.type_of(self.node()).filter(|_| self.survey.bare(self.node()) == self.node())
    }

    /// Where it is, or applies, a name.
    pub fn function(&self) -> Option<Span> {
        let node = match self.form() {
            Form::Application(parts) => &self.tree[parts[0]],
            _ => &self.tree[self.node()],
        };
        let is_explicit = self.text[node.span.start] == b'@';
        matches!(node.form, Form::Name).then(|| node.span.start + usize::from(is_explicit)..node.span.end)
    }

    /// The arguments of an application, or the operands of a notation.
    pub fn operands(&self) -> Vec<NodeId> {
        match self.form() {
            Form::Application(parts) => parts[1..].to_vec(),
            Form::Notation { operands, .. } => operands.iter().map(|&(operand, _)| operand).collect(),
            _ => Vec::new(),
        }
    }

    /// For `a sign b`.
    pub fn infix(&self) -> Option<(NodeId, Span, NodeId)> {
        match (self.form(), &self.operands()[..]) {
            (Form::Notation { tokens, .. }, &[left, right]) if tokens.len() == 1 => {
                (self.tree[left].span.start < tokens[0].start).then(|| (left, tokens[0].clone(), right))
            }
            _ => None,
        }
    }

    /// Negating the condition of an `if` only repeats the swap of its branches.
    pub fn is_condition(&self) -> bool {
        let mut node = self.node();
        while let Some(parent) = self.survey.surrounding(node) {
            match self.tree[parent].form {
                Form::If { condition, .. } => return self.survey.bare(condition) == node,
                _ if ["decide", "bool_decide", "negb", "not"].contains(&self.survey.label(parent)) => node = parent,
                _ => break,
            }
        }
        false
    }

    /// Puts another sign between its two operands, if there is such a notation.
    pub fn with_sign(&self, operator: Operator, sign: &str) -> Option<Edit> {
        let ((left, token, right), [level, left_limit, right_limit]) =
            (self.infix()?, self.survey.grammar.binary_levels(sign)?);
        let operand = |node: NodeId, limit: u16| {
            let (span, level) = (self.tree[node].span.clone(), self.tree[node].level);
            (level > limit).then(|| (span, self.copy(node, limit)))
        };
        let changes = [operand(left, left_limit), Some((token, text(sign))), operand(right, right_limit)];
        let edit = splice(operator, self.span(), changes.into_iter().flatten().collect());
        Some(self.replace(operator, fit(edit.pieces, level, self.site.limit)))
    }

    /// Replaces it with an operand, which may need the scope that its function gave it.
    pub fn keep_operand(&self, operator: Operator, operand: NodeId) -> Choice {
        let name = self.survey.type_of(operand).map_or("", |it| syntax::label(&it.text));
        let key = ["nat", "N", "Z", "positive", "Q", "R"].contains(&name).then(|| format!("%{name}"));
        let mut choice = vec![self.keep(operator, operand), self.keep_in_scope(operator, operand, key.as_deref())];
        choice.dedup();
        choice
    }

    /// Replaces one of its subterms, or itself, with a name or a literal.
    pub fn put(&self, operator: Operator, node: NodeId, atom: &str) -> Edit {
        Edit { operator, span: self.tree[node].span.clone(), pieces: text(atom) }
    }

    /// Changes the last part of the name that it is or applies.
    pub fn relabel(&self, operator: Operator, label: &str) -> Option<Edit> {
        let function = self.function()?;
        let old = syntax::label(name_at(self.text, &function));
        Some(self.change(operator, function.end - old.len()..function.end, text(label)))
    }
}
