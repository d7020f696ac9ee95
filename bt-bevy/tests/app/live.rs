//! Agents in the live debugger.

#[allow(dead_code, reason = "bt-view's own tests ask more")]
#[path = "../../../bt-view/tests/live/client.rs"]
mod client;

use std::sync::Arc;

use bt_bevy::{LivePlugin, Watch};
use bt_view::live::Debugger;
use serde_json::json;

use crate::*;

#[test]
fn a_page_watches_holds_and_steps_one_agent() {
    let debugger = Arc::new(Debugger::start().unwrap());
    let mut app = app();
    app.add_plugins((TreePlugin::<Count, Keys, Cx>::new(Update), LivePlugin::<Count, Keys>::new(debugger.clone())));
    let [picked, other] = [(); 2].map(|()| spawn(&mut app, Count::new()));
    app.world_mut().entity_mut(picked).insert(Name::new("guard"));
    run(&mut app, 1);

    let client = client::Client::of(&debugger);
    let listed = || client.ask(json!({ "ask": "agents", "search": "guard" }))["agents"].clone();
    let page = client.watch(listed()[0]["id"].as_u64().unwrap());
    run(&mut app, 2);
    assert!(page.news().to_string().contains("count"));
    page.ask("hold");
    run(&mut app, 2);
    page.ask("step");
    run(&mut app, 2);
    assert_eq!((count(&app, picked), count(&app, other), debugger.is_holding()), (4, 7, true));
    assert!(app.world().get::<Watch<Count>>(other).is_none());

    page.ask("leave");
    run(&mut app, 1);
    assert!(count(&app, picked) == 5 && app.world().get::<Watch<Count>>(picked).is_none());
    app.world_mut().entity_mut(picked).remove::<Brain<Count>>();
    assert_eq!(listed(), json!([]));
}
