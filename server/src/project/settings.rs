//! The keys of `rocq-mutants.toml`, which editors send too. The comments on the fields of
//! `Settings` are their manual: `docs/settings.md` and the JSON schema are generated from them.

use std::path::Path;

use globset::{Glob, GlobBuilder, GlobSet};
use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use super::source::read_source;
use crate::error::{Error, Result};
use crate::mutate::OperatorSet;
use crate::syntax::Source;

pub const SETTINGS_FILE: &str = "rocq-mutants.toml";

/// The settings of rocq-mutants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The operators to apply: a comma-separated list of `default`, `mcoq` and operators' codes.
    #[serde(serialize_with = "write_operators", deserialize_with = "read_operators")]
    #[schemars(with = "OperatorList")]
    pub operators: OperatorSet,
    /// Mutate only the files that these globs match, or that are in folders that they match. Empty means every file.
    #[schemars(with = "Vec<String>")]
    pub include_files: Patterns,
    /// Do not mutate the files or folders that these globs match. Their proofs still count.
    #[schemars(with = "Vec<String>")]
    pub exclude_files: Patterns,
    /// Mutate only the definitions whose names these globs match, with or without their modules. Empty means every one.
    #[schemars(with = "Vec<String>")]
    pub include_definitions: Patterns,
    /// Do not mutate the definitions whose names these globs match, with or without their modules.
    #[schemars(with = "Vec<String>")]
    pub exclude_definitions: Patterns,
    /// With `false`, only verdicts are worked out: no witnesses, proofs of equivalence or fixes.
    pub explain: bool,
    /// Seconds that a command-line run may spend on explanations even if its verdicts took less.
    #[schemars(range(min = 0, max = 1_000_000))]
    pub explain_time: u64,
    /// Coq processes at work at once. By default every core, and in an editor all but one.
    #[schemars(range(min = 1, max = 4096))]
    pub jobs: Option<usize>,
    /// Megabytes that all Coq processes together may hold.
    #[schemars(range(min = 1, max = 1_000_000_000))]
    pub memory: u64,
    /// CPU seconds that a check may take beyond `timeout_factor` times its unmutated time.
    #[schemars(range(min = 0, max = 1_000_000))]
    pub timeout: f64,
    /// How many times its unmutated CPU time a check may take, before `timeout` is added.
    #[schemars(range(min = 1, max = 1_000))]
    pub timeout_factor: f64,
    /// The most warnings that an editor shows for one definition.
    pub warnings_per_definition: usize,
}

/// Globs in which `*` stops at `/` and `**` does not.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Patterns {
    written: Vec<String>,
    compiled: GlobSet,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            operators: OperatorSet::default(),
            include_files: Patterns::default(),
            exclude_files: Patterns::default(),
            include_definitions: Patterns::default(),
            exclude_definitions: Patterns::default(),
            explain: true,
            explain_time: 10,
            jobs: None,
            memory: 4096,
            timeout: 10.0,
            timeout_factor: 5.0,
            warnings_per_definition: 5,
        }
    }
}

impl Settings {
    /// Reads `rocq-mutants.toml` in `root`, if there is one. The keys of `overrides` win, unless they are null.
    pub fn load(root: &Path, overrides: &Value) -> Result<Self> {
        let path = root.join(SETTINGS_FILE);
        let in_file = |cause: String| Error::Setup(format!("{}: {}", path.display(), cause.trim_end()));
        let mut keys = Map::new();
        if path.is_file() {
            let source = Source::new(&read_source(&path)?);
            keys = toml::from_str(&source.text()).map_err(|error| in_file(error.to_string()))?;
            Self::from_keys(&keys).map_err(in_file)?;
        }
        let overrides = overrides.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        keys.extend(overrides.map(|(key, value)| (key.clone(), value.clone())));
        Self::from_keys(&keys).map_err(|cause| Error::Setup(format!("in the editor's settings: {cause}")))
    }

