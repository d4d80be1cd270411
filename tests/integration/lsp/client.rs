//! An editor's side of the protocol.

use std::collections::HashMap;
use std::io::{BufReader, Write};
use std::process::{Child, ChildStdin};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

use crate::run::Coverc;

/// Only so that a failure does not hang.
const GIVE_UP: Duration = Duration::from_secs(60);

pub struct Client {
    pub project: Coverc,
    server: Child,
    input: Option<ChildStdin>,
    output: Receiver<Message>,
    /// The last that was published for each URI, until that text changes.
    published: HashMap<String, Vec<Value>>,
    texts: HashMap<String, (i32, String)>,
}

/// The position of the `|` in `needle`, where the rest of it first stands in the text.
pub fn position(text: &str, needle: &str) -> Value {
    let start = text.find(&needle.replace('|', "")).expect(needle);
    let before = &text[..start + needle.find('|').unwrap_or(0)];
    let on_line = before.rsplit('\n').next().unwrap();
    json!({ "line": before.matches('\n').count(), "character": on_line.encode_utf16().count() })
}

fn offset(text: &str, position: &Value) -> usize {
    let [line, units] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let before = Vec::from_iter(text[start..].encode_utf16().take(units));
    start + String::from_utf16(&before).unwrap().len()
}

pub fn covered<'a>(text: &'a str, range: &Value) -> &'a str {
    &text[offset(text, &range["start"])..offset(text, &range["end"])]
}

pub fn apply(text: &str, edits: &Value) -> String {
    let mut edited = text.to_owned();
    for edit in edits.as_array().expect("edits").iter().rev() {
        let [start, end] = ["start", "end"].map(|side| offset(text, &edit["range"][side]));
        edited.replace_range(start..end, edit["newText"].as_str().unwrap());
    }
    edited
}

impl Client {
    pub fn spawn(project: Coverc) -> Self {
        let project = project.file(".keep", "");
        let mut server = project.command(&["lsp", "--stdio"]).spawn().unwrap();
        let mut stdout = BufReader::new(server.stdout.take().unwrap());
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            loop {
                match Message::read(&mut stdout) {
                    Ok(Some(message)) => _ = sender.send(message),
                    Ok(None) => break,
                    // An error with a null id, which is all that the crate cannot read.
                    Err(error) => {
                        let notice = Notification::new("unreadable".into(), error.to_string());
                        _ = sender.send(notice.into());
                    }
                }
            }
        });
        Self {
            project,
            input: server.stdin.take(),
            server,
            output,
            published: HashMap::new(),
            texts: HashMap::new(),
        }
    }

    pub fn start(project: Coverc) -> Self {
        let mut client = Self::spawn(project);
        let can = json!({ "textDocument": { "hover": { "contentFormat": ["markdown"] } } });
        let params = json!({ "rootUri": client.uri(""), "capabilities": can });
        client.request("initialize", params).unwrap();
        client.notify("initialized", json!({}));
        client
    }

    /// With one spec open, which is called `a.cover`.
    pub fn editing(text: &str) -> Self {
        let mut client = Self::start(Coverc::new());
        client.write("a.cover", text);
        client
    }

    /// A name with a colon is a URI already.
    pub fn uri(&self, name: &str) -> String {
        let path = self.project.path(name).display().to_string();
        match name.contains(':') {
            true => name.into(),
            false => format!("file://{}", path.replace(' ', "%20").replace('é', "%C3%A9")),
        }
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.as_ref().unwrap().write_all(bytes).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        let message = Message::from(Notification::new(method.into(), params));
        message.write(self.input.as_mut().unwrap()).unwrap();
    }

    pub fn receive(&mut self) -> Message {
        let message = self.output.recv_timeout(GIVE_UP);
        let message = message.unwrap_or_else(|error| panic!("{error}: {:?}", self.published));
        if let Message::Notification(Notification { params, .. }) = &message
            && let Some(diagnostics) = params["diagnostics"].as_array()
            && let uri = params["uri"].as_str().unwrap()
            && params["version"] == json!(self.texts.get(uri).map(|(version, _)| version))
        {
            self.published.insert(uri.into(), diagnostics.clone());
        }
        message
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        let message = Message::from(Request::new(1.into(), method.into(), params));
        message.write(self.input.as_mut().unwrap()).unwrap();
        loop {
            if let Message::Response(response) = self.receive() {
                return response.response_result;
            }
        }
    }

    /// Opens a file with this text, or changes it to that. Nothing is saved.
    pub fn write(&mut self, name: &str, text: &str) {
        let uri = self.uri(name);
        let version = self.texts.get(&uri).map_or(0, |(version, _)| version + 1);
        if version == 0 {
            let item = json!({ "uri": uri, "languageId": "", "version": 0, "text": text });
            self.notify("textDocument/didOpen", json!({ "textDocument": item }));
        } else {
            let document = json!({ "uri": uri, "version": version });
            let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
            self.notify("textDocument/didChange", params);
        }
        self.published.remove(&uri);
        self.texts.insert(uri, (version, text.into()));
    }

    pub fn close(&mut self, name: &str) {
        let uri = self.uri(name);
        self.texts.remove(&uri);
        let params = json!({ "textDocument": { "uri": uri } });
        self.notify("textDocument/didClose", params);
    }

    /// Waits until a file's diagnostics have just these codes.
    pub fn diagnostics(&mut self, name: &str, codes: &[&str]) -> Vec<Value> {
        loop {
            if let Some(found) = self.published.get(&self.uri(name))
                && found.iter().map(|it| &it["code"]).eq(codes)
            {
                return found.clone();
            }
            self.receive();
        }
    }

    /// A request about the [`position`] of `needle` in an open file, with any `more` params.
    pub fn ask_with(
        &mut self,
        method: &str,
        name: &str,
        needle: &str,
        mut more: Value,
    ) -> Result<Value, ResponseError> {
        let uri = self.uri(name);
        let at = position(&self.texts[&uri].1, needle);
        more["range"] = json!({ "start": at, "end": at });
        more["position"] = at;
        more["textDocument"] = json!({ "uri": uri });
        self.request(&format!("textDocument/{method}"), more)
    }

    pub fn ask(&mut self, method: &str, needle: &str) -> Value {
        self.ask_with(method, "a.cover", needle, json!({})).unwrap()
    }

    /// Closes its input, and gives its exit code.
    pub fn hang_up(&mut self) -> Option<i32> {
        self.input = None;
        self.server.wait().unwrap().code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}
