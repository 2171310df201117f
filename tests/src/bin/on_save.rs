//! How long a user waits after saving an edited definition of a real library, compared with `coqc` on its file.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use clap::Parser;
use rocq_mutants_tests::debian_library::DebianLibrary;
use rocq_mutants_tests::harmless_edit::harmless_edit;
use rocq_mutants_tests::lsp_client::{LspClient, STATUS};
use rocq_mutants_tests::{Output, Sandbox};
use serde_json::{Value, json};
use tempfile::TempDir;

const FILES: [(DebianLibrary, &str); 4] = [
    (DebianLibrary::Ssreflect, "theories/seq.v"),
    (DebianLibrary::Ssreflect, "theories/path.v"),
    (DebianLibrary::Stdpp, "theories/list.v"),
    (DebianLibrary::Flocq, "theories/IEEE754/BinarySingleNaN.v"),
];
/// The largest median and 90th percentile of the wait, as shares of one `coqc`, that pass.
const TARGETS: [f64; 2] = [0.2, 1.0];
const PROBE_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Parser)]
struct Options {
    /// A folder that holds the libraries, or gets them; they are only read
    #[arg(long, default_value = "target/libraries")]
    libraries: PathBuf,
    /// A cache for the unedited files, which is filled if it is cold; the edits go to a copy of it
    #[arg(long)]
    cache: Option<PathBuf>,
    /// Only these of seq.v, path.v, list.v and BinarySingleNaN.v
    #[arg(long, value_delimiter = ',')]
    files: Vec<String>,
    /// As in the settings
    #[arg(long, default_value = "default")]
    operators: String,
    /// Verdicts only
    #[arg(long)]
    no_explain: bool,
    #[arg(long, default_value_t = 30)]
    definitions: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Seconds between a definition's last verdict and the next save; other work may still be going on then
    #[arg(long, default_value_t = 3)]
    pause: u64,
}

struct Subject {
    library: DebianLibrary,
    path: &'static str,
    project: Sandbox,
    /// Those with valid mutants, as the server describes them.
    definitions: Vec<Value>,
}

#[derive(Default)]
struct Measurements {
    seconds: Vec<f64>,
    shares_of_coqc: Vec<f64>,
    request_milliseconds: Vec<f64>,
    /// Edits after which something else happened than the same mutants getting the same verdicts anew.
    faults: Vec<String>,
}

fn main() {
    let options = Options::parse();
    let scratch = TempDir::new().expect("a temporary folder");
    let cache = std::path::absolute(options.cache.as_deref().unwrap_or(scratch.path())).expect("a path");
    let is_wanted =
        |path: &str| options.files.is_empty() || options.files.iter().any(|name| Path::new(path).ends_with(name));
    let files = FILES.into_iter().filter(|(_, path)| is_wanted(path));
    let subjects: Vec<_> = files.map(|(library, path)| Subject::analysed(library, path, &options, &cache)).collect();

    let mut drawn: Vec<_> =
        subjects.iter().flat_map(|file| file.definitions.iter().map(|one| (file.path, one))).collect();
    assert!(!drawn.is_empty(), "there is no definition to edit");
    println!("Drawing {} of {} definitions with seed {}.", options.definitions, drawn.len(), options.seed);
    println!("Each gets an edit that keeps its meaning, {} s after the last verdict on the one before.", options.pause);
    fastrand::Rng::with_seed(options.seed).shuffle(&mut drawn);
    drawn.truncate(options.definitions);

    let mut measured = Measurements::default();
    for subject in &subjects {
        let chosen: Vec<_> = drawn.iter().filter(|(path, _)| *path == subject.path).map(|(_, one)| *one).collect();
        if !chosen.is_empty() {
            subject.measure(&chosen, &cache, Duration::from_secs(options.pause), &mut measured);
        }
    }
    println!("\n{:<34}{:>10}{:>10}{:>10}{:>8}", "", "median", "90th", "largest", "count");
    summarise("save to last verdict, s", &mut measured.seconds);
    let shares = summarise("the same, over one coqc", &mut measured.shares_of_coqc);
    summarise("request while checks run, ms", &mut measured.request_milliseconds);
    assert!(measured.faults.is_empty(), "{}", measured.faults.join("\n"));
    assert!(
        shares.iter().zip(TARGETS).all(|(share, target)| *share <= target),
        "the median and the 90th percentile are {shares:.2?} of one coqc, and should be at most {TARGETS:?}"
    );
}

impl Subject {
    fn analysed(library: DebianLibrary, path: &'static str, options: &Options, cache: &Path) -> Self {
        let project = Sandbox::copy_of(library.project_in(&options.libraries));
        let settings = format!("operators = {:?}\nexplain = {}\n", options.operators, !options.no_explain);
        project.write("rocq-mutants.toml", settings);
        let mut subject = Self { library, path, project, definitions: Vec::new() };
        let started = Instant::now();
        let client = subject.open(cache);
        subject.definitions = latest_results(&client).into_iter().filter(|one| valid_mutants(one) > 0).collect();
        let (count, seconds) = (subject.definitions.len(), started.elapsed().as_secs_f64());
        println!("{path}: {count} definitions with valid mutants, analysed in {seconds:.1} s");
        subject
    }

