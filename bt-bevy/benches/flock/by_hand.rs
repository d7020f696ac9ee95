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

struct Frame {
    wolf: Position,
    now: Timestamp,
    delta: f32,
}

fn think(mut flock: Query<(&mut Mind, &mut Sheep, &mut Position)>, wolf: Res<Wolf>, time: Res<Time>) {
    let frame = &Frame { wolf: wolf.0, now: time.elapsed().into(), delta: time.delta_secs() };
    // The closure is kept small, so that Bevy's loop inlines it.
    flock.par_iter_mut().for_each(move |(mut mind, mut sheep, mut position)| {
        let mind = mind.bypass_change_detection();
        if let Mind::Grazing(until) = *mind {
            if frame.now >= until {
                *mind = Mind::Idle;
            }
        } else if advance(mind, sheep.bypass_change_detection(), &mut position, frame) {
            sheep.set_changed();
        }
    });
}

/// Walks or flees, and says whether `sheep` has changed.
#[inline(never)]
fn advance(mind: &mut Mind, sheep: &mut Sheep, position: &mut Position, frame: &Frame) -> bool {
    if matches!(mind, Mind::Fleeing) || position.is_within(DANGER, frame.wolf) {
        position.approach(frame.wolf, -(sheep.speed * 3.0) * frame.delta);
        let escaped = !position.is_within(SAFETY, frame.wolf);
        *mind = if escaped { Mind::Idle } else { Mind::Fleeing };
        sheep.escapes += u32::from(escaped);
        return escaped;
    }
    let patch = if let Mind::Walking(patch) = *mind {
        patch
    } else {
        let patch = position.next_patch();
        *mind = Mind::Walking(patch);
        patch
    };
    let arrived = position.approach(patch, sheep.speed * frame.delta);
    if arrived {
        sheep.meals += 1;
        *mind = Mind::Grazing(frame.now + sheep.grazing);
    }
    arrived
}
