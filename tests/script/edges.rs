//! Corners of nodes' rules that the case files do not reach, each with its whole trace, in both back ends.

use bt_core::prelude::*;

use crate::game::{Agent, Keys, Walk, World, agent};

/// Each step is `halt`, or a tick at that many milliseconds.
fn play<T: for<'a, 'b> Tree<Keys, World<'a, 'b>> + Inspect>(mut agent: Agent<T>, steps: &str) -> String {
    let step = |step: &str| {
        if let Ok(millis) = step.parse() {
            agent.test.set_time(Timestamp::from_millis(millis));
            let status = agent.tick();
            agent.log.push(format!("{status:?}"));
        } else {
            agent.with(|tree, keys, world| tree.halt(keys, world));
        }
        agent.log.retain(|line| !line.starts_with("start") && line != "stop");
        std::mem::take(&mut agent.log).join(", ")
    };
    steps.split(' ').map(step).collect::<Vec<_>>().join(" | ")
}

macro_rules! traced {
    ($name:ident, $steps:literal, $trace:literal, $($tree:tt)+) => {
        #[test]
        fn $name() {
            bt! { tree Compiled for Keys in World<'_, '_> { $($tree)+ } }
            assert_eq!(play(Agent::new(Compiled::new()), $steps), $trace, "compiled");
            assert_eq!(play(agent(&Compiled::new().source().to_string()), $steps), $trace, "loaded");
        }
    };
}

traced!(a_negative_margin_does_not_let_a_tie_interrupt, "0 0", "walk 2, Running | walk 2, Running",
    Best(margin: -1.0)[Score(hp)< Walk(1, 9) >, Score(8)< Sequence[Let(8, => hp), Walk(2, 9)] >]
);

traced!(a_delay_that_has_started_its_child_ignores_a_clock_that_steps_back, "0 1000 0",
    "Running | walk 1, Running | walk 1, Success",
    Delay(1s)< Walk(1) >
);

traced!(a_cooldown_that_has_started_its_child_ignores_a_clock_that_steps_back, "0 0 500 1000 500",
    "walk 1, Running | walk 1, Success | Failure | walk 1, Running | walk 1, Success",
    ReactiveSwitch[Case[Succeed, Cooldown(1s)< Walk(1) >]]
);

traced!(a_halt_while_a_cooldown_waits_does_not_cool_it_again, "0 900 halt 1000",
    "Info run, Success | Running |  | Info run, Success",
    Cooldown(1s, after: Any, wait: true)< Log("run") >
);

traced!(a_watchdog_whose_test_runs_halts_both_and_skips_the_fallback, "0 0",
    "walk 1, Running | walk 2, halt 2, halt 1, Failure",
    behavior3::Watchdog[Selector[Check(hp == 7), Walk(2)], Sequence[Let(0, => hp), Walk(1, 9)], Log("fallback")]
);

traced!(a_selector_guards_an_aki_sequence_by_any_of_its_children, "0 0 0",
    "walk 1, Running | walk 1, Success | Failure",
    aki::Sequence[aki::Selector[Fail, Check(hp > 0)], Sequence[Walk(1), Let(0, => hp)]]
);

traced!(the_least_of_a_number_and_nan_fails, "0", "Failure", behavior3::Math(Min, [1, f64::NAN], => exact));