    /// The JSON schema of `rocq-mutants.toml`.
    pub fn schema() -> Value {
        let settings = schemars::generate::SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
        settings.into_generator().into_root_schema_for::<Self>().to_value()
    }

    /// `path` is relative to the root.
    pub fn includes_file(&self, path: &Path) -> bool {
        selects(&self.include_files, &self.exclude_files, &path.ancestors().collect::<Vec<_>>())
    }

    /// `name` is qualified by the modules around it in its file.
    pub fn includes_definition(&self, name: &str) -> bool {
        let tails = name.match_indices('.').map(|(dot, _)| &name[dot + 1..]);
        let names: Vec<_> = [name].into_iter().chain(tails).map(Path::new).collect();
        selects(&self.include_definitions, &self.exclude_definitions, &names)
    }

    fn from_keys(keys: &Map<String, Value>) -> std::result::Result<Self, String> {
        let schema = Self::schema();
        for (key, value) in keys {
            let known = schema["properties"].get(key).ok_or_else(|| unknown_key(key, &schema))?;
            if let [Some(number), Some(least), Some(most)] =
                [value, &known["minimum"], &known["maximum"]].map(Value::as_f64)
                && !(least..=most).contains(&number)
            {
                return Err(format!("`{key}` must be between {least} and {most}"));
            }
        }
        serde_path_to_error::deserialize(keys).map_err(|error| {
            let wanted = |rust, plain| (format!("expected {rust}"), format!("expected {plain}"));
            let words = [wanted("f64", "a number"), wanted("u64", "a whole number"), wanted("usize", "a whole number")];
            let cause = words.iter().fold(error.inner().to_string(), |cause, (rust, plain)| cause.replace(rust, plain));
            format!("`{}`: {cause}", error.path())
        })
    }
}

impl TryFrom<Vec<String>> for Patterns {
    type Error = globset::Error;

    fn try_from(written: Vec<String>) -> std::result::Result<Self, globset::Error> {
        let globs = written.iter().map(|pattern| {
            GlobBuilder::new(pattern.trim_start_matches("./").trim_end_matches('/')).literal_separator(true).build()
        });
        let compiled = GlobSet::new(globs.collect::<std::result::Result<Vec<Glob>, _>>()?)?;
        Ok(Self { written, compiled })
    }
}

impl From<Patterns> for Vec<String> {
    fn from(patterns: Patterns) -> Self {
        patterns.written
    }
}

impl PartialEq for Patterns {
    fn eq(&self, other: &Self) -> bool {
        self.written == other.written
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum OperatorList {
    Joined(String),
    Separate(Vec<String>),
}

fn read_operators<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<OperatorSet, D::Error> {
    let list = match OperatorList::deserialize(deserializer)? {
        OperatorList::Joined(list) => list,
        OperatorList::Separate(words) => words.join(","),
    };
    list.parse().map_err(D::Error::custom)
}

fn write_operators<S: Serializer>(operators: &OperatorSet, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    if *operators == OperatorSet::default() {
        serializer.serialize_str("default")
    } else {
        serializer.collect_str(operators)
    }
}

fn selects(included: &Patterns, excluded: &Patterns, names: &[&Path]) -> bool {
    let matches = |patterns: &Patterns| names.iter().any(|name| patterns.compiled.is_match(name));
    (included.written.is_empty() || matches(included)) && !matches(excluded)
}

fn unknown_key(key: &str, schema: &Value) -> String {
    let known: Vec<_> = schema["properties"].as_object().into_iter().flat_map(Map::keys).map(String::as_str).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&key.to_lowercase(), name);
    let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let advice = match nearest.filter(|name| likeness(name) > 0.8) {
        _ if key == "coqbin" => "a project does not choose its Coq: use --coqbin or $COQBIN".to_owned(),
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("the keys are {}", known.join(", ")),
    };
    format!("unknown key `{key}`; {advice}")
}
