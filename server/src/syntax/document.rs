//! Groups a file's sentences into items: a command, with its proof if it has one.

use std::ops::Range;
use std::sync::Arc;

use bstr::BString;

use super::{Command, Kind, Sentence, Source, Span, split, words};

/// What Coq adds to a type's name for its induction principles.
pub const PRINCIPLE_SUFFIXES: [&str; 4] = ["_ind", "_rec", "_rect", "_sind"];

#[derive(Debug)]
pub struct Document {
    pub source: Arc<Source>,
    pub sentences: Vec<Sentence>,
    pub items: Vec<Item>,
    pub comments: Vec<Span>,
    /// Where a last sentence or comment starts that never ends.
    pub unfinished: Option<usize>,
    /// The keywords that end in a full stop and are known at the end of the file.
    pub dotted: Vec<BString>,
    /// A flag or another file may have set `Program Mode`, in which any definition can leave obligations.
    pub starts_in_program_mode: bool,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub command: Command,
    /// The command, then its proof.
    pub sentences: Range<usize>,
    pub proof: Option<Proof>,
    /// The modules around it, each followed by a full stop.
    pub modules: Arc<str>,
    /// The item that opens the innermost section around it.
    pub section: Option<usize>,
    /// For a section or a module, its `End`, and the other way round.
    pub partner: Option<usize>,
    /// The type after which it is named as an induction principle. Tactics find it by that name.
    pub eliminates: Option<usize>,
    /// It is or has a `Fail`, which passes whatever a shortcut breaks, so that no control shows that.
    pub expects_failure: bool,
    /// Its script has a command that reads a term and keeps nothing of it.
    pub has_checks: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Proof {
    pub end: ProofEnd,
    /// It holds a command whose effect outlasts it.
    pub has_commands: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProofEnd {
    Opaque,
    Transparent,
    Admitted,
    Aborted,
    Obligations,
    /// The file goes on with another statement, or ends.
    Missing,
}

impl Document {
    /// `dotted` comes from the files that this one requires.
    pub fn parse(source: Arc<Source>, dotted: Vec<BString>) -> Self {
        Self::parse_in_mode(source, dotted, false)
    }

    pub fn parse_in_mode(source: Arc<Source>, mut dotted: Vec<BString>, starts_in_program_mode: bool) -> Self {
        let split = split(source.bytes(), &mut dotted);
        let items = items(&split.sentences, starts_in_program_mode);
        Self {
            source,
            sentences: split.sentences,
            items,
            comments: split.comments,
            unfinished: split.unfinished,
            dotted,
            starts_in_program_mode,
        }
    }

    /// Whether a file that requires this one may be in `Program Mode`.
    pub fn passes_on_program_mode(&self) -> bool {
        let outlasts_file = |text: &[u8]| text.ends_with(b" Set Program Mode.") && !text.starts_with(b"Local");
        self.starts_in_program_mode || self.sentences.iter().any(|sentence| outlasts_file(&sentence.text))
    }

    /// The item's first sentence.
    pub fn statement(&self, item: usize) -> &Sentence {
        &self.sentences[self.items[item].sentences.start]
    }

    /// The sentences after the first.
    pub fn script(&self, item: usize) -> &[Sentence] {
        &self.sentences[self.items[item].sentences.clone()][1..]
    }

    /// The items that open the sections around it, innermost first.
    pub fn sections(&self, item: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.items[item].section, |&opener| self.items[opener].section)
    }

    pub fn section_names(&self, item: usize) -> Vec<&str> {
        self.sections(item).filter_map(|opener| Some(&self.items[opener].command.names.first()?.text[..])).collect()
    }

    /// Qualified by its modules. An item without a name goes by its first words.
    pub fn name(&self, item: usize) -> String {
        let Item { command, modules, .. } = &self.items[item];
        match command.names.first() {
            Some(name) => format!("{modules}{}", name.text),
            None => {
                let first = words(&self.statement(item).text[command.keyword_end..]);
                let subject = first.filter(|word| word.depth == 0).find(|word| word.kind == super::WordKind::Name);
                format!("{modules}{} {}", command.keyword, subject.map_or("", |word| word.as_str())).trim().to_owned()
            }
        }
    }

    /// Where the item's name, or else its keyword, stands in the file.
    pub fn name_span(&self, item: usize) -> Span {
        let command = &self.items[item].command;
        let keyword = command.keyword_end - command.keyword.len()..command.keyword_end.max(1);
        self.statement(item).locate(self.source.bytes(), command.names.first().map_or(keyword, |it| it.span.clone()))
    }
}

impl Item {
    /// Whether it has a term, constructors or fields that operators apply to.
    pub fn is_mutable(&self) -> bool {
        matches!(self.command.kind, Kind::Definition | Kind::Type | Kind::Let) && self.command.body_sign.is_some()
    }