    fn open(&self, cache: &Path) -> LspClient {
        let mut server = self.project.command(&["lsp"]);
        server.env("ROCQ_MUTANTS_CACHE", cache);
        let capabilities = json!({ "experimental": { "rocqMutants": { "results": true, "checked": true } } });
        let mut client = LspClient::launch(server, &self.project.root, json!({ "capabilities": capabilities }));
        client.patience = Duration::from_hours(1);
        client.open(self.path);
        assert_eq!(client.settle()["state"], "idle", "{}", client.status);
        client
    }

    fn measure(&self, definitions: &[&Value], cache: &Path, pause: Duration, measured: &mut Measurements) {
        let coqc = self.time_coqc();
        println!("\n{}: one coqc takes {coqc:.2} s", self.path);
        succeed(Command::new("cp").arg("-a").arg(cache).arg(self.project.cache()));
        let mut client = self.open(&self.project.cache());
        let mut places: Vec<_> =
            definitions.iter().map(|one| client.span(self.path, &one["nameRange"]).start).collect();
        for (index, definition) in definitions.iter().enumerate() {
            client.listen_for(pause);
            let (span, edited) = harmless_edit(client.buffer(self.path), places[index]);
            client.replace(self.path, span.clone(), &edited);
            for later in places.iter_mut().filter(|place| **place >= span.end) {
                *later = *later + edited.len() - span.len();
            }
            let seconds = match self.save_and_wait(&mut client, definition, &mut measured.request_milliseconds) {
                Ok(seconds) => seconds,
                Err(fault) => {
                    println!("{:>28} {fault}", name_of(definition));
                    measured.faults.push(format!("{}: {fault}", name_of(definition)));
                    continue;
                }
            };
            let summary = definition["summary"].as_str().expect("a summary");
            println!("{:>28} {seconds:>8.2} s {:>6.2} of coqc   {summary}", name_of(definition), seconds / coqc);
            measured.seconds.push(seconds);
            measured.shares_of_coqc.push(seconds / coqc);
        }
    }

    fn save_and_wait(
        &self,
        client: &mut LspClient,
        definition: &Value,
        latencies: &mut Vec<f64>,
    ) -> Result<f64, String> {
        let name = name_of(definition);
        client.synchronise();
        client.heard.clear();
        let saved = Instant::now();
        client.save(self.path);
        let (at, checked) = loop {
            let mut news = client.heard.iter().skip_while(|heard| heard.method != STATUS).peekable();
            let has_ended = news.peek().is_some() && client.status["state"] != "working";
            let is_last =
                |params: &Value| params["definition"] == name && params["pending"] == 0 && params["checked"] != 0;
            if let Some(heard) = news.find(|heard| heard.method == "rocq-mutants/checked" && is_last(&heard.params)) {
                break (heard.at, heard.params["checked"].as_u64().expect("a count"));
            }
            if has_ended {
                return Err(format!("it was not checked again: {}", client.status));
            }
            let asked = Instant::now();
            match latencies.len() % 3 {
                0 => drop(client.lenses(self.path)),
                1 => drop(client.hover(self.path, ":=")),
                _ => drop(client.actions(self.path, ":=")),
            }
            latencies.push(asked.elapsed().as_secs_f64() * 1000.0);
            client.listen_for(PROBE_INTERVAL);
        };
        if checked < valid_mutants(definition) {
            return Err(format!("only {checked} mutants were checked again"));
        }
        // The summary would count any proof that the edit broke.
        let line = |definition: &Value| definition["nameRange"]["start"]["line"].clone();
        let now = latest_results(client).into_iter().find(|other| line(other) == line(definition)).unwrap_or_default();
        if now["summary"] != definition["summary"] {
            return Err(format!("{} became {}", definition["summary"], now["summary"]));
        }
        Ok((at - saved).as_secs_f64())
    }

    /// Debian's compiled files stand in for the dependencies, so that nothing else is built.
    fn time_coqc(&self) -> f64 {
        let (_unpacked, theories) = self.library.unpack();
        let [binding, folder, logical_name] = self.library.flags();
        let file = Path::new(self.path).strip_prefix(folder).expect("a file of the library");
        fs::write(theories.join(file), self.project.read(self.path)).expect("a writable folder");
        let started = Instant::now();
        succeed(Command::new("coqc").args(["-q", binding, ".", logical_name]).arg(file).current_dir(theories));
        started.elapsed().as_secs_f64()
    }
}

fn latest_results(client: &LspClient) -> Vec<Value> {
    let results = client.heard_of("rocq-mutants/results");
    results.last().and_then(|file| file["definitions"].as_array()).cloned().unwrap_or_default()
}

fn name_of(definition: &Value) -> &str {
    definition["name"].as_str().expect("a name")
}

fn valid_mutants(definition: &Value) -> u64 {
    ["detected", "missed"].iter().filter_map(|key| definition[key].as_u64()).sum()
}

/// Returns the median and the 90th percentile.
fn summarise(what: &str, values: &mut [f64]) -> [f64; 2] {
    assert!(!values.is_empty(), "nothing was measured");
    values.sort_by(f64::total_cmp);
    let [median, high, largest] = [0.5, 0.9, 1.0].map(|share| {
        let rank = share * (values.len() - 1) as f64;
        let (below, above) = (values[rank.floor() as usize], values[rank.ceil() as usize]);
        below + (above - below) * rank.fract()
    });
    println!("{what:<34}{median:>10.2}{high:>10.2}{largest:>10.2}{:>8}", values.len());
    [median, high]
}

fn succeed(command: &mut Command) {
    let output = Output::of(command);
    assert_eq!(output.code, 0, "{command:?}: {}", output.stderr);
}
