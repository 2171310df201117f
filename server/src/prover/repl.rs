//! Talks to one `coqtop`, a sentence at a time.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bstr::ByteSlice;

use super::failure::split_at_error;
use super::{Failure, Prover, Reply, Tool};
use crate::error::Result;
use crate::process::{Cancel, Child, Ending, Usage};

const PROMPT_START: &[u8] = b"<prompt>";
const PROMPT_END: &[u8] = b"</prompt>";
const LOADED: &str = "mutants_loaded.v";
/// The CPU time allowed for a step that checks nothing.
const HOUSEKEEPING: Duration = Duration::from_secs(30);

/// A point that [`Repl::back_to`] can return to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State(u64);

#[derive(Debug)]
pub struct Repl {
    child: Child,
    folder: PathBuf,
    state: State,
    /// After a question: the state before it, and the one after, which is no different.
    asked: Option<(State, State)>,
    /// Where it is to go back to before the next sentence. That takes milliseconds, and a further
    /// step back often follows.
    behind: Option<State>,
    lost: Option<Failure>,
}

impl Repl {
    /// Starts at the top of `file`. It and the paths in `flags` are relative to `folder`.
    pub(super) fn start(
        prover: &Prover,
        folder: &Path,
        file: &Path,
        flags: &[String],
        cancel: &Cancel,
    ) -> Result<Reply<Self>> {
        let invocation = (prover.toolchain.invocation(Tool::Repl).args(flags))
            // Printing goals can take longer than proving them, and `-quiet` does not stop that.
            .args(["-set", "Silent"])
            .args(["-emacs", "-q", "-async-proofs", "off", "-topfile"])
            .args([Path::new(".").join(file)])
            .within_memory(prover.memory_limit)
            .in_folder(folder);
        let child = prover.launcher.spawn(invocation)?;
        let mut repl =
            Self { child, folder: folder.to_owned(), state: State(0), asked: None, behind: None, lost: None };
        Ok(repl.answer(HOUSEKEEPING, false, cancel)?.map(|_| repl))
    }

    /// Runs exactly one sentence and returns what it printed. A failure leaves the state as it
    /// was; so does cancellation, unless the sentence had already passed.
    pub fn send(&mut self, sentence: &[u8], cpu_limit: Duration, cancel: &Cancel) -> Result<Reply<String>> {
        cancel.check()?;
        self.catch_up();
        let before = self.state;
        self.child.write(&[sentence, b"\n"].concat());
        // We may take a full stop for part of a keyword where Coq does not, and it then answers twice.
        let may_be_two = sentence.contains_str(". ");
        let reply = self.answer(cpu_limit, may_be_two, cancel)?.and_then(|(printed, complaints)| {
            let error = split_at_error(&complaints).map(|(_, message)| message);
            // Rocq's REPL answers `Show` by itself, without a new state.
            let is_shown = sentence.starts_with(b"Show") && error.is_none();
            if (self.state != before || is_shown) && !(may_be_two && error.is_some()) {
                return Ok(printed);
            }
            Err(Failure::from_message(error.unwrap_or(&complaints)))
        });
        // A process that has run out of something goes on failing.
        if let Err(lost @ Failure::Lost(_)) = &reply {
            self.lost.get_or_insert(lost.clone());
        }
        Ok(reply)
    }

    /// Runs the sentences as one step. Going back takes time for each step that the REPL has taken.
    pub fn send_all(&mut self, sentences: &[Cow<[u8]>], cpu_limit: Duration, cancel: &Cancel) -> Result<Reply<()>> {
        if sentences.len() > 1 && fs::write(self.folder.join(LOADED), sentences.join(&b'\n')).is_ok() {
            match self.send(format!("Load \"./{LOADED}\".").as_bytes(), cpu_limit, cancel)? {
                // `Load` does not know all commands, such as `Undo`.
                Err(Failure::Rejected(_)) => {}
                reply => return Ok(reply.map(drop)),
            }
        }
        for sentence in sentences {
            if let Err(failure) = self.send(sentence, cpu_limit, cancel)? {
                return Ok(Err(failure));
            }
        }
        Ok(Ok(()))
    }

    /// For a sentence that changes nothing. Going back takes milliseconds, and it needs none.
    pub(super) fn ask(&mut self, question: &[u8], cancel: &Cancel) -> Result<Reply<String>> {
        self.catch_up();
        let before = self.state();
        let reply = self.send(question, HOUSEKEEPING, cancel);
        self.asked = Some((before, self.state));
        reply
    }

    pub fn state(&self) -> State {
        let unchanged = || self.asked.filter(|(_, after)| *after == self.state).map(|(before, _)| before);
        self.behind.or_else(unchanged).unwrap_or(self.state)
    }

