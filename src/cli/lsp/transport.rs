//! Messages in and out.

use std::io::{self, ErrorKind, Write};
use std::sync::mpsc::Sender;

use lsp_server::{ErrorCode, Message, Notification, RequestId, Response};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Event, in_background};

/// Why a request has no result.
pub struct Refusal(pub ErrorCode, pub String);

pub type Reply<T = Value> = Result<T, Refusal>;

impl From<coverc::Error> for Refusal {
    fn from(error: coverc::Error) -> Self {
        match error.stop() {
            Some(coverc::Stop::Interrupted) => {
                Self(ErrorCode::ContentModified, "the text has changed".into())
            }
            _ => Self(ErrorCode::RequestFailed, error.to_string()),
        }
    }
}

/// Passes on each message of standard input, and then its end.
pub fn listen(events: Sender<Event>) {
    let messages = events.clone();
    let read = move || {
        let mut input = io::stdin().lock();
        loop {
            match Message::read(&mut input) {
                Ok(Some(message)) => _ = messages.send(Event::Message(message)),
                Err(error) if error.kind() == ErrorKind::InvalidData => refuse_unreadable(),
                Ok(None) | Err(_) => return,
            }
        }
    };
    in_background(read, move |_| _ = events.send(Event::EndOfInput));
}

/// The reply has a null id, which `lsp_server` cannot write.
fn refuse_unreadable() {
    let error =
        json!({ "code": ErrorCode::ParseError as i32, "message": "not a JSON-RPC message" });
    let text = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
    let mut output = io::stdout().lock();
    let written = write!(output, "Content-Length: {}\r\n\r\n{text}", text.len());
    let _ = written.and_then(|()| output.flush());
}

/// If the editor has gone, the end of input will say so.
fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

pub fn respond(id: RequestId, reply: Reply) {
    send(match reply {
        Ok(result) => Response::new_ok(id, result),
        Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
    });
}

pub fn notify(method: &str, params: impl Serialize) {
    send(Notification::new(method.into(), params));
}
