//! The pages that watch an agent, and what each has been sent.
//!
//! A page asks for what is new, so nothing queues up for one that is slow. One that stops asking is dropped.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::breakpoint::Breakpoint;
use super::watch::Watcher;
use crate::escape::visible;
use crate::page::data::{Encoder, Update};
use crate::{Recorder, Recording};

/// How long a page may be silent. A browser that crashes says no goodbye.
const LEASE: Duration = Duration::from_secs(10);
const MAX_PAGES: usize = 16;

#[derive(Default)]
pub(super) struct Pages {
    next_id: u64,
    by_id: HashMap<u64, Page>,
}

pub(super) struct Page {
    pub watcher: Watcher,
    last_heard: Instant,
    shown: Option<Shown>,
}

/// The ticks that a page has, and the encoder that has had them.
struct Shown {
    recording: Recording,
    encoder: Encoder,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct News {
    has_gone: bool,
    is_held: bool,
    cause: Option<Breakpoint>,
    breakpoints: Vec<Breakpoint>,
    revision: String,
    /// How many ticks have ended, unless the program has yet to show the tree.
    ticks: Option<u64>,
    update: Option<Update>,
}

impl Pages {
    pub fn add(&mut self, watcher: impl FnOnce() -> Watcher) -> Result<u64, String> {
        if self.by_id.len() == MAX_PAGES {
            return Err(format!("{MAX_PAGES} pages are watching already, so close one"));
        }
        self.next_id += 1;
        self.by_id.insert(self.next_id, Page { watcher: watcher(), last_heard: Instant::now(), shown: None });
        Ok(self.next_id)
    }

    /// Also renews its lease.
    pub fn get(&mut self, id: u64) -> Option<&mut Page> {
        let page = self.by_id.get_mut(&id)?;
        page.last_heard = Instant::now();
        Some(page)
    }

    pub fn remove(&mut self, id: u64) {
        self.by_id.remove(&id);
    }

    pub fn drop_silent(&mut self, now: Instant) {
        self.by_id.retain(|_, page| now.saturating_duration_since(page.last_heard) < LEASE);
    }
}

impl Page {
    /// The next update is whole, as when an answer has been lost.
    pub fn start_over(&mut self) {
        self.shown = None;
    }

    pub fn news(&mut self, wants_ticks: bool) -> News {
        let shown = self.shown.as_ref().map(|shown| &shown.recording);
        let is_new = |recorder: &&Recorder| shown.is_none_or(|shown| shown.ticks().end != recorder.next_tick());
        let has_gone = self.watcher.seat.has_gone();
        let (mut news, recording) = self.watcher.with(|watch| {
            let news = News {
                has_gone,
                is_held: watch.hold.is_some(),
                cause: watch.hold.as_ref().and_then(|hold| hold.cause.clone()),
                breakpoints: watch.breakpoints.clone(),
                revision: watch.revision.clone(),
                ticks: watch.recorder.as_ref().map(Recorder::next_tick),
                update: None,
            };
            (news, watch.recorder.as_ref().filter(|_| wants_ticks).filter(is_new).map(Recorder::ended_ticks))
        });
        for breakpoint in news.breakpoints.iter_mut().chain(&mut news.cause) {
            if let Breakpoint::Changes { key, .. } = breakpoint {
                *key = visible(key);
            }
        }
        news.update = recording.map(|recording| self.show(recording));
        news
    }

    fn show(&mut self, recording: Recording) -> Update {
        let goes_on = |shown: &Shown| {
            Arc::ptr_eq(&shown.recording.outline, &recording.outline)
                && shown.recording.ticks().end >= recording.ticks().start
        };
        let (update, encoder) = match self.shown.take().filter(goes_on) {
            Some(Shown { recording: old, mut encoder }) => {
                let ticks = (old.ticks().end - recording.ticks().start) as usize;
                (Update::rest(&recording, ticks, old.start.keys.len(), &mut encoder), encoder)
            }
            None => {
                let mut encoder = Encoder::new(recording.outline.clone());
                (Update::whole(&recording, &mut encoder), encoder)
            }
        };
        self.shown = Some(Shown { recording, encoder });
        update
    }

    /// The ticks that the page shows, which are not the latest if it has stopped to look back.
    pub fn recording(&self) -> Option<Recording> {
        self.shown.as_ref().map(|shown| shown.recording.clone())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::super::watch::Watcher;
    use super::super::{Agent, Shared, lock};
    use super::LEASE;

    #[test]
    fn a_silent_page_lets_its_agent_go() {
        let shared = Shared::default();
        let agent = Agent::new(&shared.roster, "guard".into());
        let tree = bt_core::bt! { Succeed };
        let mut pages = lock(&shared.pages);
        let before = Instant::now();
        let page = pages.add(|| Watcher::new(shared.roster.get(0).unwrap(), &shared.holds)).unwrap();
        pages.get(page).unwrap().watcher.with(|watch| watch.hold(None));

        pages.drop_silent(before + LEASE / 2);
        assert!(agent.is_watched() && !agent.begin_tick(&tree));
        pages.drop_silent(Instant::now() + LEASE);
        assert!(!agent.is_watched() && agent.begin_tick(&tree) && pages.get(page).is_none());
    }
}