    /// Whether it states something, and so specifies what it depends on.
    pub fn is_lemma(&self) -> bool {
        let stated = matches!(self.command.kind, Kind::Lemma | Kind::Obligation);
        match self.proof_end() {
            Some(ProofEnd::Aborted) => false,
            None | Some(ProofEnd::Transparent) => stated,
            Some(_) => true,
        }
    }

    /// Whether later items can see only its statement.
    pub fn hides_proof(&self) -> bool {
        self.proof.is_some_and(|proof| {
            !proof.has_commands && matches!(proof.end, ProofEnd::Opaque | ProofEnd::Admitted | ProofEnd::Aborted)
        })
    }

    pub fn proof_end(&self) -> Option<ProofEnd> {
        self.proof.map(|proof| proof.end)
    }
}

fn items(sentences: &[Sentence], mut in_program_mode: bool) -> Vec<Item> {
    let mut commands: Vec<Command> = sentences.iter().map(|sentence| Command::read(&sentence.text)).collect();
    for (command, sentence) in commands.iter_mut().zip(sentences) {
        if command.kind == Kind::Setting && sentence.text.ends_with(b" Program Mode.") {
            in_program_mode = command.keyword != "Unset";
        }
        command.program |= in_program_mode && command.kind == Kind::Definition && command.body_sign.is_some();
    }
    let mut items: Vec<Item> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    let (mut modules, mut section): (Arc<str>, _) = ("".into(), None);
    let mut start = 0;
    while start < sentences.len() {
        let (end, proof) = with_obligations(start, &commands, sentences);
        let (command, index) = (commands[start].clone(), items.len());
        let partner = if command.kind == Kind::End { open.pop() } else { None };
        if let Some(opener) = partner {
            items[opener].partner = Some(index);
            (modules, section) = (items[opener].modules.clone(), items[opener].section);
        }
        let item = Item {
            eliminates: eliminated_type(&command, &items),
            expects_failure: commands[start..end].iter().any(|it| it.keyword == "Fail"),
            has_checks: commands[start + 1..end].iter().any(Command::only_checks),
            command,
            sentences: start..end,
            proof,
            modules: modules.clone(),
            section,
            partner,
        };
        match (item.command.kind, item.command.names.first()) {
            (Kind::Module, Some(name)) => modules = format!("{modules}{}.", name.text).into(),
            (Kind::Section, _) => section = Some(index),
            _ => {}
        }
        open.extend(matches!(item.command.kind, Kind::Module | Kind::Section).then_some(index));
        items.push(item);
        start = end;
    }
    items
}

fn eliminated_type(command: &Command, earlier: &[Item]) -> Option<usize> {
    let name =
        command.names.first().filter(|_| matches!(command.kind, Kind::Definition | Kind::Lemma | Kind::Axiom))?;
    let stem = PRINCIPLE_SUFFIXES.iter().find_map(|suffix| name.text.strip_suffix(suffix))?;
    earlier.iter().rposition(|it| it.command.kind == Kind::Type && it.command.names.iter().any(|it| it.text == stem))
}

/// The obligations that follow a `Program` definition count as its proof, which nothing can skip.
fn with_obligations(start: usize, commands: &[Command], sentences: &[Sentence]) -> (usize, Option<Proof>) {
    let (mut end, mut proof) = proof_after(start, commands, sentences);
    while commands[start].program && commands.get(end).is_some_and(|next| next.kind == Kind::Obligation) {
        let (next_end, next) = proof_after(end, commands, sentences);
        let has_commands = [proof, next].iter().flatten().any(|proof| proof.has_commands);
        (end, proof) = (next_end, Some(Proof { end: ProofEnd::Obligations, has_commands }));
    }
    (end, proof)
}

/// Where the command at sentence `start` ends, and its proof.
fn proof_after(start: usize, commands: &[Command], sentences: &[Sentence]) -> (usize, Option<Proof>) {
    let command = &commands[start];
    let script_follows =
        commands.get(start + 1).is_some_and(|next| next.kind == Kind::ProofMark || next.keyword.is_empty());
    let can_open = !matches!(command.kind, Kind::ProofMark | Kind::End | Kind::Query) && !command.keyword.is_empty();
    if !(always_opens_proof(command) || (can_open && script_follows)) {
        return (start + 1, None);
    }
    let mut has_commands = false;
    for (index, inner) in commands.iter().enumerate().skip(start + 1) {
        let end = match (inner.kind, inner.keyword.as_str()) {
            (Kind::ProofMark, "Proof") if !gives_term(&sentences[index]) => continue,
            (Kind::ProofMark, "Defined") => ProofEnd::Transparent,
            (Kind::ProofMark, "Admitted") => ProofEnd::Admitted,
            (Kind::ProofMark, "Abort") => ProofEnd::Aborted,
            // Its proof chooses the term that it defines.
            (Kind::ProofMark, _) if command.keyword == "Derive" => ProofEnd::Transparent,
            (Kind::ProofMark, _) => ProofEnd::Opaque,
            (Kind::Other | Kind::Query, _) => continue,
            (kind, _) if always_opens_proof(inner) || matches!(kind, Kind::End | Kind::Section | Kind::Module) => {
                return unfinished_proof(start, &commands[..index]);
            }
            _ => {
                has_commands = true;
                continue;
            }
        };
        return (index + 1, Some(Proof { end, has_commands }));
    }
    unfinished_proof(start, commands)
}

/// The definitions that follow an unfinished script are items of their own.
fn unfinished_proof(start: usize, commands: &[Command]) -> (usize, Option<Proof>) {
    let script =
        commands[start + 1..].iter().take_while(|it| matches!(it.kind, Kind::Other | Kind::ProofMark | Kind::Query));
    (start + 1 + script.count(), Some(Proof { end: ProofEnd::Missing, has_commands: false }))
}

fn always_opens_proof(command: &Command) -> bool {
    match command.kind {
        Kind::Lemma => command.keyword != "Example" || command.body_sign.is_none(),
        Kind::Definition | Kind::Let => command.body_sign.is_none() && !command.program,
        Kind::Obligation => !matches!(command.keyword.as_str(), "Solve" | "Admit"),
        _ => false,
    }
}

/// `Proof term.` is a whole proof.
fn gives_term(proof: &Sentence) -> bool {
    let mut rest = words(&proof.text).skip_while(|word| !word.is("Proof")).skip(1);
    rest.next().is_some_and(|word| !matches!(word.text, b"." | b"using" | b"with" | b"Mode"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(text: &str) -> Vec<(String, usize, Option<ProofEnd>)> {
        let document = Document::parse(Arc::new(Source::new(text.as_bytes())), Vec::new());
        let items = document.items.iter().enumerate();
        items.map(|(index, item)| (document.name(index), item.sentences.len(), item.proof_end())).collect()
    }

    #[test]
    fn proofs_belong_to_their_statements() {
        let found = outline("Module M. Lemma a : P. Proof p. Definition b : t. Auto. Defined. End M. Goal P. Abort.");
        let expected = [
            ("M".to_owned(), 1, None),
            ("M.a".to_owned(), 2, Some(ProofEnd::Opaque)),
            ("M.b".to_owned(), 3, Some(ProofEnd::Transparent)),
            ("M".to_owned(), 1, None),
            ("Goal P".to_owned(), 2, Some(ProofEnd::Aborted)),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn an_unfinished_proof_does_not_swallow_what_follows() {
        let found = outline("Lemma a : P. Proof. intros. Definition b := 1. Lemma c : P. auto. Qed.");
        let expected = [
            ("a".to_owned(), 3, Some(ProofEnd::Missing)),
            ("b".to_owned(), 1, None),
            ("c".to_owned(), 3, Some(ProofEnd::Opaque)),
        ];
        assert_eq!(found, expected);
    }
}
