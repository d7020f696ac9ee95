//! What the pump does, on the host.

use bt_core::inspect::{NodeInfo, Observer};
use bt_core::prelude::*;
use pump::Controller;
use pump::hand::HandController;
use pump::hardware::{Hardware, Input::*, Output};
use pump::simulator::{BEFORE_WRAP, Board, Change::*, LONG_STORY, Story};
use pump::tree::{Context, Irrigation, TreeController};

/// Each change of an output, with its time in milliseconds.
fn edges(controller: &mut impl Controller, story: &Story, first_reading: u32) -> Vec<String> {
    let mut edges = Vec::new();
    let mut record = |millis, output: Output, high| edges.push(format!("{millis} {output:?} {}", u8::from(high)));
    Board::new(&mut record).run(controller, story, first_reading);
    edges
}

/// The edges but for the heartbeat, on which both controllers agree, wherever the counter starts.
fn transcript(story: &Story) -> Vec<String> {
    let mut expected = edges(&mut TreeController::new(), story, 0);
    assert_eq!(edges(&mut TreeController::new(), story, BEFORE_WRAP), expected, "{story:?}");
    assert_eq!(edges(&mut HandController::new(), story, 0), expected, "{story:?}");
    assert_eq!(edges(&mut HandController::new(), story, BEFORE_WRAP), expected, "{story:?}");
    expected.retain(|edge| !edge.contains("Heartbeat"));
    expected
}

/// The tree, with a line for each tick on which a node of interest starts (`+`), ends or is halted (`!`).
#[derive(Default)]
struct Traced {
    tree: Irrigation,
    ticks: Vec<String>,
}

struct Events(Vec<String>);

impl Observer for Events {
    fn enter(&mut self, node: &NodeInfo<'_>) {
        if node.name == "Pump" || node.args.contains("Alarm") {
            self.0.push(format!("+{}", node.name));
        }
    }

    fn result(&mut self, node: &NodeInfo<'_>, status: Status) {
        if ["Over", "Pump", "CloseValve", "Retry"].contains(&node.name) {
            self.0.push(format!("{}:{}", node.name, if status == Status::Success { 'S' } else { 'F' }));
        }
    }

    fn halt(&mut self, node: &NodeInfo<'_>) {
        if node.name == "Pump" {
            self.0.push("!Pump".into());
        }
    }
}

impl Controller for Traced {
    fn step(&mut self, counter: u32, hardware: &mut impl Hardware) -> u32 {
        let mut cx = Context { counter, hardware };
        let mut events = Events(Vec::new());
        self.tree.observed(&mut events).tick(&mut (), &mut cx);
        self.ticks.extend((!events.0.is_empty()).then(|| events.0.join(" ")));
        0
    }
}

fn trace(story: &Story) -> String {
    let [plain, wrapping] = [0, BEFORE_WRAP].map(|first_reading| {
        let mut traced = Traced::default();
        edges(&mut traced, story, first_reading);
        traced.ticks.join(" | ")
    });
    assert_eq!(plain, wrapping);
    plain
}

#[test]
fn a_fault_while_pumping_stops_the_motor_then_closes_the_valve() {
    let story = [(0, High(DrySoil)), (1_000, High(OverCurrent)), (1_100, PowerOff)];
    assert_eq!(trace(&story), "+Pump | Over:S !Pump CloseValve:S +Blink");
    assert_eq!(transcript(&story), ["500 Valve 1", "700 Motor 1", "1000 Motor 0", "1000 Valve 0", "1000 Alarm 1"]);
}

#[test]
fn a_fault_before_the_pump_starts_does_not_halt_it() {
    let story = [(0, High(DrySoil)), (600, High(OverCurrent)), (800, PowerOff)];
    assert_eq!(trace(&story), "Over:S CloseValve:S +Blink");
    assert_eq!(transcript(&story), ["500 Valve 1", "600 Valve 0", "600 Alarm 1"]);
}

