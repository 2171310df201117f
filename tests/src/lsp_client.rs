//! A small editor for tests and benchmarks: it keeps buffers, speaks the protocol, and records what it hears.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tower_lsp_server::ls_types::Uri;

use crate::Sandbox;

pub const STATUS: &str = "rocq-mutants/status";

/// Paths are relative to the first workspace folder, or absolute.
pub struct LspClient {
    pub server: Child,
    /// The server's answer to `initialize`.
    pub capabilities: Value,
    /// Every request and notification from the server, oldest first.
    pub heard: Vec<Heard>,
    /// The parameters of the latest status.
    pub status: Value,
    /// What to answer the server's requests with, by method. The default is null.
    pub answers: BTreeMap<&'static str, Value>,
    /// How long to wait for anything before the test fails.
    pub patience: Duration,
    root: PathBuf,
    inbox: Receiver<(Instant, Value)>,
    responses: Vec<Value>,
    diagnostics: BTreeMap<PathBuf, Vec<Value>>,
    buffers: BTreeMap<PathBuf, String>,
    counter: u64,
}

pub struct Heard {
    pub at: Instant,
    pub method: String,
    pub params: Value,
}

impl LspClient {
    /// A client that declares no capabilities.
    pub fn start(sandbox: &Sandbox) -> Self {
        Self::start_with(sandbox, json!({}))
    }

    /// The keys of `params` replace those of the plain `initialize` request, which asks for verdicts only.
    pub fn start_with(sandbox: &Sandbox, params: Value) -> Self {
        Self::launch(sandbox.command(&["lsp"]), &sandbox.root, params)
    }

    pub fn launch(mut command: Command, root: &Path, params: Value) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the server starts");
        let (received, inbox) = channel();
        let output = BufReader::new(server.stdout.take().expect("a pipe"));
        std::thread::spawn(move || read_messages(output, &received));
        let mut client = Self {
            server,
            capabilities: Value::Null,
            heard: Vec::new(),
            status: Value::Null,
            answers: BTreeMap::new(),
            patience: Duration::from_mins(2),
            root: root.to_owned(),
            inbox,
            responses: Vec::new(),
            diagnostics: BTreeMap::new(),
            buffers: BTreeMap::new(),
            counter: 0,
        };
        let (folders, options) = ([client.folder("")], json!({ "explain": false }));
        let mut initialize =
            json!({ "capabilities": {}, "workspaceFolders": folders, "initializationOptions": options });
        initialize.as_object_mut().expect("an object").extend(params.as_object().cloned().unwrap_or_default());
        client.capabilities = client.request("initialize", initialize)["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    pub fn uri(&self, path: impl AsRef<Path>) -> Value {
        json!(Uri::from_file_path(self.root.join(path).components().as_path()))
    }

    pub fn folder(&self, path: &str) -> Value {
        json!({ "uri": self.uri(path), "name": path })
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().expect("an open pipe").write_all(bytes).expect("the server reads");
    }

