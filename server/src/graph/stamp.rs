//! Hashes each item with all that can affect it, so that stored results are found by content.

use std::sync::Arc;

use super::discarded::is_inferable;
use super::erasure::Erasure;
use super::unit::{Edge, elaborates};
use super::{Health, Unit};
use crate::digest::Digest;
use crate::syntax::{Kind, Sentence};

/// What earlier items do to later ones without being named.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(super) struct Context {
    /// The text of imports, notations, settings, instances and so on.
    ambient: Digest,
    /// The variables and `Let`s of the open sections.
    local: Digest,
    /// The meaning of all hints.
    hints: Digest,
    /// The meaning of everything that inference can bring in.
    implicit: Digest,
    /// The same for what it can bring into a term that is thrown away.
    inferable: Digest,
    everything: Digest,
}

pub(super) struct Stamper {
    context: Context,
    outer_locals: Vec<Digest>,
}

impl Stamper {
    pub fn new(environment: Digest, ancestors: &[Arc<Unit>]) -> Self {
        let inherit = |part: fn(&Context) -> Digest| {
            let mut parts: Vec<Digest> = ancestors.iter().map(|unit| part(&unit.context)).collect();
            parts.sort_unstable();
            Digest::of((environment, parts))
        };
        let context = Context {
            ambient: inherit(|it| it.ambient),
            local: Digest::default(),
            hints: inherit(|it| it.hints),
            implicit: inherit(|it| it.implicit),
            inferable: inherit(|it| it.inferable),
            everything: inherit(|it| it.everything),
        };
        Self { context, outer_locals: Vec::new() }
    }

    /// The item's `meaning` and `check`. `edges` come with their targets' meanings.
    pub fn stamp(
        &mut self,
        unit: &Unit,
        index: usize,
        edges: impl Iterator<Item = (Edge, Digest)>,
    ) -> (Digest, Digest) {
        let (mut visible, mut hidden): (Vec<_>, Vec<_>) = (Vec::new(), Vec::new());
        edges.for_each(|(edge, meaning)| if edge.is_needed() { visible.push(meaning) } else { hidden.push(meaning) });
        visible.sort_unstable();
        hidden.sort_unstable();
        let (item, context) = (unit.item(index), &self.context);
        let statement = &unit.document.statement(index).text;
        let erased = unit.nodes[index].erasure;
        let script = (
            text_of(unit.document.script(index)),
            context.hints,
            hidden,
            // A broken proof has left no terms that show which instances it would use.
            (erased == Erasure::InProof || unit.health(index) == Health::BrokenProof).then_some(context.implicit),
        );
        let unseen = match item.command.kind {
            Kind::Load => Some(context.everything),
            _ => (erased == Erasure::InMeaning || (elaborates(item) && !unit.has_terms(index)))
                .then_some(context.implicit),
        };
        let meaning = Digest::of((
            (statement, &item.modules, context.ambient, context.local, visible, unseen),
            (item.proof.is_some() && !item.hides_proof()).then_some(&script),
            unit.facts(index).and_then(|facts| facts.using.as_ref()),
            item.proof_end() == Some(crate::syntax::ProofEnd::Admitted) && item.section.is_some(),
            unit.health(index),
        ));
        let check = Digest::of((meaning, script, unit.nodes[index].near.is_some().then_some(context.inferable)));
        self.absorb(unit, index, meaning);
        (meaning, check)
    }

    pub fn finish(self) -> Context {
        self.context
    }

    fn absorb(&mut self, unit: &Unit, index: usize, meaning: Digest) {
        let (item, context) = (unit.item(index), &mut self.context);
        let command = &item.command;
        let statement = &unit.document.statement(index).text[..];
        // An instance's value reaches its users through their edges.
        let header = &statement[..command.body_sign.unwrap_or(statement.len())];
        let mix = |digest: &mut Digest, text: &[u8]| *digest = Digest::of((*digest, text, unit.health(index)));
        match command.kind {
            _ if item.proof.is_some_and(|proof| proof.has_commands) => {
                mix(&mut context.ambient, &text_of(unit.document.script(index)).0)
            }
            Kind::Section => {
                self.outer_locals.push(context.local);
                mix(&mut context.ambient, statement);
            }
            Kind::End if item.partner.is_some_and(|opener| unit.item(opener).command.kind == Kind::Section) => {
                context.local = self.outer_locals.pop().unwrap_or_default();
                mix(&mut context.ambient, statement);
            }
            Kind::Variable | Kind::Let => mix(&mut context.local, &unit.nodes[index].identity.0),
            Kind::Definition if command.keyword == "Instance" => mix(&mut context.ambient, header),
            _ if super::slice::is_ambient(item) => mix(&mut context.ambient, statement),
            _ => {}
        }
        mix(&mut context.everything, &meaning.0);
        if command.implicit {
            mix(&mut context.implicit, &meaning.0);
        }
        if is_inferable(unit, index) {
            mix(&mut context.inferable, &meaning.0);
        }
        match command.kind {
            Kind::Hint => mix(&mut context.hints, &meaning.0),
            Kind::Other | Kind::Load => mix(&mut context.ambient, &meaning.0),
            _ => {}
        }
    }
}

fn text_of(sentences: &[Sentence]) -> Digest {
    Digest::of(sentences.iter().map(|sentence| &sentence.text).collect::<Vec<_>>())
}
