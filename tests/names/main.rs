//! Constants, labels, and trees with both ports and a blackboard, in both back ends.

mod constants;
#[allow(dead_code, reason = "these tests need only part of the game")]
#[path = "../script/game.rs"]
mod game;
mod labels;
mod ports_and_blackboard;
#[path = "../support/mod.rs"]
mod support;

/// Asserts that a script is refused for one reason, which starts with `message`.
#[track_caller]
fn assert_refused(text: &str, message: &str) {
    let Err(error) = game::parse(text) else { panic!("this loads: {text}") };
    assert!(matches!(error.diagnostics(), [only] if only.message.starts_with(message)), "{error}");
}
