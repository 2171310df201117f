//! Keeps malformed messages from the LSP library, which would stop reading at the first one.

use std::io;

use bstr::ByteSlice;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tower_lsp_server::jsonrpc::{Id, Request, Response};
use tower_lsp_server::ls_types::request::{Request as _, Shutdown};

/// These take the place of what is not JSON, and of JSON that is no message, so that the client
/// gets an error with a null id.
pub const MALFORMED: &str = "rocq-mutants/malformed";
pub const INVALID: &str = "rocq-mutants/invalid";
const UNKNOWN: &str = "rocq-mutants/unknown";

const PIPE_CAPACITY: usize = 1 << 16;

pub fn well_formed(input: impl AsyncRead + Unpin + Send + 'static) -> impl AsyncRead + Unpin {
    let (reader, writer) = tokio::io::duplex(PIPE_CAPACITY);
    tokio::spawn(forward(BufReader::new(input), writer));
    reader
}

async fn forward(mut input: impl AsyncBufRead + Unpin, mut output: impl AsyncWrite + Unpin) -> io::Result<()> {
    while let Some(length) = read_headers(&mut input).await? {
        let mut body = Vec::new();
        (&mut input).take(length).read_to_end(&mut body).await?;
        // Editors pass on text that is not Unicode, and a lost change would put our copy out of step.
        replace_lone_surrogates(&mut body);
        let body = body.to_str_lossy();
        let body = stand_in(&body).map_or_else(|| Ok(body.into_owned()), |request| serde_json::to_string(&request))?;
        output.write_all(format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes()).await?;
        output.write_all(body.as_bytes()).await?;
    }
    Ok(())
}

/// The length of the next body, or `None` at the end of the input. Anything but that header is passed over.
async fn read_headers(input: &mut (impl AsyncBufRead + Unpin)) -> io::Result<Option<u64>> {
    let mut length = None;
    let mut line = Vec::new();
    while input.read_until(b'\n', &mut line).await? > 0 {
        line.make_ascii_lowercase();
        if let Some((_, value)) = line.rsplit_once_str("content-length:") {
            length = value.to_str_lossy().trim().parse().ok();
        } else if length.is_some() && line.trim_ascii().is_empty() {
            return Ok(length);
        }
        line.clear();
    }
    Ok(None)
}

/// JSON can spell half of a UTF-16 pair, which no Rust string can hold.
fn replace_lone_surrogates(body: &mut [u8]) {
    let mut rest = body;
    while let Some(start) = rest.find_byte(b'\\') {
        rest = &mut rest[start..];
        let unit = |at: usize| u16::from_str_radix(rest.get(at..at + 6)?.strip_prefix(b"\\u")?.to_str().ok()?, 16).ok();
        let length = match (unit(0), unit(6)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => 12,
            (Some(0xD800..0xE000), _) => {
                rest[..6].copy_from_slice(b"\\ufffd");
                6
            }
            _ => rest.len().min(2),
        };
        rest = &mut rest[length..];
    }
}

/// What the library gets in place of a body that it would refuse.
fn stand_in(body: &str) -> Option<Request> {
    let refusal = |method| Some(Request::build(method).id(Id::Null).finish());
    match serde_json::from_str::<Request>(body) {
        // lsp-mode gives it an empty object for parameters.
        Ok(request) if request.method() == Shutdown::METHOD => {
            Some(Request::build(Shutdown::METHOD).id(request.id()?.clone()).finish())
        }
        // The library leaves these without the answer that the specification asks for.
        Ok(request) if request.method().starts_with("$/") => {
            Some(Request::build(UNKNOWN).id(request.id()?.clone()).finish())
        }
        Ok(_) => None,
        Err(_) if serde_json::from_str::<Response>(body).is_ok() => None,
        Err(_) if serde_json::from_str::<serde_json::Value>(body).is_ok() => refusal(INVALID),
        Err(_) => refusal(MALFORMED),
    }
}
