//! The tree of a term, with spans in its sentence's text.

use super::Span;

pub type NodeId = usize;

/// Coq's precedence levels. A lower one binds more tightly.
pub mod level {
    pub const ATOM: u16 = 0;
    pub const ARGUMENT: u16 = 9;
    pub const APPLICATION: u16 = 10;
    pub const ANY: u16 = 200;
}

#[derive(Debug, Default)]
pub struct Tree {
    pub(super) nodes: Vec<Node>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    /// It needs parentheses where Coq asks for a lower level.
    pub level: u16,
    pub form: Form,
    /// Names that are bound somewhere among its subterms. A pattern's constructors are among them.
    pub binds: Vec<Span>,
}

#[derive(Clone, Debug)]
pub enum Form {
    Name,
    Number,
    Parentheses(NodeId),
    /// `term%key`
    Scoped(NodeId),
    /// The function, then its arguments.
    Application(Vec<NodeId>),
    Notation {
        tokens: Vec<Span>,
        /// Each with the highest level that its place allows.
        operands: Vec<(NodeId, u16)>,
    },
    /// In `if x is pattern`, the names of the pattern are the node's `binds`.
    If {
        condition: NodeId,
        then: NodeId,
        otherwise: NodeId,
    },
    Match {
        subjects: Vec<NodeId>,
        branches: Vec<Branch>,
    },
    /// Anything else, with those of its subterms that are neither types nor patterns.
    Other(Vec<NodeId>),
}

#[derive(Clone, Debug)]
pub struct Branch {
    /// The names in its patterns.
    pub names: Vec<Span>,
    pub body: NodeId,
}

impl Tree {
    /// The subterms of a node, each with the highest level that its place allows.
    pub fn children(&self, node: NodeId) -> Vec<(NodeId, u16)> {
        let at = |level: u16, nodes: &[NodeId]| nodes.iter().map(|&node| (node, level)).collect();
        match &self[node].form {
            Form::Name | Form::Number => Vec::new(),
            Form::Parentheses(inner) => at(level::ANY, &[*inner]),
            Form::Scoped(inner) => at(1, &[*inner]),
            Form::Application(parts) => at(level::ARGUMENT, parts),
            Form::Notation { operands, .. } => operands.clone(),
            Form::If { condition, then, otherwise } => at(level::ANY, &[*condition, *then, *otherwise]),
            Form::Match { subjects, branches } => {
                let bodies = branches.iter().map(|branch| (branch.body, level::ANY));
                subjects.iter().map(|&subject| (subject, 100)).chain(bodies).collect()
            }
            Form::Other(parts) => parts.iter().map(|&part| (part, self[part].level.max(level::ARGUMENT))).collect(),
        }
    }
}

impl std::ops::Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }
}
