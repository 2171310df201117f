//! Tells what kind of command a sentence is, and which names it declares.

use bstr::{BString, ByteSlice};

use super::sentence::notation_symbols;
use super::{Span, Word, WordKind, words};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    pub kind: Kind,
    /// The first word after attributes and modifiers.
    pub keyword: String,
    /// Where that word ends in the sentence's text.
    pub keyword_end: usize,
    /// The first is the command's own name.
    pub names: Vec<Name>,
    /// For each notation that it declares, the symbols that a use must contain.
    pub notations: Vec<Vec<BString>>,
    /// Where its `:=` stands.
    pub body_sign: Option<usize>,
    /// Coq can use what it declares without being told the name.
    pub implicit: bool,
    /// It can leave obligations.
    pub program: bool,
    /// It is an `Ltac t ::= ...`, which changes earlier tactics too.
    pub redefines: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub text: String,
    /// In the sentence's text.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Definitions, fixpoints, instances, canonical structures and coercions with a value.
    Definition,
    /// Inductive types, records and classes.
    Type,
    Let,
    Lemma,
    Obligation,
    Axiom,
    /// A section's variables and hypotheses.
    Variable,
    /// Generates or registers constants: schemes, morphisms, `Existing Instance`.
    Declaration,
    Notation,
    Tactic,
    Hint,
    Arguments,
    /// Leaves no trace in Coq's state, but can fail.
    Query,
    /// Changes how later text is read, and nothing about a definition matters to it.
    Setting,
    Section,
    Module,
    End,
    /// `Module M := F X`, `Include` and `Declare Module`.
    ModuleExpression,
    Load,
    /// `Proof`, `Qed` and their like.
    ProofMark,
    /// A tactic inside a proof, or a command that we do not know.
    Other,
}

const MODIFIERS: &[&str] = &[
    "Local",
    "Global",
    "Program",
    "Polymorphic",
    "Monomorphic",
    "Cumulative",
    "NonCumulative",
    "Private",
    "Time",
    "Timeout",
    "Redirect",
    "Instructions",
    "Profile",
];

impl Command {
    pub fn is_require(&self) -> bool {
        matches!(self.keyword.as_str(), "Require" | "From")
    }

    /// Whether the rest of its file makes no sense without it.
    pub fn is_structure(&self) -> bool {
        matches!(self.kind, Kind::Section | Kind::Module | Kind::End | Kind::Load) || self.is_require()
    }

    /// Whether it reads a term and keeps nothing of it.
    pub fn only_checks(&self) -> bool {
        matches!(self.keyword.as_str(), "Check" | "Compute" | "Eval" | "Fail" | "Succeed")
    }

    /// Whether it tells how numbers or strings are read, which runs no tactic.
    pub fn declares_literals(&self) -> bool {
        matches!(self.keyword.as_str(), "Number" | "String")
    }

    /// Whether `text`, which it was read from, marks it as local.
    pub fn is_local(&self, text: &[u8]) -> bool {
        words(&text[..self.keyword_end]).any(|word| word.is("Local") || word.is("local"))
    }

    /// Whether `text`, which it was read from, declares a record.
    pub fn has_fields(&self, text: &[u8]) -> bool {
        if self.kind != Kind::Type {
            return false;
        }
        let all = Vec::from_iter(words(text));
        (0..all.len()).any(|index| opens_fields(&all, index))
    }

    /// Whether its own names in `text`, which it was read from, mean what it declares, and not earlier namesakes.
    pub fn is_recursive(&self, text: &[u8]) -> bool {
        let recurses = |word: Word| matches!(word.text, b"Fixpoint" | b"CoFixpoint" | b"Function" | b"Equations");
        self.kind == Kind::Type || words(text).any(recurses)
    }

    /// Whether it is a class that no computation turns into another, and that gives no instance.
    pub fn is_plain_class(&self, text: &[u8]) -> bool {
        self.keyword == "Class" && self.has_fields(text) && !has_implicit_field(&Vec::from_iter(words(text)))
    }

