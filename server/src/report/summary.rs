//! What every format says of a report as a whole: scores, counts, and what went unchecked.

use std::collections::BTreeMap;

use super::{Report, wording};
use crate::engine::{FileOutcome, Kill, MutantOutcome, Score, Verdict, misspelt_comments};
use crate::explain::Difference;
use crate::syntax::one_line;

/// The columns of a table of scores, after the name.
pub const COLUMNS: [&str; 5] = ["killed", "timeout", "live", "left out", "score"];

pub struct Table {
    /// What its rows are.
    pub subject: &'static str,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub name: String,
    /// What the name stands for.
    pub gloss: &'static str,
    pub cells: [String; COLUMNS.len()],
    pub score: Score,
}

/// Something that the score does not cover, and that must not pass in silence.
pub struct Remark<'a> {
    pub file: &'a FileOutcome,
    pub line: usize,
    pub text: String,
}

impl Report {
    /// Such as "score 50.0%: 1 of 2 mutants detected (1 killed, 1 underspecified)".
    pub fn headline(&self) -> String {
        let mut counts = BTreeMap::new();
        for mutant in self.analysis.mutants() {
            let verdict = &mutant.verdict;
            let group = (verdict.killer().is_none(), !verdict.is_live());
            *counts.entry((group, wording::word(verdict))).or_insert(0) += 1;
        }
        let counts: Vec<_> = counts.iter().map(|((_, word), number)| format!("{number} {word}")).collect();
        let (score, counts) = (self.score(), counts.join(", "));
        let shard =
            self.parameters.shard.map(|shard| format!("shard {}/{}: ", shard.number, shard.count)).unwrap_or_default();
        match score.total() {
            0 if counts.is_empty() => format!("{shard}no mutants"),
            0 => format!("{shard}no score ({counts})"),
            total => {
                let mutants = wording::count(total, "mutant");
                let strict = self.strict_score().unwrap_or_default();
                format!("{shard}score {}: {} of {mutants} detected ({counts}){strict}", percent(score), score.detected)
            }
        }
    }

    fn strict_score(&self) -> Option<String> {
        let score = percent(Score::strict(self.analysis.mutants())?);
        let kills = || self.analysis.mutants().filter_map(|mutant| mutant.explanation.kill.as_ref());
        let (refuted, brittle) = (kills().filter(|it| matches!(it, Kill::Refuted(_))).count(), self.brittle().count());
        let unknown = kills().count() - refuted - brittle;
        Some(format!("; strict score {score} (kills: {refuted} refuted, {brittle} brittle, {unknown} unknown)"))
    }

    pub fn remarks(&self) -> Vec<Remark<'_>> {
        let mut remarks = Vec::new();
        for file in &self.analysis.files {
            let mut say = |offset, text: String| {
                remarks.push(Remark { file, line: file.source.line(offset), text: one_line(&text) });
            };
            if let Some(cause) = &file.blocked {
                say(0, format!("this file was not analysed: {cause}"));
            }
            misspelt_comments(&file.source).into_iter().for_each(|(comment, fault)| say(comment.start, fault));
            let postponed = file.mutants().filter(|it| it.explanation.difference == Some(Difference::Postponed));
            if let postponed @ [first, ..] = &postponed.collect::<Vec<_>>()[..] {
                let mutants = wording::count(postponed.len(), "live mutant");
                say(
                    first.span.start,
                    format!("no time was left to explain {mutants}: run again, or raise `explain_time`"),
                );
            }
            for definition in &file.definitions {
                if let Some(cause) = &definition.not_analysed {
                    say(definition.name_span.start, format!("`{}` was not analysed: {cause}", definition.name));
                }
                for mutant in &definition.mutants {
                    if let Verdict::Error(cause) = &mutant.verdict {
                        say(mutant.span.start, format!("mutant {} has no verdict, after an error: {cause}", mutant.id));
                    }
                }
            }
        }
        remarks
    }

    /// Scores by file, then by operator. A report without mutants has no tables.
    pub(super) fn tables(&self) -> Vec<Table> {
        let files = self.analysis.files.iter().filter_map(|file| row(&file.path.to_string_lossy(), "", file.mutants()));
        let operators = self.parameters.operators.iter().filter_map(|operator| {
            row(
                operator.code(),
                operator.summary(),
                self.analysis.mutants().filter(|mutant| mutant.operator == operator),
            )
        });
        let tables = [
            Table { subject: "file", rows: files.collect() },
            Table { subject: "operator", rows: operators.collect() },
        ];
        tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
    }
}

impl Remark<'_> {
    pub fn place(&self) -> String {
        format!("{}:{}", self.file.path.display(), self.line)
    }
}

/// Rounded down, so that one live mutant among thousands does not read as 100%.
pub fn percent(score: Score) -> String {
    let permille = (1000 * score.detected).checked_div(score.total());
    permille.map_or("-".to_owned(), |permille| format!("{}.{}%", permille / 10, permille % 10))
}

fn row<'a>(name: &str, gloss: &'static str, mutants: impl Iterator<Item = &'a MutantOutcome>) -> Option<Row> {
    let mutants: Vec<_> = mutants.collect();
    let score = Score::of(mutants.iter().copied());
    let timeouts = mutants.iter().filter(|mutant| matches!(mutant.verdict, Verdict::Timeout(_))).count();
    let [killed, timeouts, live, left_out] =
        [score.detected - timeouts, timeouts, score.missed, mutants.len() - score.total()].map(|n| n.to_string());
    let cells = [killed, timeouts, live, left_out, percent(score)];
    (!mutants.is_empty()).then(|| Row { name: name.to_owned(), gloss, cells, score })
}
