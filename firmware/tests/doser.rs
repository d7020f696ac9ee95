//! The doser's tree and its twin do the same, on the host.

use pump::Controller;
use pump::doser::hand::HandDoser;
use pump::doser::tree::Dosing;
use pump::hardware::{Input::*, Output};
use pump::simulator::{BEFORE_WRAP, Board, Change::*, LONG_STORY, Story};

fn edges(mut controller: impl Controller, story: &Story, first_reading: u32) -> Vec<String> {
    let mut edges = Vec::new();
    let mut record = |millis, output: Output, high| edges.push(format!("{millis} {output:?} {}", u8::from(high)));
    Board::new(&mut record).run(&mut controller, story, first_reading);
    edges
}

/// The edges on which both controllers agree, wherever the counter starts.
fn transcript(story: &Story) -> Vec<String> {
    let expected = edges(Dosing::new(), story, 0);
    assert_eq!(edges(Dosing::new(), story, BEFORE_WRAP), expected, "{story:?}");
    assert_eq!(edges(HandDoser::new(), story, 0), expected, "{story:?}");
    assert_eq!(edges(HandDoser::new(), story, BEFORE_WRAP), expected, "{story:?}");
    expected
}

fn times_of(edge: &str, story: &Story) -> Vec<u32> {
    transcript(story).iter().filter_map(|line| line.strip_suffix(edge)?.trim().parse().ok()).collect()
}

#[test]
fn a_run_primes_gives_three_doses_and_flushes() {
    let story = [(0, High(DrySoil)), (300_000, PowerOff)];
    assert_eq!(times_of("Motor 1", &story), [1_300, 1_500, 62_700, 123_900, 185_100]);
    assert_eq!(times_of("Valve 0", &story), [2_500, 63_700, 124_900, 187_400]);
}

#[test]
fn a_blocked_pipe_is_primed_three_times_and_then_hammered() {
    let story = [(0, Blocked(true)), (0, High(DrySoil)), (60_000, PowerOff)];
    assert_eq!(times_of("Motor 1", &story), [1_300, 4_300, 7_300]);
    assert_eq!(times_of("Valve 0", &story), [10_600, 11_200, 11_800, 12_400, 13_000]);
}

#[test]
fn the_twin_agrees_on_the_long_story_and_on_random_ones() {
    transcript(LONG_STORY);
    let mut random = fastrand::Rng::with_seed(2);
    let mut pumpings = 0;
    for _ in 0..300 {
        let mut story = Vec::new();
        let mut time = 0;
        for _ in 0..25 {
            let longest = random.choice([3, 60, 300, 6_000]).unwrap();
            time += 10 * random.u32(..longest);
            story.push(match random.u8(..24) {
                0 => (time, High(OverCurrent)),
                1..=4 => (time, Low(OverCurrent)),
                5..=8 => (time, High(Button)),
                9..=12 => (time, Low(Button)),
                13..=16 => (time, High(DrySoil)),
                17 | 18 => (time, Low(DrySoil)),
                19 | 20 => (time, Battery(random.choice([3299, 3300, 3500, 3501]).unwrap())),
                _ => (time, Blocked(random.bool())),
            });
        }
        story.push((time + 1_000, PowerOff));
        pumpings += transcript(&story).iter().filter(|edge| edge.ends_with("Motor 1")).count();
    }
    assert!(pumpings > 600, "only {pumpings} runs of the motor were compared");
}