    pub fn read(text: &[u8]) -> Self {
        let is_tactic = !text.first().is_some_and(|first| first.is_ascii_uppercase() || *first == b'#');
        let all: Vec<Word> = if is_tactic { Vec::new() } else { words(text).collect() };
        let (prefix, rest) = all.split_at(all.iter().position(|word| !is_prefix(word)).unwrap_or(all.len()));
        let has_attribute = |names: &[&str]| prefix.iter().any(|word| names.contains(&word.as_str()));
        let keyword = rest.first().map_or("", Word::as_str);
        let arguments = rest.get(1..).unwrap_or_default();
        let body_sign = body_sign(arguments);
        let is_typed =
            arguments.iter().take_while(|word| !word.is_definition_sign()).any(|word| word.depth == 0 && word.is(":"));
        let like = match keyword {
            // An example that states nothing is a definition.
            "Example" if !is_typed && body_sign.is_some() => "Definition",
            "Derive" if derives_a_term(arguments) => "Lemma",
            _ => keyword,
        };
        let kind = kind(like, arguments.first().map_or("", Word::as_str), body_sign.is_some());
        let notations = notations(kind, rest);
        let has_implicit_field = kind == Kind::Type && has_implicit_field(arguments);
        Self {
            kind,
            keyword: keyword.to_owned(),
            keyword_end: rest.first().map_or(0, |word| word.span.end),
            names: names(kind, keyword, arguments).map(Name::of).collect(),
            body_sign,
            implicit: matches!(keyword, "Instance" | "Canonical" | "Coercion" | "Class" | "SubClass")
                || matches!(keyword, "Equations" | "Function")
                || matches!(kind, Kind::Declaration | Kind::Hint | Kind::ModuleExpression)
                || has_implicit_field
                || has_attribute(&["canonical", "coercion"]),
            program: has_attribute(&["Program", "program"]) || keyword == "Equations",
            redefines: kind == Kind::Tactic && arguments.iter().any(|word| word.is("::=")),
            notations,
        }
    }
}

impl Name {
    fn of(word: &Word) -> Self {
        Self { text: word.as_str().to_owned(), span: word.span.clone() }
    }
}

/// Whether the word can be part of the attributes and modifiers before a command's keyword.
pub(super) fn is_prefix(word: &Word) -> bool {
    word.depth > 0 || word.kind != WordKind::Name || MODIFIERS.contains(&word.as_str())
}

/// Only a constructor's name can stand between a record's sign and its brace.
fn opens_fields(words: &[Word], index: usize) -> bool {
    words[index].depth == 0 && words[index].is("{") && words[..index].iter().rev().take(2).any(Word::is_definition_sign)
}

/// A field or a constructor is made a coercion or an instance by its sign, or by an attribute.
fn has_implicit_field(arguments: &[Word]) -> bool {
    let mut in_braces = false;
    arguments.iter().any(|word| {
        in_braces = if word.depth == 0 { word.is("{") } else { in_braces };
        word.text.starts_with(b":>")
            || word.text.starts_with(b"::>")
            || (word.is("::") && word.depth == 1 && in_braces)
            || (word.depth > 0 && (word.is("coercion") || word.is("instance")))
    })
}