    pub fn send_body(&mut self, body: &[u8]) {
        self.send_bytes(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// The `result`, or the `error`.
    pub fn try_request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        let id = json!(self.next_number());
        self.send(json!({ "id": id, "method": method, "params": params }));
        let mut response = self.response_to(&id);
        response.get("error").cloned().map_or_else(|| Ok(response["result"].take()), Err)
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.try_request(method, params).unwrap_or_else(|error| panic!("{method} failed: {error}"))
    }

    pub fn response_to(&mut self, id: &Value) -> Value {
        let index = |client: &Self| client.responses.iter().position(|response| response["id"] == *id);
        self.wait_until(&format!("response {id}"), |client| index(client).is_some());
        self.responses.remove(index(self).expect("it has arrived"))
    }

    /// Runs `rocq-mutants.VERB`.
    pub fn execute(&mut self, verb: &str, target: Value) {
        self.run(&json!({ "command": format!("rocq-mutants.{verb}"), "arguments": [target] }));
    }

    /// Runs a lens's or an action's command.
    pub fn run(&mut self, command: &Value) {
        self.request(
            "workspace/executeCommand",
            json!({ "command": command["command"], "arguments": command["arguments"] }),
        );
    }

    pub fn open(&mut self, path: &str) {
        let text = fs::read_to_string(self.root.join(path)).expect("a readable file");
        self.open_as(path, "coq", &text);
    }

    pub fn open_as(&mut self, path: &str, language: &str, text: &str) {
        self.buffers.insert(self.root.join(path), text.to_owned());
        let document =
            json!({ "uri": self.uri(path), "languageId": language, "version": self.next_number(), "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn is_open(&self, path: &str) -> bool {
        self.buffers.contains_key(&self.root.join(path))
    }

    pub fn buffer(&self, path: &str) -> &str {
        &self.buffers[&self.root.join(path)]
    }

    /// Replaces the first `old` in the buffer.
    pub fn edit(&mut self, path: &str, old: &str, new: &str) {
        let start = self.offset_of(path, old);
        self.replace(path, start..start + old.len(), new);
    }

    pub fn append(&mut self, path: &str, text: &str) {
        let end = self.buffer(path).len();
        self.replace(path, end..end, text);
    }

    pub fn replace(&mut self, path: &str, span: std::ops::Range<usize>, text: &str) {
        let range = json!({ "start": self.position(path, span.start), "end": self.position(path, span.end) });
        self.buffers.get_mut(&self.root.join(path)).expect("an open file").replace_range(span, text);
        let document = json!({ "uri": self.uri(path), "version": self.next_number() });
        let changes = json!([{ "range": range, "text": text }]);
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
    }

    pub fn save(&mut self, path: &str) {
        fs::write(self.root.join(path), self.buffer(path)).expect("a writable file");
        self.notify("textDocument/didSave", self.about(path));
    }

    pub fn close(&mut self, path: &str) {
        self.buffers.remove(&self.root.join(path));
        self.notify("textDocument/didClose", self.about(path));
    }

    /// Of a byte in the buffer, in the negotiated encoding.
    pub fn position(&self, path: &str, offset: usize) -> Value {
        let before = &self.buffer(path)[..offset];
        let line = before.rsplit('\n').next().unwrap_or_default();
        let character = match self.capabilities["positionEncoding"].as_str() {
            Some("utf-8") => line.len(),
            Some("utf-32") => line.chars().count(),
            _ => line.encode_utf16().count(),
        };
        json!({ "line": before.matches('\n').count(), "character": character })
    }

    /// The bytes of the buffer that a range covers.
    pub fn span(&self, path: &str, range: &Value) -> std::ops::Range<usize> {
        let buffer = self.buffer(path);
        let offset = |position: &Value| {
            let lines = buffer.split_inclusive('\n').take(position["line"].as_u64().expect("a line") as usize);
            let mut offsets = (lines.map(str::len).sum()..=buffer.len()).filter(|&at| buffer.is_char_boundary(at));
            offsets.find(|&at| self.position(path, at) == *position).expect("a position in the buffer")
        };
        offset(&range["start"])..offset(&range["end"])
    }

    pub fn diagnostics(&self, path: &str) -> &[Value] {
        self.diagnostics.get(&self.root.join(path)).map_or(&[], Vec::as_slice)
    }

    /// Of the files that have some, relative to the first folder.
    pub fn all_diagnostics(&self) -> BTreeMap<PathBuf, Vec<Value>> {
        let files = self.diagnostics.iter().filter(|(_, diagnostics)| !diagnostics.is_empty());
        files.map(|(path, all)| (path.strip_prefix(&self.root).unwrap_or(path).to_owned(), all.clone())).collect()
    }

    pub fn lenses(&mut self, path: &str) -> Vec<Value> {
        self.request("textDocument/codeLens", self.about(path)).as_array().cloned().unwrap_or_default()
    }

    pub fn lens_titles(&mut self, path: &str) -> Vec<String> {
        self.lenses(path).iter().map(|lens| lens["command"]["title"].as_str().expect("a title").to_owned()).collect()
    }

    /// At the start of the first `needle`.
    pub fn hover(&mut self, path: &str, needle: &str) -> Value {
        self.hover_at(path, self.offset_of(path, needle))
    }

    pub fn hover_at(&mut self, path: &str, offset: usize) -> Value {
        let mut params = self.about(path);
        params["position"] = self.position(path, offset);
        self.request("textDocument/hover", params)
    }

    /// At the start of the first `needle`.
    pub fn actions(&mut self, path: &str, needle: &str) -> Vec<Value> {
        let (mut params, position) = (self.about(path), self.position(path, self.offset_of(path, needle)));
        params["range"] = json!({ "start": position, "end": position });
        params["context"] = json!({ "diagnostics": [] });
        self.request("textDocument/codeAction", params).as_array().cloned().unwrap_or_default()
    }

    /// The parameters of all that was heard with this method.
    pub fn heard_of(&self, method: &str) -> Vec<&Value> {
        self.heard.iter().filter(|heard| heard.method == method).map(|heard| &heard.params).collect()
    }

    /// Waits for a message with this method, and takes the oldest out of `heard`.
    pub fn take(&mut self, method: &str) -> Value {
        let index = |client: &Self| client.heard.iter().position(|heard| heard.method == method);
        self.wait_until(method, |client| index(client).is_some());
        self.heard.remove(index(self).expect("it has arrived")).params
    }

    /// Waits until the server has reacted to all that was sent.
    pub fn synchronise(&mut self) {
        // The server publishes between requests, and the first answer can overtake that.
        for _ in 0..3 {
            self.lenses("no such file");
        }
    }

    /// Waits for the end of the work that the messages so far have caused, and returns the status.
    pub fn settle(&mut self) -> Value {
        self.synchronise();
        self.wait_until("the end of the work", |client| client.status["state"] != "working");
        self.status.clone()
    }

    pub fn wait_until(&mut self, what: &str, mut has_happened: impl FnMut(&Self) -> bool) {
        let deadline = Instant::now() + self.patience;
        while !has_happened(self) {
            assert!(Instant::now() < deadline, "waited in vain for {what}; the status is {}", self.status);
            self.receive(Duration::from_millis(50));
        }
    }

    pub fn listen_for(&mut self, duration: Duration) {
        let end = Instant::now() + duration;
        while let Some(left) = end.checked_duration_since(Instant::now()) {
            self.receive(left);
        }
    }

    /// Says `shutdown` and `exit`, and returns the exit code.
    pub fn quit(&mut self) -> Option<i32> {
        self.request("shutdown", Value::Null);
        self.notify("exit", Value::Null);
        self.exit_code()
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        let deadline = Instant::now() + self.patience;
        loop {
            match self.server.try_wait().expect("a child") {
                Some(status) => return status.code(),
                None => assert!(Instant::now() < deadline, "the server does not end"),
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn about(&self, path: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(path) } })
    }

    fn offset_of(&self, path: &str, needle: &str) -> usize {
        self.buffer(path).find(needle).unwrap_or_else(|| panic!("{path} has no {needle:?}"))
    }

    fn next_number(&mut self) -> u64 {
        self.counter += 1;
        self.counter
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        message.as_object_mut().expect("an object").retain(|key, value| key != "params" || !value.is_null());
        self.send_body(message.to_string().as_bytes());
    }

    fn receive(&mut self, timeout: Duration) {
        let (at, mut message) = match self.inbox.recv_timeout(timeout) {
            Ok(received) => received,
            Err(RecvTimeoutError::Timeout) => return,
            Err(RecvTimeoutError::Disconnected) => panic!("the server has ended: {:?}", self.server.wait()),
        };
        let Some(method) = message["method"].as_str().map(str::to_owned) else { return self.responses.push(message) };
        let params = message["params"].take();
        if let Some(id) = message.get("id") {
            self.send(json!({ "id": id, "result": self.answers.get(method.as_str()) }));
        } else if method == STATUS {
            self.status = params.clone();
        } else if method == "textDocument/publishDiagnostics" {
            let uri: Uri = serde_json::from_value(params["uri"].clone()).expect("a URI");
            let diagnostics = params["diagnostics"].as_array().expect("a list").clone();
            self.diagnostics.insert(uri.to_file_path().expect("a file").into_owned(), diagnostics);
        }
        self.heard.push(Heard { at, method, params });
    }
}

impl Drop for LspClient {
    /// The end of its input makes the server clean up and end.
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        let _ = self.server.wait();
    }
}

fn read_messages(mut output: impl BufRead, received: &Sender<(Instant, Value)>) -> Option<()> {
    loop {
        let headers: Vec<String> =
            (&mut output).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let length =
            headers.first()?.strip_prefix("Content-Length: ").expect("nothing but messages on standard output");
        let body = (&mut output).take(length.parse().expect("a length"));
        received.send((Instant::now(), serde_json::from_reader(body).ok()?)).ok()?;
    }
}