#[test]
fn no_flow_is_tried_three_times_and_then_locked_out_for_an_hour() {
    let until = |end| [(0, Blocked(true)), (0, High(DrySoil)), (end, PowerOff)];
    let attempt = "+Pump | !Pump CloseValve:S";
    assert_eq!(trace(&until(3_701_100)), format!("{attempt} | {attempt} | {attempt} Retry:F"));
    let mut valve = transcript(&until(3_702_000));
    valve.retain(|edge| edge.contains("Valve"));
    let times: Vec<_> = valve.iter().map(|edge| edge.split(' ').next().unwrap()).collect();
    assert_eq!(times, ["500", "30700", "35700", "65900", "70900", "101100", "3701190"]);
}

#[test]
fn watering_needs_unbroken_dryness_and_ends_at_the_volume() {
    let story = [(0, High(DrySoil)), (490, Low(DrySoil)), (1_000, High(DrySoil)), (60_000, PowerOff)];
    assert_eq!(transcript(&story), ["1500 Valve 1", "1700 Motor 1", "4200 Motor 0", "4200 Valve 0"]);
}

#[test]
fn a_low_battery_idles_until_it_is_well_above_the_limit() {
    let story =
        [(0, Battery(3299)), (0, High(DrySoil)), (1_000, Battery(3500)), (2_000, Battery(3501)), (2_600, PowerOff)];
    assert_eq!(transcript(&story), ["2510 Valve 1"]);
}

#[test]
fn a_fault_is_latched_until_the_button_is_held() {
    let story = [
        (0, High(OverCurrent)),
        (10, Low(OverCurrent)),
        (10, High(DrySoil)),
        (100, High(Button)),
        (2_000, Low(Button)),
        (2_100, High(Button)),
        (4_700, PowerOff),
    ];
    assert!(transcript(&story).ends_with(&["4000 Alarm 1", "4100 Alarm 0", "4610 Valve 1"].map(String::from)));
}

struct Counted<C> {
    controller: C,
    steps: u32,
    sleeps: bool,
}

impl<C: Controller> Controller for Counted<C> {
    fn step(&mut self, counter: u32, hardware: &mut impl Hardware) -> u32 {
        self.steps += 1;
        self.controller.step(counter, hardware) * u32::from(self.sleeps)
    }
}

#[test]
fn sleeping_skips_most_ticks_and_changes_nothing() {
    let mut awake = Counted { controller: TreeController::new(), steps: 0, sleeps: false };
    let mut tree = Counted { controller: TreeController::new(), steps: 0, sleeps: true };
    let mut hand = Counted { controller: HandController::new(), steps: 0, sleeps: true };
    let expected = edges(&mut awake, LONG_STORY, BEFORE_WRAP);
    assert_eq!(edges(&mut tree, LONG_STORY, BEFORE_WRAP), expected);
    assert_eq!(edges(&mut hand, LONG_STORY, BEFORE_WRAP), expected);
    println!("{} edges, in {} steps of {}", expected.len(), tree.steps, awake.steps);
    assert_eq!(tree.steps, hand.steps);
    assert!(tree.steps < awake.steps / 10);
}

#[test]
fn the_twin_agrees_on_random_stories() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut waterings = 0;
    for _ in 0..300 {
        let mut story = Vec::new();
        let mut time = 0;
        for _ in 0..25 {
            let longest = random.choice([3, 60, 300, 4_000]).unwrap();
            time += 10 * random.u32(..longest);
            story.push(match random.u8(..12) {
                0 => (time, High(OverCurrent)),
                1..=3 => (time, Low(OverCurrent)),
                4 => (time, High(Button)),
                5 => (time, Low(Button)),
                6 | 7 => (time, High(DrySoil)),
                8 => (time, Low(DrySoil)),
                9 => (time, Battery(random.choice([3299, 3300, 3500, 3501]).unwrap())),
                _ => (time, Blocked(random.u8(..4) > 0)),
            });
        }
        story.push((time + 1_000, PowerOff));
        waterings += transcript(&story).iter().filter(|edge| edge.ends_with("Motor 1")).count();
    }
    assert!(waterings > 200, "only {waterings} waterings were compared");
}
