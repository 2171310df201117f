//! Of two instances that fit a goal, Coq takes the one that it loaded last. Joining files changes
//! what is loaded when.

use std::collections::BTreeSet;

use super::cue::Cue;
use super::unit::Edge;
use super::{FileOrder, ItemRef, Slice, Treatment, Unit};

impl Slice {
    /// Whether, with its files joined, another instance could take the place of one that it uses.
    pub fn has_rivals<'a>(&self, order: &FileOrder, unit: impl Fn(usize) -> &'a Unit) -> bool {
        let is_read = |file: usize, item: usize| {
            self.files.get(&file).is_none_or(|kept| kept.get(item).is_some_and(|it| *it != Treatment::Omit))
        };
        let instances = |file: usize| {
            let holder = unit(file);
            let read = (0..holder.nodes.len()).filter(move |&item| is_read(file, item));
            read.flat_map(move |item| instance_cues(holder, item)).map(move |cue| (file, cue))
        };
        let sees = |file: usize, other: usize| file == other || order.ancestors[file].binary_search(&other).is_ok();
        self.files.keys().any(|&file| {
            let used = self.used_by(unit(file));
            let loaded = order.with_ancestors(self.files.range(..=file).map(|(&file, _)| file));
            loaded.into_iter().flat_map(instances).any(|(home, rival)| {
                let is_stranger = !sees(file, home);
                let can_come_later = |it: &&ItemRef| is_stranger || !(sees(it.file(), home) || sees(home, it.file()));
                let mut cues =
                    used.iter().filter(can_come_later).flat_map(|it| instance_cues(unit(it.file()), it.item()));
                // One that is only about installed constants can be the rival of an installed one.
                (is_stranger && rival.in_goals.is_empty()) || cues.any(|cue| cue.overlaps(rival))
            })
        })
    }

    /// The items of other files that its part of `unit` really uses.
    fn used_by(&self, unit: &Unit) -> BTreeSet<ItemRef> {
        let uses = self.files[&unit.file].iter().zip(&unit.nodes).flat_map(|(&treatment, node)| {
            let is_read = move |edge: &&Edge| {
                treatment == Treatment::Run || (treatment == Treatment::Admit && edge.has(Edge::STATEMENT))
            };
            node.edges.iter().filter(is_read)
        });
        uses.filter(|edge| edge.has(Edge::USE) && edge.to.file() != unit.file).map(|edge| edge.to).collect()
    }
}

fn instance_cues(unit: &Unit, item: usize) -> impl Iterator<Item = &Cue> {
    let is_instance = matches!(unit.item(item).command.keyword.as_str(), "Instance" | "Existing");
    // The others are local, or stand for the constant that `Existing` names.
    unit.nodes[item].cues.iter().filter(move |cue| is_instance && cue.present.is_empty())
}
