//! A debugger for a running program, in a browser.
//!
//! ```
//! use bt_core::prelude::*;
//! use bt_view::live::Debugger;
//!
//! let debugger = Debugger::start()?;
//! println!("{}", debugger.url());
//!
//! let mut tree = bt! { Sequence[Succeed, Fail] };
//! let agent = debugger.agent("guard 1");
//! // In place of `tree.tick(..)`:
//! assert_eq!(agent.tick(&mut tree, &mut (), &mut ()), Status::Failure);
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! The server has threads of its own. They share a lock with an agent only while a page watches it, and under that lock
//! they only copy its latest ticks by reference: they never wait there for a page.

mod agent;
mod breakpoint;
mod pages;
mod roster;
mod routes;
mod server;
mod watch;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, io};

pub use agent::Agent;
use pages::Pages;
use roster::Roster;

/// The server, and its list of agents. Dropping it lets them all go on, unwatched.
///
/// It listens on loopback only, and answers only its own page at [`url`](Self::url), which holds a random token.
/// The port stays open until the program ends. The [module](self) has an example.
pub struct Debugger {
    shared: Arc<Shared>,
    url: String,
}

/// What the server's threads reach, for as long as the debugger lives.
#[derive(Default)]
struct Shared {
    roster: Arc<Roster>,
    pages: Mutex<Pages>,
    /// How many agents are held.
    holds: Arc<AtomicUsize>,
}

impl Debugger {
    /// Starts the server on a free port.
    ///
    /// # Errors
    /// If the system gives no port, thread or random bytes.
    pub fn start() -> io::Result<Self> {
        Self::start_on(0)
    }

    /// Starts the server on `port`, as for an SSH tunnel. 0 is any free one.
    ///
    /// ```
    /// let debugger = bt_view::live::Debugger::start_on(0)?;
    /// assert!(debugger.url().starts_with("http://127.0.0.1:"));
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`start`](Self::start), or if the port is taken.
    pub fn start_on(port: u16) -> io::Result<Self> {
        let shared = Arc::default();
        let url = server::start(&shared, port)?;
        Ok(Self { shared, url })
    }

    /// The page's address. Whoever has it, on this machine, can read the agents' keys and hold them.
    #[must_use]
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Lists one more agent, until the handle and its clones are dropped. Names need not differ.
    #[must_use]
    pub fn agent(&self, name: impl Into<String>) -> Agent {
        Agent::new(&self.shared.roster, name.into())
    }

    /// Whether a break holds any agent. A program may then pause its world and its clock. It takes no lock.
    ///
    /// ```
    /// # let debugger = bt_view::live::Debugger::start()?;
    /// # let mut frames = 0;
    /// if !debugger.is_holding() {
    ///     frames += 1;
    /// }
    /// # assert_eq!(frames, 1);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    #[must_use]
    pub fn is_holding(&self) -> bool {
        self.shared.holds.load(Ordering::Relaxed) > 0
    }
}

/// Without the token, which does not belong in a log.
impl fmt::Debug for Debugger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Debugger").field("is_holding", &self.is_holding()).finish_non_exhaustive()
    }
}

/// A panic in a key's `Debug` leaves at worst a tick without its keys, so it need not end the debugging.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
