//! The only door to Coq. Outcomes come back as data, and version differences end here.

mod compile;
mod library;
mod marshal;
mod query;
mod repl;
mod shape;
mod toolchain;

pub use compile::{Compilation, Prover, Timed, suggested_using};
pub use library::{Constant, Library, Reference};
pub use query::Located;
pub use repl::{Repl, State};
pub use shape::{Head, Shape};
pub use toolchain::{Tool, Toolchain, Version};

/// What Coq made of a sentence, or of a file.
pub type Reply<T> = std::result::Result<T, Failure>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// Coq's own error message.
    Rejected(String),
    OutOfTime,
    /// Coq died, stalled or ran out of a resource, which says nothing about the text.
    Lost(String),
}

impl Failure {
    /// Whether Coq says that a search for an instance failed.
    pub fn lacks_instance(&self) -> bool {
        let signs = [
            "satisfy the following constraints",
            "class instance",
            "UNDEFINED EVARS",
            "is not a declared",
            "Proof search failed",
        ];
        let unwrapped = self.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        signs.iter().any(|sign| unwrapped.contains(sign))
    }

    fn from_message(message: &str) -> Self {
        let message = message.trim();
        let is_exhausted = ["Out of memory", "User interrupt"].iter().any(|start| message.starts_with(start));
        let causes = ["No space", "quota exceeded", "too large", "Too many open", "Input/output", "Read-only"];
        if is_exhausted || (message.starts_with("System error") && causes.iter().any(|it| message.contains(it))) {
            Self::Lost(message.to_owned())
        } else {
            Self::Rejected(message.to_owned())
        }
    }

    fn from_ending(ending: crate::process::Ending, stderr: &[u8]) -> Self {
        use crate::process::Ending;
        let last_words = String::from_utf8_lossy(stderr);
        match ending {
            Ending::OutOfTime => Self::OutOfTime,
            Ending::OutOfMemory => Self::Lost("Coq needed more than the `memory` setting allows".to_owned()),
            Ending::Stalled => Self::Lost("Coq stalled without an answer".to_owned()),
            Ending::Crashed => Self::Lost("a signal ended Coq".to_owned()),
            Ending::Exited(code) => Self::Lost(format!("Coq exited with status {code}: {}", last_words.trim())),
        }
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Rejected(message) | Self::Lost(message) => formatter.write_str(message),
            Self::OutOfTime => formatter.write_str("Coq ran out of time"),
        }
    }
}
