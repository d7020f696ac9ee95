//! A patrol written in AkiBTDSL, on a simulated navigation agent.
//!
//! It runs `patrol.aki`, or the script named on the command line. AkiBT's engine-free leaves come from
//! `bt_script::aki`, and the three that need an engine are written here.

use std::time::Duration;

use bt_core::Level;
use bt_core::prelude::*;
use bt_script::{Script, aki, dictionary};
use glam::Vec3;

const FRAME: Duration = Duration::from_millis(20);
const SPEED: f32 = 3.5;

dictionary! {
    Patrol {
        includes: [aki::Leaves],
        nodes: [TransformGetPosition, NavmeshSetDestination, NavmeshStopAgent],
        types: [Vec3, Object],
        context: [Clock, RandomBits, Logger],
    }
}

/// A body in the world. Where a script gives none, it means its own.
#[derive(Clone, Copy)]
struct Object(usize);

#[derive(Default)]
struct Body {
    position: Vec3,
    destination: Vec3,
    is_stopped: bool,
}

struct World {
    bodies: Vec<Body>,
    ticking: Object,
    now: Timestamp,
    random: fastrand::Rng,
    messages: usize,
}

impl World {
    fn body(&mut self, object: Option<Object>) -> &mut Body {
        &mut self.bodies[object.unwrap_or(self.ticking).0]
    }

    fn advance(&mut self) {
        self.now += FRAME;
        for body in self.bodies.iter_mut().filter(|body| !body.is_stopped) {
            body.position = body.position.move_towards(body.destination, SPEED * FRAME.as_secs_f32());
        }
    }
}

impl Clock for World {
    fn now(&self) -> Timestamp {
        self.now
    }
}

impl RandomBits for World {
    fn random_bits(&mut self) -> u32 {
        self.random.u32(..)
    }
}

impl Logger for World {
    fn log(&mut self, _: Level, message: std::fmt::Arguments<'_>) {
        self.messages += 1;
        println!("{:5.1} s  {message}", self.now.as_secs_f64());
    }
}

/// Reads where a body is.
#[derive(Action)]
struct TransformGetPosition<'a> {
    #[bt(default)]
    target: Option<Object>,
    store_result: &'a mut Vec3,
}

impl Tick<World> for TransformGetPosition<'_> {
    fn tick(&mut self, world: &mut World) -> Status {
        *self.store_result = world.body(self.target).position;
        Status::Success
    }
}

/// Sends a body somewhere, and does not wait for it to arrive.
#[derive(Action)]
struct NavmeshSetDestination {
    #[bt(default)]
    agent: Option<Object>,
    destination: Vec3,
}

impl Tick<World> for NavmeshSetDestination {
    fn tick(&mut self, world: &mut World) -> Status {
        world.body(self.agent).destination = self.destination;
        Status::Success
    }
}

/// Stops a body, or lets it go on.
#[derive(Action)]
struct NavmeshStopAgent {
    #[bt(default)]
    agent: Option<Object>,
    is_stopped: bool,
}

impl Tick<World> for NavmeshStopAgent {
    fn tick(&mut self, world: &mut World) -> Status {
        world.body(self.agent).is_stopped = self.is_stopped;
        Status::Success
    }
}

fn main() -> Result<(), bt_script::Error> {
    let own = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/patrol.aki");
    let mut guard = Script::<(), Patrol>::load(std::env::args_os().nth(1).unwrap_or(own.into()))?.instance();
    let mut world = World {
        bodies: vec![Body::default()],
        ticking: Object(0),
        now: Timestamp::ZERO,
        random: fastrand::Rng::with_seed(7),
        messages: 0,
    };
    let mut arrivals = 0;
    while world.now < Timestamp::from_secs(40) {
        let was_stopped = world.body(None).is_stopped;
        guard.tick(&mut (), &mut world);
        let Body { position, destination, is_stopped } = *world.body(None);
        if is_stopped && !was_stopped {
            let gap = position.distance(destination);
            println!("{:5.1} s  stopped at {position:.1}, {gap:.2} m from {destination:.1}", world.now.as_secs_f64());
            assert!((1.9..=2.0).contains(&gap), "it stops as soon as it is within two metres");
            arrivals += 1;
        }
        world.advance();
    }
    assert_eq!((world.messages, arrivals), (4, 4), "it picks a spot every ten seconds, and reaches each");
    Ok(())
}