    pub fn back_to(&mut self, state: State) -> Reply<()> {
        self.behind = Some(state);
        self.status()
    }

    /// How it was lost, if it was.
    pub fn status(&self) -> Reply<()> {
        self.lost.clone().map_or(Ok(()), Err)
    }

    /// False once the process has died or can no longer be trusted.
    pub fn is_alive(&self) -> bool {
        self.lost.is_none()
    }

    pub fn has_run_out_of_memory(&self) -> bool {
        self.lost.as_ref().is_some_and(Failure::lacks_memory)
    }

    /// Where it works. Its owner removes that.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn memory_limit(&self) -> Option<u64> {
        self.child.memory_limit()
    }

    pub fn usage(&self) -> Usage {
        self.child.usage()
    }

    fn catch_up(&mut self) {
        let Some(state) = self.behind.take().filter(|&state| state != self.state()) else { return };
        self.child.write(format!("BackTo {}.\n", state.0).as_bytes());
        let _ = self.answer(HOUSEKEEPING, false, &Cancel::default());
        if self.state() != state {
            self.lost.get_or_insert(Failure::Lost("Coq could not go back to an earlier state".to_owned()));
        }
    }

    /// Waits for the next prompt, and returns standard output and standard error up to it.
    fn answer(
        &mut self,
        cpu_limit: Duration,
        more_may_follow: bool,
        cancel: &Cancel,
    ) -> Result<Reply<(String, String)>> {
        if let Some(failure) = &self.lost {
            return Ok(Err(failure.clone()));
        }
        match self.child.wait_until(at_prompt, Some(cpu_limit), cancel) {
            Ok(None) => {}
            Ok(Some(Ending::OutOfTime)) => {
                self.interrupt();
                return Ok(Err(Failure::OutOfTime));
            }
            Ok(Some(ending)) => return Ok(Err(self.lose(ending))),
            Err(cancelled) => {
                self.interrupt();
                return Err(cancelled);
            }
        }
        // A message can imitate a prompt, so only a prompt with nothing before it is believed.
        let plain = !more_may_follow && self.child.stderr.trim_start().rfind(PROMPT_START) == Some(0);
        if !plain && let Err(failure) = self.synchronise(HOUSEKEEPING) {
            return Ok(Err(failure));
        }
        Ok(Ok(self.take_output()))
    }

    fn interrupt(&mut self) {
        self.child.interrupt();
        let grace = Duration::from_secs(2);
        match self.child.wait_until(at_prompt, Some(grace), &Cancel::default()) {
            Ok(Some(ending)) => drop(self.lose(ending)),
            _ => drop(self.synchronise(grace)),
        }
        self.take_output();
    }

    /// Provokes an error that no user's text can foresee. The prompt after it is genuine; the
    /// error itself is then cut out of the output.
    fn synchronise(&mut self, cpu_limit: Duration) -> Reply<()> {
        let nonce = format!("sync_{:016x}", fastrand::u64(..));
        self.child.write(format!("Print {nonce}.\n").as_bytes());
        let echoed = |child: &Child| at_prompt(child) && child.stderr.contains_str(&nonce);
        if let Ok(Some(ending)) = self.child.wait_until(echoed, Some(cpu_limit), &Cancel::default()) {
            return Err(self.lose(ending));
        }
        let stderr = &mut self.child.stderr;
        let provoked = stderr.find(&nonce).and_then(|echo| stderr[..echo].rfind(PROMPT_START));
        if let (Some(start), Some(end)) = (provoked, stderr.rfind(PROMPT_START)) {
            stderr.drain(start..end);
        }
        Ok(())
    }

    fn take_output(&mut self) -> (String, String) {
        let stderr = String::from_utf8_lossy_owned(std::mem::take(&mut self.child.stderr));
        let stdout = String::from_utf8_lossy_owned(std::mem::take(&mut self.child.stdout));
        // A prompt reads `<prompt>name < 17 |proofs| 0 < </prompt>`.
        let (complaints, prompt) = stderr.rsplit_once("<prompt>").unwrap_or_default();
        if let Some(Ok(number)) = prompt.split(' ').nth(2).map(str::parse) {
            self.state = State(number);
        }
        // Elsewhere in a line, such a tag is the user's text.
        let untagged = stdout.lines().map(|line| line.trim_start_matches("<infomsg>").trim_end_matches("</infomsg>"));
        (untagged.flat_map(|line| [line, "\n"]).collect(), complaints.to_owned())
    }

    fn lose(&mut self, ending: Ending) -> Failure {
        let ending = if ending == Ending::OutOfTime { Ending::Stalled } else { ending };
        self.lost.insert(Failure::from_ending(ending, &self.child.stderr)).clone()
    }
}

fn at_prompt(child: &Child) -> bool {
    child.stderr.ends_with(PROMPT_END)
}
