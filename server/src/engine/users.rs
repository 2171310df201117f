//! What the rest of the project does with a definition.

use super::round::Round;
use crate::syntax::{Document, Item, Kind, Word, WordKind, words};

pub(super) struct Users<'a> {
    definition: Statement<'a>,
    /// The lemmas and definitions that really depend on it.
    dependents: Vec<Statement<'a>>,
    /// With and without its modules.
    own_names: Vec<String>,
    /// Those, and the names of the definitions that are made of it.
    names: Vec<String>,
    /// The notations, tactics, hints and declarations that hold one of those names.
    mentions: Vec<Statement<'a>>,
}

/// The first sentence of an item.
#[derive(Clone, Copy)]
struct Statement<'a> {
    item: &'a Item,
    text: &'a [u8],
}

impl<'a> Users<'a> {
    pub fn of(round: &'a Round, file: usize, item: usize) -> Self {
        let own: &Document = &round.unit(file).document;
        let targets = round.impact(file, item).targets.into_iter().filter(|target| target.distance > Some(0));
        let users: Vec<_> = targets.map(|it| (&*round.unit(it.item.file()).document, it.item.item())).collect();
        let definitions = users.iter().filter(|(document, item)| document.items[*item].is_mutable());
        let names_of = |&(document, item): &(&Document, usize)| {
            let names = document.items[item].command.names.iter().map(|name| name.text.clone());
            names.chain([document.name(item)]).collect::<Vec<_>>()
        };
        let own_names = names_of(&(own, item));
        let names: Vec<String> = definitions.flat_map(names_of).chain(own_names.clone()).collect();

        let later = round.job.workspace.order.descendants[file].iter().map(|&it| (&*round.unit(it).document, 0));
        let rest = |(document, first): (&'a Document, usize)| {
            (first..document.items.len()).map(move |item| Statement::at(document, item))
        };
        let is_mention = |it: &Statement| {
            matches!(it.item.command.kind, Kind::Notation | Kind::Tactic | Kind::Hint | Kind::Declaration)
                && names.iter().any(|name| it.has(name))
        };
        let mentions = [(own, item)].into_iter().chain(later).flat_map(rest).filter(is_mention).collect();
        let dependents = users.into_iter().map(|(document, item)| Statement::at(document, item)).collect();
        Self { definition: Statement::at(own, item), dependents, own_names, names, mentions }
    }

    /// Whether a tactic names it. What it is made of can be of general use, and so does not count.
    pub fn serve_a_tactic(&self) -> bool {
        self.mentions.iter().filter(|it| self.own_names.iter().any(|name| it.has(name))).any(|it| {
            match it.item.command.kind {
                Kind::Notation => it.has("ltac"),
                kind => kind == Kind::Tactic,
            }
        })
    }

    /// Whether it is a class to be read as a logic program: one that is made a class afterwards, or that a tactic solves.
    pub fn steer_instance_search(&self) -> bool {
        let declares = |it: &Statement| match it.item.command.keyword.as_str() {
            "Existing" => it.has("Class"),
            "Hint" => it.has("Extern") && self.definition.item.command.keyword == "Class",
            _ => false,
        };
        self.definition.item.command.kind == Kind::Type
            && self.mentions.iter().any(|it| it.has(self.name()) && declares(it))
    }

    /// Whether it is recursive, and is named after a function that calls it, as `words_go` is after `words`.
    pub fn run_it_as_a_loop(&self) -> bool {
        let calls =
            |user: &Statement| user.item.is_mutable() && user.has(self.name()) && user.lends_its_name_to(self.name());
        self.definition.item.command.keyword == "Fixpoint" && self.dependents.iter().any(calls)
    }

    /// The same, seen from that function.
    pub fn start_a_loop(&self) -> bool {
        words(self.definition.text).any(|word| self.definition.lends_its_name_to(word.as_str()))
    }

    pub fn make_it_a_coercion(&self) -> bool {
        let declares = |it: &Statement| it.item.command.keyword == "Coercion" && it.has(self.name());
        declares(&self.definition) || self.mentions.iter().any(declares)
    }

