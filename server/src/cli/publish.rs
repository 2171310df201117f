//! Writes a report where and how it was asked for, and `merge`, which does little else.

use std::path::{Path, PathBuf};

use super::exit::Exit;
use super::output::{self, Destination};
use crate::error::{AtPath, Error, Result};
use crate::report::{self, Format, Report};
use crate::syntax::Source;

#[derive(clap::Args)]
#[command(next_help_heading = "Report")]
pub struct ReportOptions {
    /// The report's format [default: what the name after --output suggests, or human]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write the report to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Exit with 2 only if the score is below this
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    fail_under: Option<f64>,
}

#[derive(clap::Args)]
pub struct Merge {
    /// What `run --format json` wrote, for every shard
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    report: ReportOptions,
}

pub struct Publisher {
    format: Format,
    destination: Destination,
    fail_under: Option<f64>,
}

pub fn merge(arguments: Merge) -> Result<Exit> {
    let publisher = Publisher::new(&arguments.report)?;
    let read = |path: &PathBuf| {
        let name = path.display().to_string();
        let report = Report::from_json(&Source::new(&std::fs::read(path).at(path)?).text());
        let report = report.map_err(|cause| Error::Setup(format!("{name}: {cause}")))?;
        Ok((name, report))
    };
    let parts = arguments.reports.iter().map(read).collect::<Result<_>>()?;
    publisher.publish(&report::merge(parts).map_err(Error::Setup)?)
}

pub fn say_remarks(report: &Report) {
    for remark in report.remarks() {
        output::warn(&remark.place(), &remark.text);
    }
}

impl Publisher {
    pub fn new(options: &ReportOptions) -> Result<Self> {
        let output = options.output.as_deref();
        Ok(Self {
            format: options.format.or_else(|| format_for(output?)).unwrap_or(Format::Human),
            destination: Destination::new(output)?,
            fail_under: options.fail_under,
        })
    }

    pub fn publish(&self, report: &Report) -> Result<Exit> {
        self.destination.write(&report.render(self.format, self.destination.has_colour()))?;
        say_remarks(report);
        if self.format != Format::Human || !matches!(self.destination, Destination::StandardOutput) {
            output::say(&report.headline());
        }
        let score = report.score();
        Ok(match self.fail_under {
            Some(least) if score.percent().is_some_and(|percent| percent < least) => {
                output::say(&format!("the score is below {least}%"));
                Exit::Findings
            }
            None if score.missed > 0 => Exit::Findings,
            _ => Exit::Success,
        })
    }
}

fn format_for(output: &Path) -> Option<Format> {
    match output.extension()?.to_str()? {
        "json" => Some(Format::Json),
        "html" => Some(Format::Html),
        "sarif" => Some(Format::Sarif),
        "md" => Some(Format::Markdown),
        _ => None,
    }
}

fn parse_percent(text: &str) -> std::result::Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("expected a number from 0 to 100")
}
