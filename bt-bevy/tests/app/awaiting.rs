//! An agent sleeps while its `async` action waits.

use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Poll, Waker};

use bevy_ecs::entity_disabling::Disabled;
use bt_bevy::Tasks;
use bt_core::task::{Heap, boxed};

use crate::*;

#[derive(Default)]
struct Post {
    letter: Option<u32>,
    waker: Option<Waker>,
    polls: u32,
}

type Shared = Arc<Mutex<Post>>;

#[action]
async fn receive(cx: Shared) -> Option<u32> {
    poll_fn(|task| {
        let mut post = cx.lock().unwrap();
        post.polls += 1;
        post.waker = Some(task.waker().clone());
        post.letter.take().map_or(Poll::Pending, |letter| Poll::Ready(Some(letter)))
    })
    .await
}

#[derive(Message)]
struct Knock;

type Cx<'a> = Context<'a, (&'static mut Tasks<Heap<'static, receive>>, &'static mut Diary)>;

bt! { tree Reader for Keys in Cx<'_> { Race[receive(=> count), Listen::<Knock>< Succeed >] } }

fn waiting_agent() -> (App, Entity, Shared) {
    let mut app = app();
    app.add_plugins(TreePlugin::<Reader, Keys, Cx>::new(Update).broadcast_messages::<Knock>());
    let post = Shared::default();
    let agent = spawn(&mut app, Reader::new());
    app.world_mut().entity_mut(agent).insert(Tasks::new(boxed!(receive, post.clone())));
    run(&mut app, 5);
    (app, agent, post)
}

fn deliver(post: &Shared, letter: u32) {
    let mut post = post.lock().unwrap();
    post.letter = Some(letter);
    post.waker.take().unwrap().wake();
}

#[test]
fn it_is_not_ticked_until_its_future_wakes_it() {
    let (mut app, agent, post) = waiting_agent();
    assert_eq!((post.lock().unwrap().polls, get::<Brain<Reader>>(&app, agent).next_tick()), (1, Wake::OnEvent));
    deliver(&post, 7);
    app.world_mut().write_message(Knock);
    run(&mut app, 1);
    assert_eq!(count(&app, agent), 7);
}

#[test]
fn a_wake_while_it_is_disabled_is_not_lost() {
    let (mut app, agent, post) = waiting_agent();
    app.world_mut().entity_mut(agent).insert(Disabled);
    deliver(&post, 7);
    run(&mut app, 3);
    app.world_mut().entity_mut(agent).remove::<Disabled>();
    run(&mut app, 1);
    assert_eq!(count(&app, agent), 7);
}

#[test]
fn removing_its_brain_drops_the_future() {
    let (mut app, agent, post) = waiting_agent();
    let while_running = Arc::strong_count(&post);
    app.world_mut().entity_mut(agent).remove::<Brain<Reader>>();
    assert_eq!(Arc::strong_count(&post), while_running - 1);
}

#[test]
fn replacing_its_tasks_ends_the_action_whose_future_is_gone() {
    bt! { tree Hopeful for Keys in Cx<'_> { Selector[receive(=> count), Let(9, => count)] } }

    let mut app = app();
    app.add_plugins(TreePlugin::<Hopeful, Keys, Cx>::new(Update));
    let agent = spawn(&mut app, Hopeful::new());
    for expected in [0, 9] {
        app.world_mut().entity_mut(agent).insert(Tasks::new(boxed!(receive, Shared::default())));
        run(&mut app, 3);
        assert_eq!(count(&app, agent), expected);
    }
}
