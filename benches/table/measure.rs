//! Time, bytes and allocations.

use std::alloc::System;
use std::time::Duration;

use bt_benches::{Crowd, Workload};
use cpu_time::ThreadTime;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const SAMPLES: usize = 31;

/// One contender's cost, for one agent in one frame.
pub struct Row {
    pub name: &'static str,
    pub instructions: Option<f64>,
    pub nanos: f64,
    /// Its median time over that of the workload's first contender.
    pub ratio: f64,
    /// The first and third quartiles of that ratio, taken sample by sample.
    pub spread: [f64; 2],
    pub bytes: f64,
    pub allocations: f64,
}

struct Entrant {
    crowd: Box<dyn Crowd>,
    bytes: usize,
    allocations: usize,
    times: Vec<Duration>,
}

fn quartiles(samples: impl Iterator<Item = f64>) -> [f64; 3] {
    let mut samples: Vec<f64> = samples.collect();
    samples.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| samples[samples.len() * quarter / 4])
}

/// The contenders take turns, so that a busy spell of the machine falls on them all.
pub fn contest(workload: &Workload) -> Result<Vec<Row>, String> {
    let enter = |contender: &bt_benches::Contender| {
        // What all agents share, such as a script, is made here and not counted.
        drop((contender.spawn)(1));
        let heap = Region::new(ALLOCATOR);
        let mut crowd = (contender.spawn)(workload.agents);
        (0..workload.warm_up).for_each(|_| crowd.frame());
        let bytes = heap.change().bytes_allocated - heap.change().bytes_deallocated;
        Entrant { crowd, bytes, allocations: 0, times: Vec::with_capacity(SAMPLES) }
    };
    let mut entrants: Vec<Entrant> = workload.contenders.iter().map(enter).collect();
    let frames = workload.frames;
    for _ in 0..SAMPLES {
        for Entrant { crowd, allocations, times, .. } in &mut entrants {
            let heap = Region::new(ALLOCATOR);
            let start = ThreadTime::now();
            (0..frames).for_each(|_| crowd.frame());
            times.push(start.elapsed());
            *allocations += heap.change().allocations + heap.change().reallocations;
        }
    }
    let expected = entrants[0].crowd.checksum();
    let turns = (frames * workload.agents) as f64;
    let first_times = entrants[0].times.clone();
    let [_, first_median, _] = quartiles(first_times.iter().map(Duration::as_secs_f64));
    let row = |(entrant, contender): (Entrant, &bt_benches::Contender)| {
        if entrant.crowd.checksum() != expected {
            let name = contender.name;
            let first = workload.contenders[0].name;
            return Err(format!("in `{}`, `{name}` did not end in the same state as `{first}`", workload.name));
        }
        let [_, median, _] = quartiles(entrant.times.iter().map(Duration::as_secs_f64));
        let [low, _, high] =
            quartiles(entrant.times.iter().zip(&first_times).map(|(own, first)| own.div_duration_f64(*first)));
        Ok(Row {
            name: contender.name,
            instructions: None,
            nanos: median * 1e9 / turns,
            ratio: median / first_median,
            spread: [low, high],
            bytes: entrant.bytes as f64 / workload.agents as f64,
            allocations: entrant.allocations as f64 / turns / SAMPLES as f64,
        })
    };
    entrants.into_iter().zip(workload.contenders).map(row).collect()
}
