//! The main loop: the session's life, and which specs are open.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use gen_lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId};
use serde_json::{Value, from_value};

use super::buffer::Buffer;
use super::checks::Checks;
use super::diagnostics::Diagnostics;
use super::editor::Editor;
use super::requests::{self, Session};
use super::transport::{Refusal, respond};
use super::{Event, Revision, in_background, uri};
use crate::cli::Exit;

/// How often memory is measured during a compile.
const MEMORY_TICK: Duration = Duration::from_millis(10);
/// How often the files that specs read are looked at. Not every editor tells of their changes.
const DISK_TICK: Duration = Duration::from_millis(500);
/// How long the end waits for requests that are still being answered.
const LAST_ANSWERS: Duration = Duration::from_secs(2);
const MOST_REQUESTS_AT_ONCE: usize = 16;

struct Server {
    editor: Arc<Editor>,
    events: Sender<Event>,
    /// The open specs. The one that the user touched last comes last.
    specs: Vec<Arc<Revision>>,
    checks: Checks,
    diagnostics: Diagnostics,
    waiting: VecDeque<(Request, Session)>,
    answering: usize,
    is_shut_down: bool,
    /// A `shutdown`, which is answered after the requests before it.
    shutdown: Option<RequestId>,
}

pub fn serve(inbox: &Receiver<Event>, events: Sender<Event>) -> Exit {
    let editor = match initialize(inbox) {
        Ok(editor) => editor,
        Err(exit) => return exit,
    };
    let server = Server {
        editor: editor.into(),
        checks: Checks::new(events.clone()),
        events,
        specs: Vec::new(),
        diagnostics: Diagnostics::default(),
        waiting: VecDeque::new(),
        answering: 0,
        is_shut_down: false,
        shutdown: None,
    };
    server.run(inbox)
}

fn initialize(inbox: &Receiver<Event>) -> Result<Editor, Exit> {
    while let Ok(Event::Message(message)) = inbox.recv() {
        match message {
            Message::Request(request) if request.method == "initialize" => {
                respond(request.id, Ok(requests::capabilities()));
                return Ok(Editor::new(&request.params));
            }
            Message::Request(request) => {
                let refusal = Refusal(ErrorCode::ServerNotInitialized, "initialize first".into());
                respond(request.id, Err(refusal));
            }
            Message::Notification(notice) if notice.method == "exit" => return Err(Exit::Failed),
            _ => {}
        }
    }
    Err(Exit::Success)
}

impl Server {
    fn run(mut self, inbox: &Receiver<Event>) -> Exit {
        let mut looked_at_disk = Instant::now();
        let mut ending = None;
        loop {
            let is_busy = self.checks.is_busy();
            let event = inbox.recv_timeout(if is_busy { MEMORY_TICK } else { DISK_TICK });
            if let Some(exit) = event.ok().and_then(|event| self.handle(event)) {
                ending.get_or_insert((exit, Instant::now()));
            }
            if looked_at_disk.elapsed() >= DISK_TICK {
                self.refresh();
                looked_at_disk = Instant::now();
            }
            self.checks.tend(self.specs.last());
            self.start_answers();
            if let Some((exit, since)) = ending
                && (self.answering == 0 || since.elapsed() > LAST_ANSWERS)
            {
                return exit;
            }
        }
    }

    /// Gives the exit code if this ends the session.
    fn handle(&mut self, event: Event) -> Option<Exit> {
        match event {
            Event::EndOfInput => return Some(Exit::Success),
            Event::Message(Message::Notification(notice)) if notice.method == "exit" => {
                return Some(match self.is_shut_down {
                    true => Exit::Success,
                    false => Exit::Failed,
                });
            }
            Event::Message(Message::Notification(notice)) if !self.is_shut_down => {
                // A notification has no reply in which to refuse it.
                if let Err(error) = self.take_notice(notice) {
                    crate::cli::terminal::print(&format!("note: a bad notification: {error}\n"));
                }
            }
            Event::Message(Message::Request(request)) => self.take_request(request),
            Event::Analysed(revision) if !revision.is_cancelled() => {
                (self.diagnostics).show(&self.editor, &revision, &self.specs)
            }
            Event::CheckEnded(revision) => self.checks.end(&revision),
            Event::RequestAnswered => self.answering -= 1,
            Event::Message(_) | Event::Analysed(_) => {}
        }
        None
    }

