//! A million villagers, most of them resting: all ticked, and ticked when due, on one thread and with rayon.
//!
//! `cargo run --release --example crowd`, with another number of agents after it if you like.

use std::alloc::System;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use bt_core::prelude::*;
use bt_core::scheduler::{AgentId, Scheduler};
use rayon::prelude::*;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const FRAME: Duration = Duration::from_micros(16_667);

/// Five seconds put the villagers out of step. The next five are timed.
const FRAMES: u32 = 300;

#[derive(Blackboard)]
struct Villager {
    pos: f32,
    goal: f32,
    speed: f32,
    rest_secs: f32,
    trips: u32,
}

/// Each thread has a copy, as a tick takes its context by `&mut`.
#[derive(Clone, Copy)]
struct World {
    now: Timestamp,
}

impl Clock for World {
    fn now(&self) -> Timestamp {
        self.now
    }
}

#[derive(Action)]
struct WalkTo<'a> {
    goal: f32,
    speed: f32,
    pos: &'a mut f32,
}

impl Tick<World> for WalkTo<'_> {
    fn tick(&mut self, _: &mut World) -> Status {
        let gap = self.goal - *self.pos;
        if gap.abs() <= self.speed {
            return Status::Success;
        }
        *self.pos += self.speed.copysign(gap);
        Status::Running
    }
}

bt! {
    tree Errands for Villager in World {
        Sequence[
            Wait(rest_secs),
            WalkTo(goal, speed, => pos),
            Let(-goal, => goal),
            Let(trips + 1, => trips),
        ]
    }
}

type Agent = (Errands, Villager);

fn village(count: usize) -> impl Iterator<Item = Agent> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..count).map(move |_| {
        let speed = 0.8 + 0.6 * rng.f32();
        let rest_secs = 1.0 + 4.0 * rng.f32();
        (Errands::new(), Villager { pos: -5.0, goal: 5.0, speed, rest_secs, trips: 0 })
    })
}

fn scheduled_village(count: usize) -> Scheduler<Agent> {
    let mut crowd = Scheduler::new();
    for agent in village(count) {
        crowd.add(agent);
    }
    crowd
}

fn tick((tree, villager): &mut Agent, mut world: World) {
    tree.tick(villager, &mut world);
}

/// What the scheduler calls for an agent that is due.
fn turn(mut world: World) -> impl FnMut(AgentId, &mut Agent) -> Wake {
    move |_, (tree, villager)| {
        tree.tick(villager, &mut world);
        tree.next_tick(villager, &mut world)
    }
}

fn trips<'a>(agents: impl Iterator<Item = &'a Agent>) -> u64 {
    agents.map(|(_, villager)| u64::from(villager.trips)).sum()
}

/// Prints what a frame costs, and gives the trips that were made.
fn simulate<C>(name: &str, spawn: impl Fn() -> C, frame: impl Fn(&mut C, World), trips: impl Fn(&C) -> u64) -> u64 {
    let heap = Region::new(ALLOCATOR);
    let mut crowd = spawn();
    let mut world = World { now: Timestamp::ZERO };
    let mut five_seconds = || {
        let start = Instant::now();
        for _ in 0..FRAMES {
            world.now += FRAME;
            frame(&mut crowd, world);
        }
        start.elapsed()
    };
    five_seconds();
    let millis = (five_seconds() / FRAMES).as_secs_f64() * 1e3;
    let megabytes = heap.change().bytes_allocated.saturating_sub(heap.change().bytes_deallocated) as f64 / 1e6;
    println!("{name:24} {millis:7.2} ms a frame {megabytes:7.1} MB {:10} trips", trips(&crowd));
    trips(&crowd)
}

fn main() -> ExitCode {
    let Ok(count) = std::env::args().nth(1).map_or(Ok(1_000_000), |count| count.parse::<usize>()) else {
        eprintln!("usage: crowd [NUMBER OF AGENTS]");
        return ExitCode::from(2);
    };
    println!("{count} agents of {} bytes; rayon has {} threads", size_of::<Agent>(), rayon::current_num_threads());
    if cfg!(debug_assertions) {
        println!("This is a debug build: add --release for times that mean something.");
    }

    let spawn = || village(count).collect();
    let count_trips = |crowd: &Vec<Agent>| trips(crowd.iter());
    let one_thread = |crowd: &mut Vec<Agent>, world| crowd.iter_mut().for_each(|agent| tick(agent, world));
    let all_threads = |crowd: &mut Vec<Agent>, world| crowd.par_iter_mut().for_each(|agent| tick(agent, world));
    let expected = simulate("every agent, one thread", spawn, one_thread, count_trips);
    assert_eq!(simulate("every agent, rayon", spawn, all_threads, count_trips), expected);

    let spawn = || scheduled_village(count);
    let count_trips = |crowd: &Scheduler<Agent>| trips(crowd.iter().map(|(_, agent)| agent));
    let one_thread = |crowd: &mut Scheduler<Agent>, world: World| {
        crowd.run(world.now, turn(world));
    };
    let all_threads = |crowd: &mut Scheduler<Agent>, world: World| {
        crowd.batches(world.now).par_bridge().for_each(|batch| {
            batch.run(turn(world));
        });
    };
    assert_eq!(simulate("those due, one thread", spawn, one_thread, count_trips), expected);
    assert_eq!(simulate("those due, rayon", spawn, all_threads, count_trips), expected);
    ExitCode::SUCCESS
}
