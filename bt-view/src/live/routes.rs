//! What the page can ask. It posts JSON, and `connection.js` is the other side.

use std::sync::Weak;
use std::time::Duration;

use oxhttp::model::StatusCode;
use serde::Deserialize;
use serde_json::json;

use super::breakpoint::Breakpoint;
use super::pages::Page;
use super::watch::{Watch, Watcher};
use super::{Shared, lock};
use crate::escape::visible;
use crate::record::shorten;

const MAX_LISTED: usize = 200;
const MAX_WAIT: Duration = Duration::from_secs(1);

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub(super) enum Question {
    Agents {
        search: String,
    },
    /// Gives the `page` that the others name.
    Watch {
        agent: u64,
    },
    /// Answered after `wait` milliseconds. A browser slows a hidden page's timers, but not its requests.
    News {
        page: u64,
        wait: u64,
        wants_ticks: bool,
        start_over: bool,
    },
    Breakpoint {
        page: u64,
        revision: String,
        breakpoint: Breakpoint,
        is_set: bool,
    },
    Hold {
        page: u64,
    },
    Step {
        page: u64,
    },
    GoOn {
        page: u64,
    },
    Recording {
        page: u64,
    },
    Leave {
        page: u64,
    },
}

/// A status, and the reason in words.
pub(super) type Refusal = (StatusCode, String);

pub(super) fn stopped() -> Refusal {
    (StatusCode::SERVICE_UNAVAILABLE, "the program has stopped its debugger".into())
}

fn conflict(reason: impl Into<String>) -> Refusal {
    (StatusCode::CONFLICT, reason.into())
}

/// The answer is JSON.
pub(super) fn answer(shared: &Weak<Shared>, question: Question) -> Result<String, Refusal> {
    // Before the upgrade, so that a waiting page does not keep a dropped debugger's agents held.
    if let Question::News { wait, .. } = question {
        std::thread::sleep(Duration::from_millis(wait).min(MAX_WAIT));
    }
    let shared = &*shared.upgrade().ok_or_else(stopped)?;
    match question {
        Question::Agents { search } => return Ok(agents(shared, &search)),
        Question::Watch { agent } => {
            let seat = shared.roster.get(agent).ok_or((StatusCode::NOT_FOUND, "that agent has gone".into()))?;
            let name = visible(&shorten(&seat.name));
            let page = lock(&shared.pages).add(|| Watcher::new(seat, &shared.holds)).map_err(conflict)?;
            return Ok(json!({ "page": page, "name": name }).to_string());
        }
        Question::News { page, wants_ticks, start_over, .. } => {
            let news = on_page(shared, page, |page| {
                if start_over {
                    page.start_over();
                }
                page.news(wants_ticks)
            })?;
            return Ok(serde_json::to_string(&news).expect("the news holds only strings, numbers and lists"));
        }
        Question::Recording { page } => {
            let recording = on_page(shared, page, |page| page.recording())?;
            return Ok(recording.ok_or_else(|| conflict("nothing has been recorded yet"))?.to_json());
        }
        Question::Breakpoint { page, revision, breakpoint, is_set } => {
            on_watch(shared, page, |watch| watch.set_breakpoint(&revision, breakpoint, is_set))?.map_err(conflict)?;
        }
        Question::Hold { page } => on_watch(shared, page, |watch| watch.hold(None))?,
        Question::Step { page } => on_watch(shared, page, Watch::step)?,
        Question::GoOn { page } => on_watch(shared, page, Watch::go_on)?,
        Question::Leave { page } => lock(&shared.pages).remove(page),
    }
    Ok("{}".into())
}

fn agents(shared: &Shared, search: &str) -> String {
    let found = shared.roster.search(search, MAX_LISTED);
    let listed = found.first.iter().map(|seat| {
        let is_held = seat.with_watch(|watch| watch.hold.is_some()).unwrap_or(false);
        json!({ "id": seat.id, "name": visible(&shorten(&seat.name)), "isHeld": is_held })
    });
    json!({ "agents": listed.collect::<Vec<_>>(), "matches": found.matches, "total": found.total }).to_string()
}

fn on_page<T>(shared: &Shared, page: u64, work: impl FnOnce(&mut Page) -> T) -> Result<T, Refusal> {
    let mut pages = lock(&shared.pages);
    pages.get(page).map(work).ok_or((StatusCode::GONE, "the page was silent for too long".into()))
}

/// An agent that has gone never ticks again, so a hold on it would only pause the world.
fn on_watch<T>(shared: &Shared, page: u64, work: impl FnOnce(&mut Watch) -> T) -> Result<T, Refusal> {
    let unless_gone =
        |Page { watcher, .. }: &mut Page| watcher.with(|watch| (!watcher.seat.has_gone()).then(|| work(watch)));
    on_page(shared, page, unless_gone)?.ok_or_else(|| conflict("that agent has gone"))
}
