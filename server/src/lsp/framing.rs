//! Keeps malformed messages from the LSP library, which would stop reading at the first one.

use std::io;

use bstr::ByteSlice;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tower_lsp_server::jsonrpc::{Id, Request, Response};

/// These take the place of what is not JSON, and of JSON that is no message, so that the client
/// gets an error with a null id.
pub const MALFORMED: &str = "rocq-mutants/malformed";
pub const INVALID: &str = "rocq-mutants/invalid";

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
        if !body.to_str().is_ok_and(is_message) {
            let method = if serde_json::from_slice::<serde_json::Value>(&body).is_ok() { INVALID } else { MALFORMED };
            body = serde_json::to_vec(&Request::build(method).id(Id::Null).finish())?;
        }
        output.write_all(format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes()).await?;
        output.write_all(&body).await?;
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

fn is_message(body: &str) -> bool {
    serde_json::from_str::<Request>(body).is_ok() || serde_json::from_str::<Response>(body).is_ok()
}
