//! The subterms of a definition, each with what surrounds it.

use std::rc::Rc;

use bstr::ByteSlice;

use crate::syntax::{Body, Form, NodeId, Span, level};

#[derive(Clone, Debug)]
pub(super) struct Site<'a> {
    pub node: NodeId,
    pub parent: Option<NodeId>,
    /// The highest level that its place allows.
    pub limit: u16,
    /// It is the function of an application.
    pub applied: bool,
    pub scope: Scope<'a>,
}

/// The names that are bound around a subterm.
#[derive(Clone, Debug, Default)]
pub(super) struct Scope<'a>(Option<Rc<Frame<'a>>>);

#[derive(Debug)]
struct Frame<'a> {
    names: Vec<&'a str>,
    is_pattern: bool,
    outer: Scope<'a>,
}

impl<'a> Scope<'a> {
    /// In a pattern, a constructor's name binds nothing.
    pub fn binds(&self, name: &str, is_constructor: bool) -> bool {
        self.frames().any(|frame| !(frame.is_pattern && is_constructor) && frame.names.contains(&name))
    }

    /// Innermost first, with the constructors in patterns.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.frames().flat_map(|frame| frame.names.iter().rev().copied())
    }

    fn frames(&self) -> impl Iterator<Item = &Frame<'a>> {
        std::iter::successors(self.0.as_deref(), |frame| frame.outer.0.as_deref())
    }

    fn with(&self, text: &'a [u8], spans: &[Span], is_pattern: bool) -> Self {
        if spans.is_empty() {
            return self.clone();
        }
        let names = spans.iter().map(|span| name_at(text, span)).collect();
        Self(Some(Rc::new(Frame { names, is_pattern, outer: self.clone() })))
    }
}

/// Outer subterms come before inner ones.
pub(super) fn sites<'a>(text: &'a [u8], body: &Body) -> Vec<Site<'a>> {
    let scope = Scope::default().with(text, &body.binds, false).with(text, &body.patterns, true);
    let root = |&node| Site { node, parent: None, limit: level::ANY, applied: false, scope: scope.clone() };
    let mut pending: Vec<Site> = body.roots.iter().rev().map(root).collect();
    let mut sites = Vec::new();
    while let Some(site) = pending.pop() {
        let node = &body.tree[site.node];
        let inner = site.scope.with(text, &node.binds, matches!(node.form, Form::If { .. }));
        for (index, (child, limit)) in body.tree.children(site.node).into_iter().enumerate().rev() {
            let (applied, patterns) = match &node.form {
                Form::Application(_) => (index == 0, None),
                Form::Parentheses(_) | Form::Scoped(_) => (site.applied, None),
                Form::Match { branches, .. } => (false, branches.iter().find(|branch| branch.body == child)),
                _ => (false, None),
            };
            let scope = inner.with(text, patterns.map_or(&[], |branch| &branch.names), true);
            pending.push(Site { node: child, parent: Some(site.node), limit, applied, scope });
        }
        sites.push(site);
    }
    sites
}

pub(super) fn name_at<'a>(text: &'a [u8], span: &Span) -> &'a str {
    text[span.clone()].to_str().unwrap_or_default().trim_start_matches(['@', ' '])
}