    /// Whether it is a part of a notation that is never printed back. A function with a notation of its own is not.
    pub fn fill_in_a_notation(&self) -> bool {
        let notations = || self.mentions.iter().filter(|it| it.item.command.kind == Kind::Notation);
        let stands_for_it = |notation: &Statement| {
            let mut meaning = words(notation.text).skip_while(|word| !word.is_definition_sign()).skip(1);
            let head = meaning.find(|word| !word.is("(") && !word.is("@"));
            head.is_some_and(|head| self.names.iter().any(|name| head.is(name)))
        };
        notations().any(|it| it.has("only") && it.has("parsing")) && !notations().any(stands_for_it)
    }

    /// Whether it is private, and so is every definition that is made of it.
    pub fn are_private(&self) -> bool {
        self.definition.is_private() && self.dependents.iter().all(|it| !it.item.is_mutable() || it.is_private())
    }

    pub fn conclude_a_lemma(&self) -> bool {
        self.stating_lemmas().any(|lemma| {
            let ends_a_premise = |word: &Word| word.depth == 0 && [":", ",", "->", "→"].contains(&word.as_str());
            let all: Vec<Word> = words(lemma.text).collect();
            all.rsplit(ends_a_premise).next().and_then(<[_]>::first).is_some_and(|head| head.is(self.name()))
        })
    }

    /// Whether its lemmas only say that it can be undone, and it only carries instances over to another type.
    pub fn need_any_encoding(&self) -> bool {
        let mut lemmas = self.stating_lemmas().peekable();
        let is_instance = |user: &&Statement| {
            let lemma_names = self.stating_lemmas().flat_map(|lemma| &lemma.item.command.names);
            user.item.command.keyword == "Instance" || lemma_names.into_iter().any(|name| user.has(&name.text))
        };
        let definitions = || self.dependents.iter().filter(|it| it.item.is_mutable());
        lemmas.peek().is_some()
            && lemmas.all(|lemma| lemma.is_round_trip_from(self.name()))
            && definitions().any(|it| is_instance(&it))
            && definitions().filter(|it| it.has(self.name())).all(|it| is_instance(&it))
    }

    fn name(&self) -> &str {
        self.definition.item.command.names.first().map_or("", |name| &name.text)
    }

    fn stating_lemmas(&self) -> impl Iterator<Item = &Statement<'a>> {
        self.dependents.iter().filter(|it| it.item.is_lemma() && it.has(self.name()))
    }
}

impl<'a> Statement<'a> {
    fn at(document: &'a Document, item: usize) -> Self {
        Self { item: &document.items[item], text: &document.statement(item).text }
    }

    fn has(&self, word: &str) -> bool {
        words(self.text).any(|it| it.is(word))
    }

    fn lends_its_name_to(&self, other: &str) -> bool {
        let own = self.item.command.names.first();
        own.and_then(|own| other.strip_prefix(&own.text)).is_some_and(|rest| rest.starts_with('_'))
    }

    fn is_private(&self) -> bool {
        let command = &self.item.command;
        // These are `Local` to keep them out of inference elsewhere, and not because they are helpers.
        command.kind == Kind::Let || (!command.implicit && command.is_local(self.text))
    }

    /// `cancel f g`, `pcancel f g`, `g (f x) = x` or `g (f x) = Some x`, where `g` is not `f`.
    fn is_round_trip_from(&self, encoder: &str) -> bool {
        let all: Vec<Word> = words(self.text).filter(|word| !word.is(".")).collect();
        let text: Vec<&str> = all.iter().map(Word::as_str).collect();
        let ends_in_one = match text[..] {
            [.., "cancel" | "pcancel", first, _] => first == encoder,
            [ref before @ .., "(", first, x, ")", "=", y] | [ref before @ .., "(", first, x, ")", "=", "Some", y] => {
                first == encoder && x == y && all[..before.len()].last().is_some_and(|it| it.kind == WordKind::Name)
            }
            _ => false,
        };
        ends_in_one && text.iter().filter(|&&word| word == encoder).count() == 1
    }
}