fn kind(keyword: &str, second: &str, has_body: bool) -> Kind {
    match (keyword, second) {
        ("Equations", "Derive" | "Logic") if !has_body => Kind::Other,
        ("Definition" | "Fixpoint" | "CoFixpoint" | "Instance" | "Function" | "Equations" | "SubClass", _) => {
            Kind::Definition
        }
        ("Canonical" | "Coercion", _) if has_body => Kind::Definition,
        ("Inductive" | "CoInductive" | "Variant" | "Record" | "Structure" | "Class", _) => Kind::Type,
        ("Let", _) => Kind::Let,
        ("Lemma" | "Theorem" | "Corollary" | "Fact" | "Remark" | "Proposition" | "Property", _) => Kind::Lemma,
        ("Example" | "Goal", _) => Kind::Lemma,
        ("Obligation", "Tactic") => Kind::Other,
        ("Next" | "Final" | "Solve" | "Admit", "Obligation" | "Obligations" | "All") | ("Obligation", _) => {
            Kind::Obligation
        }
        ("Axiom" | "Axioms" | "Parameter" | "Parameters" | "Conjecture" | "Conjectures", _) => Kind::Axiom,
        ("Variable" | "Variables" | "Hypothesis" | "Hypotheses" | "Context", _) => Kind::Variable,
        ("Canonical" | "Coercion" | "Identity" | "Existing" | "Scheme" | "Combined" | "Functional", _)
        | ("Declare", "Instance")
        | ("Add", "Morphism" | "Parametric" | "Relation" | "Setoid" | "Ring" | "Field") => Kind::Declaration,
        ("Notation" | "Infix" | "Abbreviation", _) => Kind::Notation,
        ("Ltac", _) | ("Tactic", "Notation") => Kind::Tactic,
        ("Hint", _) => Kind::Hint,
        ("Arguments", _) => Kind::Arguments,
        ("Extraction", "Language" | "Inline" | "NoInline" | "Implicit" | "Blacklist") => Kind::Setting,
        ("Check" | "Compute" | "Eval" | "Print" | "About" | "Locate" | "Search" | "SearchPattern", _)
        | ("SearchRewrite" | "Show" | "Test" | "Fail" | "Succeed" | "Guarded" | "Obligations" | "Preterm", _)
        | ("Extraction" | "Recursive" | "Separate" | "Pwd" | "Inspect", _) => Kind::Query,
        ("Module", _) if has_body => Kind::ModuleExpression,
        ("Include", _) | ("Declare", "Module") => Kind::ModuleExpression,
        (
            "Require" | "From" | "Import" | "Export" | "Set" | "Unset" | "Open" | "Close" | "Delimit" | "Undelimit",
            _,
        )
        | ("Bind" | "Reserved" | "Implicit" | "Prenex" | "Generalizable" | "Opaque" | "Transparent" | "Strategy", _)
        | ("Typeclasses" | "Create" | "Remove" | "Extract" | "Universe" | "Universes" | "Constraint" | "Cd", _)
        | ("Collection" | "Comments", _)
        | ("Declare", "Scope" | "Custom" | "ML" | "Equivalent")
        | ("Add", "Printing" | "Search") => Kind::Setting,
        ("Section", _) => Kind::Section,
        ("Module", _) => Kind::Module,
        ("End", _) => Kind::End,
        ("Load", _) => Kind::Load,
        ("Proof" | "Qed" | "Defined" | "Admitted" | "Abort" | "Save", _) => Kind::ProofMark,
        _ => Kind::Other,
    }
}

/// `Derive x SuchThat P As lemma`, in either spelling, and not the `Derive` of Equations.
fn derives_a_term(arguments: &[Word]) -> bool {
    matches!(arguments, [_, second, .., sign, _, _]
        if ["SuchThat", "in", ":"].contains(&second.as_str()) && sign.text.eq_ignore_ascii_case(b"as"))
}

/// A `let` in a statement and a `with Definition` in a signature have a `:=` of their own.
fn body_sign(arguments: &[Word]) -> Option<usize> {
    let mut claimed = 0;
    for word in arguments.iter().filter(|word| word.depth == 0) {
        if matches!(word.text, b"let" | b"Definition" | b"Module") {
            claimed += 1;
        } else if word.is_definition_sign() && claimed == 0 {
            return word.text.find(":=").map(|offset| word.span.start + offset);
        } else if word.is_definition_sign() {
            claimed -= 1;
        }
    }
    None
}

