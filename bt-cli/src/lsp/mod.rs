//! The language server.
//!
//! It keeps only the open files' text and their last diagnostics. Each request reads its file afresh into a
//! [`unit::Unit`], which takes a few milliseconds, so no answer can be stale.

mod assist;
mod cursor;
mod diagnostics;
mod entries;
mod fixes;
mod navigation;
mod outline;
mod rename;
mod server;
mod symbols;
mod text;
mod transport;
mod unit;
mod uri;
mod workspace;

use std::io;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use lsp_server::Message;

use server::Server;
use transport::Incoming;
pub use workspace::Settings;

/// How often files on disk are looked at. Not every editor can be asked to watch them.
const POLL: Duration = Duration::from_millis(500);

/// Answers an editor until it says `exit`. Fails if it did not ask for a shutdown first, as the protocol has it.
pub fn serve(settings: Settings) -> io::Result<()> {
    let inbox = transport::listen();
    let mut server = Server::new(settings);
    loop {
        // Checking waits until nothing else does, so a burst of keystrokes costs one check.
        let next = match inbox.try_recv() {
            Ok(next) => Ok(next),
            Err(_) => {
                server.publish()?;
                inbox.recv_timeout(POLL)
            }
        };
        match next {
            Ok(incoming) => match incoming? {
                Incoming::Message(Message::Notification(notification)) if notification.method == "exit" => break,
                Incoming::Message(Message::Notification(notification)) => server.hear(notification)?,
                Incoming::Message(Message::Request(request)) => transport::send(server.answer(request))?,
                Incoming::Message(Message::Response(_)) => {}
                Incoming::Unreadable(code, cause) => transport::refuse(code, &cause)?,
            },
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    if server.is_shut_down() { Ok(()) } else { Err(io::Error::other("the editor left without a `shutdown` request")) }
}