    fn take_request(&mut self, request: Request) {
        let out_of_turn = |why: &str| Err(Refusal(ErrorCode::InvalidRequest, why.into()));
        match request.method.as_str() {
            _ if self.is_shut_down => respond(request.id, out_of_turn("the server has shut down")),
            "initialize" => respond(request.id, out_of_turn("it is initialized already")),
            "shutdown" => {
                self.specs.iter().for_each(|spec| spec.canceller().cancel());
                self.is_shut_down = true;
                self.shutdown = Some(request.id);
            }
            _ => {
                self.refresh();
                let (editor, specs) = (self.editor.clone(), self.specs.clone());
                self.waiting.push_back((request, Session { editor, specs }));
            }
        }
    }

    fn start_answers(&mut self) {
        while self.answering < MOST_REQUESTS_AT_ONCE
            && let Some((Request { id, method, params }, session)) = self.waiting.pop_front()
        {
            self.answering += 1;
            let events = self.events.clone();
            let answer = move || session.answer(&method, params);
            in_background(answer, move |reply| {
                let bug = || Err(Refusal(ErrorCode::InternalError, "a bug in coverc".into()));
                respond(id, reply.unwrap_or_else(bug));
                let _ = events.send(Event::RequestAnswered);
            });
        }
        if let Some(id) = self.shutdown.take_if(|_| self.answering == 0) {
            respond(id, Ok(Value::Null));
        }
    }

    fn take_notice(
        &mut self,
        Notification { method, params }: Notification,
    ) -> serde_json::Result<()> {
        match method.as_str() {
            "textDocument/didOpen" => self.open(from_value(params)?),
            "textDocument/didChange" => self.change(from_value(params)?),
            "textDocument/didClose" => self.close(from_value(params)?),
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {}
            _ => return Ok(()),
        }
        self.refresh();
        Ok(())
    }

    /// Any other text is data, which matters only to the specs that read it.
    fn open(&mut self, params: DidOpenTextDocumentParams) {
        let item = params.text_document;
        let is_cover = serde_json::json!(item.language_id) == "cover";
        let is_untitled = uri::to_path(item.uri.as_ref()).is_none();
        let buffer = self.editor.keep(self.editor.new_buffer(item));
        let ending = buffer.path.extension();
        if is_cover || ending.map_or(is_untitled, |it| it.eq_ignore_ascii_case("cover")) {
            let before = self.take_spec(&buffer.uri);
            self.revise(buffer, before, self.specs.len());
        }
    }

    fn change(&mut self, params: DidChangeTextDocumentParams) {
        let document = params.text_document;
        let uri = document.text_document_identifier.uri;
        let Some(old) = self.editor.find(|buffer| buffer.uri == uri) else {
            return;
        };
        let buffer = (self.editor).keep(old.changed(document.version, params.content_changes));
        if let before @ Some(_) = self.take_spec(&uri) {
            self.revise(buffer, before, self.specs.len());
        }
    }

    fn close(&mut self, params: DidCloseTextDocumentParams) {
        let uri = params.text_document.uri;
        self.editor.close(&uri);
        if let Some(spec) = self.take_spec(&uri) {
            spec.canceller().cancel();
            (self.diagnostics).replace(&self.editor, &uri, Vec::new(), &self.specs);
        }
    }

    fn take_spec(&mut self, uri: &Uri) -> Option<Arc<Revision>> {
        let at = self.specs.iter().position(|it| it.buffer.uri == *uri)?;
        Some(self.specs.remove(at))
    }

    /// Puts a new revision among the specs, and has it checked.
    fn revise(&mut self, buffer: Arc<Buffer>, before: Option<Arc<Revision>>, at: usize) {
        let revision = Arc::new(Revision::new(&self.editor, buffer, before.as_deref()));
        self.specs.insert(at, revision.clone());
        self.checks.add(revision);
    }

    /// Checks again each spec whose imports or data have changed.
    fn refresh(&mut self) {
        for at in 0..self.specs.len() {
            if !self.is_shut_down && self.specs[at].files.is_stale() {
                let before = self.specs.remove(at);
                self.revise(before.buffer.clone(), Some(before), at);
            }
        }
    }
}
