//! Messages on standard input and output.
//!
//! `lsp_server`'s own reader gives up at the first message that is not valid, and allocates whatever length a header
//! claims. So messages are cut apart here.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use bt_lang::limits::MAX_BYTES;
use lsp_server::{ErrorCode, Message};
use serde_json::error::Category;
use serde_json::json;

/// Room for the largest file, with every byte escaped.
const MAX_MESSAGE_BYTES: u64 = 8 * MAX_BYTES as u64;
const MAX_HEADER_BYTES: u64 = 1024;
/// Messages that are read ahead of the server.
const MAX_WAITING: usize = 32;

pub enum Incoming {
    Message(Message),
    Unreadable(ErrorCode, String),
}

/// The editor's messages, until the end of the input or an error after which the next cannot be found.
pub fn listen() -> Receiver<io::Result<Incoming>> {
    let (sender, receiver) = mpsc::sync_channel(MAX_WAITING);
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| read(&mut input).transpose()).try_for_each(|incoming| sender.send(incoming).ok())
    });
    receiver
}

fn read(input: &mut impl BufRead) -> io::Result<Option<Incoming>> {
    let Some(length) = content_length(input)? else { return Ok(None) };
    let mut content = input.take(length);
    if length > MAX_MESSAGE_BYTES {
        io::copy(&mut content, &mut io::sink())?;
        let cause = format!("this message is larger than the limit of {} MiB", MAX_MESSAGE_BYTES >> 20);
        return Ok(Some(Incoming::Unreadable(ErrorCode::InvalidRequest, cause)));
    }
    let mut bytes = Vec::new();
    content.read_to_end(&mut bytes)?;
    Ok(Some(match serde_json::from_slice(&bytes) {
        Ok(message) => Incoming::Message(message),
        Err(error) if error.classify() == Category::Data => {
            Incoming::Unreadable(ErrorCode::InvalidRequest, "this is no request, response or notification".into())
        }
        Err(error) => Incoming::Unreadable(ErrorCode::ParseError, error.to_string()),
    }))
}

/// Reads a message's headers. `None` at the end of the input.
fn content_length(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        match String::from_utf8_lossy(&line).trim().split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => length = value.trim().parse().ok(),
            Some(_) => {}
            None if length.is_some() && line.trim_ascii().is_empty() => return Ok(length),
            None => return Err(io::Error::other("a message has no valid `Content-Length`; `bt lsp` is for an editor")),
        }
    }
}

pub fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

/// Answers a message whose id is unknown, which `lsp_server::Response` cannot express.
pub fn refuse(code: ErrorCode, cause: &str) -> io::Result<()> {
    let response = json!({ "jsonrpc": "2.0", "id": null, "error": { "code": code as i32, "message": cause } });
    let response = response.to_string();
    let mut output = io::stdout().lock();
    write!(output, "Content-Length: {}\r\n\r\n{response}", response.len())?;
    output.flush()
}
