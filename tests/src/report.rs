//! The mutants of a JSON report, as plain values.

use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mutant {
    pub id: String,
    pub file: String,
    pub definition: String,
    pub operator: String,
    pub status: String,
    pub killer: Option<String>,
    pub span: std::ops::Range<usize>,
    /// What it replaces, and with what.
    pub original: String,
    pub replacement: String,
    /// The whole mutated file.
    pub text: String,
    /// With the keys that explain it.
    pub json: Value,
    /// The whole file with its fix, without and with the mutant.
    pub fixed: Option<[String; 2]>,
}

pub fn mutants(report: &Value) -> Vec<Mutant> {
    let string = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let mut found = Vec::new();
    for (file, entry) in report["files"].as_object().into_iter().flatten() {
        let source = string(&entry["source"]);
        for mutant in entry["mutants"].as_array().into_iter().flatten() {
            let [start, end] = ["start", "end"].map(|side| offset(&source, &mutant["location"][side]));
            let replacement = string(&mutant["replacement"]);
            let definition = mutant["definition"].as_u64().unwrap_or_default() as usize;
            let edit = &mutant["witness"]["edit"];
            let fixed = edit["text"].as_str().map(|example| {
                let (before, after) = source.split_at(offset(&source, &edit["position"]));
                [&source[start..end], &replacement]
                    .map(|term| [&before[..start], term, &before[end..], example, after].concat())
            });
            found.push(Mutant {
                json: mutant.clone(),
                fixed,
                id: string(&mutant["id"]),
                file: file.clone(),
                definition: string(&entry["definitions"][definition]["name"]),
                operator: string(&mutant["mutatorName"]),
                status: string(&mutant["status"]),
                killer: mutant["killedBy"][0].as_str().and_then(|id| id.rsplit(':').next()).map(str::to_owned),
                span: start..end,
                original: source[start..end].to_owned(),
                text: [&source[..start], &replacement, &source[end..]].concat(),
                replacement,
            });
        }
    }
    found
}

/// How many files Coq built, and how many mutants it checked.
pub fn work(report: &Value) -> (u64, u64) {
    let count = |key: &str| report["config"]["work"][key].as_u64().expect("a count of work");
    (count("filesBuilt"), count("mutantsChecked"))
}

fn offset(source: &str, position: &Value) -> usize {
    let [line, column] = ["line", "column"].map(|key| position[key].as_u64().expect("a position") as usize - 1);
    let start: usize = source.split_inclusive('\n').take(line).map(str::len).sum();
    let mut units = 0;
    let before = source[start..].chars().take_while(|c| {
        units += c.len_utf16();
        units <= column
    });
    start + before.map(char::len_utf8).sum::<usize>()
}
