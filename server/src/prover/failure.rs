//! Why Coq did not accept something, and whether that says anything about the text.

use crate::process::Ending;
use crate::syntax::one_line;

/// As OCaml words them in a `Sys_error`, and names them in a `Unix_error`.
#[rustfmt::skip]
const SHORTAGES: [&str; 14] = [
    "No space", "quota exceeded", "too large", "Too many open", "Input/output", "Read-only", "Cannot allocate",
    "ENOSPC", "EUNKNOWNERR 122", "EFBIG", "EMFILE", "EIO", "EROFS", "ENOMEM",
];

/// What Coq says of a library that it cannot read.
const DAMAGE: [&str; 3] = ["Try to rebuild it", "bad magic number", "inaccessible or corrupted"];
const OUT_OF_MEMORY: &str = "Out of memory";
const PAST_THE_SETTING: &str = "Coq needed more than the `memory` setting allows";

/// What Coq made of a sentence, or of a file.
pub type Reply<T> = std::result::Result<T, Failure>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// Coq's own error message.
    Rejected(String),
    OutOfTime,
    /// Coq died, stalled, ran out of a resource or met a damaged library, which says nothing about the text.
    Lost(String),
}

impl Failure {
    /// Whether Coq says that a search for an instance failed.
    pub fn lacks_instance(&self) -> bool {
        let signs = [
            "satisfy the following constraints",
            "class instance",
            "not find an instance",
            "UNDEFINED EVARS",
            "is not a declared",
            "Proof search failed",
        ];
        let unwrapped = one_line(&self.to_string());
        signs.iter().any(|sign| unwrapped.contains(sign))
    }

    pub fn is_about_universes(&self) -> bool {
        self.to_string().contains("niverse")
    }

    pub fn is_lost(&self) -> bool {
        matches!(self, Self::Lost(_))
    }

    pub(super) fn lacks_memory(&self) -> bool {
        matches!(self, Self::Lost(cause) if cause == PAST_THE_SETTING || cause.starts_with(OUT_OF_MEMORY))
    }

    pub(super) fn from_message(message: &str) -> Self {
        let message = message.trim();
        let starts_with = |starts: &[&str]| starts.iter().any(|start| message.starts_with(start));
        let lacks_resource =
            starts_with(&["System error", "Anomaly"]) && SHORTAGES.iter().any(|it| message.contains(it));
        let is_damaged = starts_with(&["/", "./", "File ", "The file ", "Error when parsing", "when parsing"])
            && DAMAGE.iter().any(|sign| one_line(message).contains(sign));
        if lacks_resource || is_damaged || starts_with(&[OUT_OF_MEMORY, "User interrupt", "Can't open"]) {
            Self::Lost(message.to_owned())
        } else {
            Self::Rejected(message.to_owned())
        }
    }

    pub(super) fn from_ending(ending: Ending, stderr: &[u8]) -> Self {
        let last_words = String::from_utf8_lossy(stderr);
        match ending {
            Ending::OutOfTime => Self::OutOfTime,
            Ending::OutOfMemory => Self::Lost(PAST_THE_SETTING.to_owned()),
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

/// What precedes the error on standard error, and its message. A warning can quote what looks like
/// an error, and runs up to its name in brackets.
pub(super) fn split_at_error(stderr: &str) -> Option<(&str, &str)> {
    let (mut start, mut in_warning, mut found) = (0, false, None);
    for line in stderr.split_inclusive('\n') {
        if line.starts_with("Error:") {
            found = Some((&stderr[..start], &stderr[start + "Error:".len()..]));
            if !in_warning {
                break;
            }
        }
        let is_last = line.trim_end().trim_end_matches("</warning>").ends_with(']');
        in_warning = (in_warning || line.starts_with("Warning:")) && !is_last;
        start += line.len();
    }
    found
}
