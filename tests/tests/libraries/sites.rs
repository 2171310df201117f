//! Where the fifteen operators apply in a SerAPI tree, going by spelling and by the manual's rules alone.

use std::collections::BTreeSet;

use lexpr::Value;
use rocq_mutants::syntax::Span;

use crate::tree::{Located, constructor, items};

#[derive(Debug)]
pub struct Site {
    pub operator: &'static str,
    /// For GIC, the name of the first constructor.
    pub span: Span,
    /// What the span becomes, in one spelling.
    result: String,
}

struct Search<'a> {
    source: &'a str,
    sites: Vec<Site>,
}

/// Without those that give the original, or what another site gives.
pub fn of(command: &Value, source: &str) -> Vec<Site> {
    let mut search = Search { source, sites: Vec::new() };
    match constructor(command) {
        "VernacDefinition" if constructor(&command[3]) == "DefineBody" => search.within(&command[3][3]),
        "VernacFixpoint" | "VernacCoFixpoint" => items(&command[2]).for_each(|it| search.within(&it["body_def"])),
        "VernacInductive" => items(&command[2]).for_each(|it| search.members(&it[0][3])),
        "VernacInstance" => search.within(&command[4]),
        _ => {}
    }
    let mut sites = std::mem::take(&mut search.sites);
    sites.sort_by_key(|site| site.operator != "GME");
    let mut seen = BTreeSet::new();
    sites.retain(|site| {
        site.result != search.text(&site.span) && seen.insert((site.span.start, site.span.end, site.result.clone()))
    });
    sites
}

impl Search<'_> {
    fn members(&mut self, members: &Value) {
        if constructor(members) == "Constructors" && items(&members[1]).count() > 1 {
            self.add("GIC", &Located::of(&members[1][0][1][0]).expect("a name").span, "reversed");
        }
        self.within(members);
    }

    /// Leaves out the types of a function's binders, of a `let` and of a cast, and `return` clauses.
    fn within(&mut self, node: &Value) {
        let Some(Located { value, span }) = Located::of(node) else {
            return items(node).for_each(|part| self.within(part));
        };
        self.at(value, &span);
        match constructor(value) {
            "CLambdaN" => self.within(&value[2]),
            "CCast" => self.within(&value[1]),
            "CLetIn" => [2, 4].iter().for_each(|&part| self.within(&value[part])),
            "CIf" => [1, 3, 4].iter().for_each(|&part| self.within(&value[part])),
            "CLetTuple" | "CCases" => [3, 4].iter().for_each(|&part| self.within(&value[part])),
            "CFix" | "CCoFix" => items(&value[2]).filter_map(|it| items(it).last()).for_each(|it| self.within(it)),
            _ => self.within(value),
        }
    }

    fn at(&mut self, value: &Value, span: &Span) {
        let text = |node: &Value| Located::of(node).map(|term| self.text(&term.span)).unwrap_or_default();
        let (head, operands): (String, Vec<String>) = match constructor(value) {
            "CRef" | "CPrim" => (self.text(span), Vec::new()),
            "CApp" => (text(&value[1]), items(&value[2]).map(|argument| text(&argument[0])).collect()),
            "CNotation" => {
                (value[2][1].as_str().unwrap_or_default().to_owned(), items(&value[3][0]).map(text).collect())
            }
            "CIf" if text(&value[3]) != text(&value[4]) => return self.add("GIB", span, "swapped"),
            "CCases" => return self.second_branch(&value[4]),
            _ => return,
        };
        let results = match (head.as_str(), &operands[..]) {
            ("true", []) => vec![("BTF", "false")],
            ("false", []) => vec![("BFT", "true")],
            ("0", []) => vec![("NZO", "1")],
            ("S", [argument]) => vec![("NSZ", "0"), ("NSA", argument)],
            ("_ + _", [_, right]) if right.starts_with('{') => Vec::new(),
            ("_ + _" | "plus" | "Nat.add", [_, _]) => vec![("NPM", "difference")],
            ("_ :: _" | "cons", [_, tail]) if tail == "nil" => vec![("LRT", "nil")],
            ("_ :: _" | "cons", [_, tail]) => vec![("LRH", "singleton"), ("LRT", tail), ("LRE", "nil")],
            ("_ ++ _" | "app", [left, right]) if left == right => vec![("LAF", left.as_str())],
            ("_ ++ _" | "app", [left, right]) => vec![("LAR", "swapped"), ("LAF", left), ("LAS", right)],
            _ => Vec::new(),
        };
        // Emptying a tail gives what LRH gives on the whole.
        let is_tail = self.source[..span.start].trim_end().ends_with("::");
        let results = results.into_iter().filter(|(_, result)| !is_tail || *result != "nil");
        results.for_each(|(operator, result)| self.add(operator, span, result));
    }

    fn second_branch(&mut self, branches: &Value) {
        let [Some(first), Some(second)] = [0, 1].map(|index| Located::of(&branches[index])) else { return };
        let names = |node: &Value, kind: &str| -> BTreeSet<String> {
            let found = Located::all(node).into_iter().filter(|it| constructor(it.value) == kind);
            found.map(|it| self.text(&it.span)).filter(|name| !CONSTANTS.contains(&name.as_str())).collect()
        };
        let [from, to] = [&first, &second].map(|branch| names(&branch.value[0], "CPatAtom"));
        if names(&first.value[1], "CRef").iter().all(|name| from.contains(name) == to.contains(name)) {
            let [moved, replaced] = [first, second].map(|branch| Located::of(&branch.value[1]).expect("a body").span);
            self.add("GME", &replaced, &self.text(&moved));
        }
    }

    fn add(&mut self, operator: &'static str, span: &Span, result: &str) {
        self.sites.push(Site { operator, span: span.clone(), result: result.to_owned() });
    }

    fn text(&self, span: &Span) -> String {
        match self.source[span.clone()].split_whitespace().collect::<String>().as_str() {
            "[]" => "nil".to_owned(),
            "O" => "0".to_owned(),
            text => text.to_owned(),
        }
    }
}

/// In a pattern, these bind nothing.
const CONSTANTS: [&str; 5] = ["0", "nil", "None", "true", "false"];
