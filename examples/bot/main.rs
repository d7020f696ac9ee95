//! A shooter's bot, whose tree is `bot.bt`. A debug build loads and reloads that file, and a release build compiles it in.
//!
//! It plays one match. With `--watch` it plays one after another, slowly enough for you to edit the file.

mod game;

use std::time::Duration;
use std::{env, thread};

use bt_core::prelude::*;
use game::*;

#[cfg(debug_assertions)]
bt_script::reloading! { Bots:
    tree Brain for Bot in World<'_> { include "examples/bot/bot.bt" }
}

#[cfg(not(debug_assertions))]
bt! {
    tree Brain for Bot in World<'_> { include "examples/bot/bot.bt" }
}

fn main() {
    if env::args().any(|argument| argument == "--watch") {
        loop {
            let mut brain = Brain::new();
            play(|bot, world| {
                brain.tick(bot, world);
                println!("{brain:?}");
                thread::sleep(Duration::from_millis(100));
                Wake::Now
            });
        }
    }
    let mut brain = Brain::new();
    let lines = play(|bot, world| {
        brain.tick(bot, world);
        brain.next_tick(bot, world)
    });
    println!("{}", lines.join("\n"));
    assert!(lines.iter().any(|line| line.ends_with("build")), "the bot never built anything");
}