fn names<'a>(kind: Kind, keyword: &str, arguments: &'a [Word<'a>]) -> impl Iterator<Item = &'a Word<'a>> {
    let is_filler = |word: &&Word| match kind {
        Kind::Module | Kind::ModuleExpression => {
            word.depth > 0 || matches!(word.text, b"Module" | b"Type" | b"Import" | b"Export" | b"-" | b"(" | b")")
        }
        _ if keyword == "Equations" => word.depth > 0 || matches!(word.text, b"?" | b"(" | b")"),
        _ => matches!(word.text, b"Structure" | b"Fixpoint" | b"CoFixpoint" | b"Inline" | b">"),
    };
    let arguments = &arguments[arguments.iter().take_while(is_filler).count()..];
    let is_record = matches!(keyword, "Record" | "Structure" | "Class" | "Inductive" | "CoInductive");
    let is_named = !matches!(keyword, "Goal" | "Tactic" | "Include");
    let is_grouped = keyword == "Context" || arguments.first().is_some_and(|word| word.is("("));
    let (mut in_type, mut in_body) = (false, false);
    let declared = arguments.iter().enumerate().filter(move |&(index, word)| {
        let before = index.checked_sub(1).map(|index| &arguments[index]);
        let follows =
            |texts: &[&str], depth| before.is_some_and(|it| it.depth == depth && texts.contains(&it.as_str()));
        in_type = word.text.starts_with(b":") || (in_type && !(is_grouped && word.depth == 0));
        in_body |= word.is_definition_sign();
        let own = index == 0 && is_named;
        match kind {
            Kind::Lemma if keyword == "Derive" => own || index + 2 == arguments.len(),
            Kind::Definition | Kind::Let | Kind::Lemma | Kind::Tactic => own || follows(&["with", "where"], 0),
            Kind::Type => {
                let is_first = index > 0 && opens_fields(arguments, index - 1);
                let is_field = is_record && in_body && (is_first || follows(&[";", "]"], 1));
                let has_attribute = || {
                    let opener = arguments[..index - 1].iter().rposition(|word| word.depth == 0);
                    opener.is_some_and(|at| at > 0 && arguments[at - 1].text.ends_with(b"#"))
                };
                own || is_field || follows(&["with", "|", ":=", ":=|"], 0) || (follows(&["]"], 0) && has_attribute())
            }
            Kind::Axiom | Kind::Variable => !in_type && !is_generalised(arguments, index),
            Kind::Notation | Kind::Section | Kind::Module | Kind::ModuleExpression | Kind::End => own,
            _ => false,
        }
    });
    declared.map(|(_, word)| word).filter(|word| word.kind == WordKind::Name && !word.is("_"))
}

/// Whether the word is inside a binder such as `` `{Eq A} ``, whose words are its type.
fn is_generalised(arguments: &[Word], index: usize) -> bool {
    let opener = arguments[..index].iter().rposition(|word| word.depth == 0).filter(|_| arguments[index].depth > 0);
    let has_backquote = opener.is_some_and(|at| at > 0 && arguments[at - 1].text.ends_with(b"`"));
    has_backquote && !arguments.get(index + 1).is_some_and(|next| next.is(":"))
}

