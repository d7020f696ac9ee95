//! The sheep tuned by hand: a state enum, and one parallel system that writes only what changes.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::Time;
use bt_bevy::TickTrees;
use bt_core::Timestamp;

use crate::sheep::{DANGER, Position, SAFETY, Sheep, Wolf, field};

#[derive(Component, Clone, Copy)]
enum Mind {
    Idle,
    Walking(Position),
    Grazing(Timestamp),
    Fleeing,
}

pub fn flock(sheep: u32, grazing: Duration) -> App {
    let mut app = field(sheep, grazing, || Mind::Idle);
    app.add_systems(Update, think.in_set(TickTrees));
    app
}

fn think(mut flock: Query<(&mut Mind, &mut Sheep, &mut Position)>, wolf: Res<Wolf>, time: Res<Time>) {
    let (wolf, now, delta) = (wolf.0, Timestamp::from(time.elapsed()), time.delta_secs());
    flock.par_iter_mut().for_each(|(mut mind, mut sheep, mut position)| {
        let mind = mind.bypass_change_detection();
        let patch = match *mind {
            Mind::Grazing(until) => {
                if now >= until {
                    *mind = Mind::Idle;
                }
                return;
            }
            Mind::Fleeing => None,
            _ if position.is_within(DANGER, wolf) => None,
            Mind::Walking(patch) => Some(patch),
            Mind::Idle => {
                let patch = position.next_patch();
                *mind = Mind::Walking(patch);
                Some(patch)
            }
        };
        if let Some(patch) = patch {
            if position.approach(patch, sheep.speed * delta) {
                sheep.meals += 1;
                *mind = Mind::Grazing(now + sheep.grazing);
            }
        } else {
            position.approach(wolf, -(sheep.speed * 3.0) * delta);
            *mind = Mind::Fleeing;
            if !position.is_within(SAFETY, wolf) {
                sheep.escapes += 1;
                *mind = Mind::Idle;
            }
        }
    });
}
