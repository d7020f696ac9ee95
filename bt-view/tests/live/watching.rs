//! Listing agents, and following one.

use std::cell::Cell;
use std::fmt;

use bt_core::prelude::*;
use bt_view::Recording;
use bt_view::live::{Agent, Debugger};
use serde_json::{Value, json};

use crate::client::Client;

fn length(list: &Value) -> usize {
    list.as_array().unwrap().len()
}

#[test]
fn agents_are_listed_and_searched_while_they_live() {
    let debugger = Debugger::start().unwrap();
    let mut agents: Vec<_> = (0..600).map(|index| debugger.agent(format!("Örc {index}"))).collect();
    let client = Client::of(&debugger);
    let search = |search| client.ask(json!({ "ask": "agents", "search": search }));
    assert_eq!((length(&search("")["agents"]), &search("")["matches"]), (200, &json!(600)));

    let _clone = agents.pop().unwrap().clone();
    agents.truncate(590);
    let found = json!({ "agents": [{ "id": 599, "name": "Örc 599", "isHeld": false }], "matches": 1, "total": 591 });
    assert_eq!((search(" 599 öRC"), &search("598")["matches"]), (found, &json!(0)));
}

#[test]
fn only_a_watched_agent_is_recorded() {
    #[derive(Default)]
    struct Counted(Cell<u32>);

    impl fmt::Debug for Counted {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            self.0.set(self.0.get() + 1);
            f.write_str("()")
        }
    }

    let debugger = Debugger::start().unwrap();
    let mut crowd = ["a", "b"].map(|name| (debugger.agent(name), bt! { Succeed }, Counted::default()));
    let mut tick_and_count = || {
        crowd.each_mut().map(|(agent, tree, keys)| {
            assert_eq!(agent.tick(tree, keys, &mut ()), Status::Success);
            keys.0.get()
        })
    };
    let client = Client::of(&debugger);
    assert_eq!(tick_and_count(), [0, 0]);
    let [first, second] = [client.watch(1), client.watch(1)];
    assert_eq!(tick_and_count(), [0, 1]);
    first.ask("leave");
    assert_eq!(tick_and_count(), [0, 2]);
    second.ask("leave");
    assert_eq!(tick_and_count(), [0, 2]);
}

#[test]
fn a_page_gets_each_tick_once_and_a_slow_one_only_the_latest() {
    let debugger = Debugger::start().unwrap();
    let agent = debugger.agent("guard");
    let mut tree = bt! { let laps: u32 = 0; Let(laps + 1, => laps) };
    let mut run = |ticks| (0..ticks).for_each(|_| _ = agent.tick(&mut tree, &mut (), &mut ()));
    let client = Client::of(&debugger);
    let page = client.watch(0);
    let news = || {
        let update = page.news()["update"].take();
        (update["tree"].is_object(), update["firstTick"].as_u64().unwrap(), length(&update["events"]))
    };
    assert_eq!(page.news()["ticks"], Value::Null);
    run(3);
    assert_eq!((news(), &page.news()["update"]), ((true, 0, 3), &Value::Null));
    run(3_598);
    assert_eq!(news(), (false, 1, 3_598));

    // It has stopped to look back, and downloads what it shows.
    run(5_000);
    assert_eq!(page.condition()["ticks"], 8_601);
    assert_eq!(Recording::from_json(&page.ask("recording").to_string()).unwrap().ticks(), 1..3_601);
    assert_eq!(news(), (true, 5_001, 3_600));

    // Another asks, and never reads the answer.
    let question = client.watch(0).news_question(true).to_string();
    let _unread = client.open("POST", &client.path, &client.host_header(), &question);
    run(2);
    assert_eq!(news(), (false, 5_003, 2));
}

#[test]
fn a_host_can_tick_agents_as_observers_on_several_threads() {
    let debugger = Debugger::start().unwrap();
    let agents = ["a", "b"].map(|name| debugger.agent(name));
    let client = Client::of(&debugger);
    let pages = [client.watch(0), client.watch(1)];
    let host = |agent: &Agent| {
        let mut observer: Box<dyn bt_core::inspect::Observer + Send + Sync> = Box::new(agent.clone());
        let mut tree = bt! { Check(2 > 1 && 1 > 2) };
        for tick in 0..200 {
            assert!(agent.begin_tick(&tree));
            tree.observed(&mut *observer).tick(&mut (), &mut ());
            agent.end_tick(&tree, |recorder| _ = recorder.key("tick", &tick));
        }
    };
    std::thread::scope(|scope| {
        let threads = agents.each_ref().map(|agent| scope.spawn(|| host(agent)));
        while !threads.iter().all(|thread| thread.is_finished()) {
            pages[0].news();
        }
    });
    drop(agents);
    for page in pages {
        assert_eq!(page.news()["hasGone"], true);
        let recording = Recording::from_json(&page.ask("recording").to_string()).unwrap();
        assert_eq!((recording.ticks(), recording.failure().unwrap().reason()), (0..200, "failed at `1 > 2`"));
    }
}