fn notations(kind: Kind, words: &[Word]) -> Vec<Vec<BString>> {
    let is_string = |word: &&Word| word.kind == WordKind::String;
    if kind == Kind::Tactic {
        let head = words.iter().take_while(|word| !word.is_definition_sign()).filter(|word| word.depth == 0);
        let symbols: Vec<BString> =
            head.filter(is_string).map(|word| word.text.trim_with(|c| c == '"').into()).collect();
        return if symbols.is_empty() { Vec::new() } else { vec![symbols] };
    }
    let declares = |word: &Word| match word.text {
        b"Notation" | b"Infix" => kind == Kind::Notation,
        b"where" | b"and" => matches!(kind, Kind::Definition | Kind::Type | Kind::Let),
        _ => false,
    };
    let is_variable = |symbol: &[u8]| super::words(symbol).all(|word| word.kind == WordKind::Name) || symbol == b"..";
    let pairs = words.array_windows().filter(|[before, string]| declares(before) && is_string(&string));
    pairs
        .map(|[before, string]| {
            let symbols = notation_symbols(string.text);
            let fixed = symbols.filter(|&(symbol, quoted)| quoted || before.is("Infix") || !is_variable(symbol));
            let fixed: Vec<&[u8]> = fixed.map(|(symbol, _)| symbol).collect();
            // In `[ x ; .. ; y ]`, a use with one element has no separator.
            let is_recursive = notation_symbols(string.text).any(|(symbol, _)| symbol == b"..");
            let is_optional =
                |symbol: &&[u8]| is_recursive && fixed.iter().filter(|other| *other == symbol).count() > 1;
            fixed.iter().copied().filter(|symbol| !is_optional(symbol)).map(BString::from).collect()
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, kind: Kind, names: &[&str]) {
        let command = Command::read(text.as_bytes());
        assert_eq!((command.kind, command.names.iter().map(|it| it.text.as_str()).collect()), (kind, names.to_vec()));
    }

    #[test]
    fn declared_names_are_found() {
        check("#[global] Program Instance i : C := {| f := 1 |}.", Kind::Definition, &["i"]);
        check("Instance : C := c.", Kind::Definition, &[]);
        check("Fixpoint f n := match n with O => 0 end with g n := 1.", Kind::Definition, &["f", "g"]);
        check("Inductive t := a | b (x : {n | p}) with u := | c.", Kind::Type, &["t", "a", "b", "u", "c"]);
        check("Record r {A} := mk { x : nat; #[canonical=no] y :> t }.", Kind::Type, &["r", "mk", "x", "y"]);
        check("Class c x := decide : {x} + {~ x}.", Kind::Type, &["c", "decide"]);
        check("Variables (a b : nat) (c : t a).", Kind::Variable, &["a", "b", "c"]);
        check("Conjecture c : forall (a b : nat), p (f a) b.", Kind::Axiom, &["c"]);
        check("Context {A} `{Eq A} {b : t A} (c : A).", Kind::Variable, &["A", "b", "c"]);
        check("Module Import M : S with Definition t := nat.", Kind::Module, &["M"]);
        check("Module Export -(notations, hints) M.", Kind::Module, &["M"]);
        check("Inductive t := #[coercion] a : p [0] x | #[instance] b.", Kind::Type, &["t", "a", "b"]);
        check("Profile \"p\" Qed.", Kind::ProofMark, &[]);
        check("Derive x SuchThat (x = 1) As x_spec.", Kind::Lemma, &["x", "x_spec"]);
        check("Derive x : nat in x = 1 as x_spec.", Kind::Lemma, &["x", "x_spec"]);
        check("Derive NoConfusion EqDec for tree.", Kind::Other, &[]);
        check("Module M := F X.", Kind::ModuleExpression, &["M"]);
        check("Equations Derive NoConfusion for vector.", Kind::Other, &[]);
        check("Fail Definition d := true.", Kind::Query, &[]);
    }

    #[test]
    fn fields_that_are_coercions_or_instances_are_used_without_their_names() {
        let is_implicit = |field: &str| Command::read(format!("Record r := {{ {field} }}.").as_bytes()).implicit;
        assert_eq!(["f ::> t", "#[coercion] f : t", "f : p (a :: l)"].map(is_implicit), [true, true, false]);
        assert!(is_implicit("f :: t") && !Command::read(b"Inductive p : t := c : p (a :: l).").implicit);
    }

    #[test]
    fn a_notation_needs_its_symbols_but_not_its_separators() {
        assert_eq!(Command::read(br#"Notation "[ 'all' x ; .. ; y ]" := (f x .. y)."#).notations, [["[", "all", "]"]]);
    }

    #[test]
    fn a_let_in_a_statement_is_not_a_body() {
        assert_eq!(Command::read(b"Definition d : let x := 1 in t x.").body_sign, None);
        assert_eq!(Command::read(b"Definition d (x := 1):=x.").body_sign, Some(21));
    }
}
