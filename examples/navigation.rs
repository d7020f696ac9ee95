//! Nav2's tree for navigating with replanning and recovery.
//!
//! Its four control nodes are not built in, so each is written here as a user's node. The leaves
//! follow scripts, and each scenario checks the order of their calls.

use std::time::Duration;

use bt_core::prelude::*;

bt! {
    tree Navigate for () in Robot {
        // Each `Fresh` bounds a memory: the round robin's lasts for one goal, the rate's for one attempt.
        Fresh<
            Recovery(retries: 6)[
                Fresh<
                    Pipeline[
                        Rate(1s)< Recovery(retries: 1)[Call("Plan"), Call("ClearGlobal")] >,
                        Recovery(retries: 1)[Call("Follow"), Call("ClearLocal")],
                    ]
                >,
                Sequence[
                    Call("WouldHelp"),
                    #[allow(missing_halt_first, reason = "`NewGoal` only asks")]
                    ReactiveSelector[
                        Call("NewGoal"),
                        RoundRobin[Call("ClearBoth"), Call("Spin"), Call("Wait"), Call("BackUp")],
                    ],
                ],
            ]
        >
    }
}

/// A sequence that ticks its earlier children again, and lets them run beside the later ones.
#[derive(Composite)]
struct Pipeline {
    #[bt(state)]
    furthest: usize,
}

impl<C> Compose<C> for Pipeline {
    fn enter(&mut self, _: &mut C, _: usize) -> Step {
        Step::Tick(0)
    }

    fn after(&mut self, _: &mut C, children: usize, child: usize, result: Status) -> Step {
        match result {
            Status::Running if child >= self.furthest => {
                self.furthest = child;
                Step::Return(result)
            }
            Status::Success | Status::Running if child + 1 < children => Step::Tick(child + 1),
            _ => Step::Return(result),
        }
    }
}

/// Runs its first child. When that fails, it runs the second as a remedy and tries again.
#[derive(Composite)]
struct Recovery {
    retries: u8,
    #[bt(state)]
    used: u8,
    #[bt(state)]
    current: usize,
}

impl<C> Compose<C> for Recovery {
    fn enter(&mut self, _: &mut C, _: usize) -> Step {
        Step::Tick(self.current)
    }

    fn after(&mut self, _: &mut C, _: usize, child: usize, result: Status) -> Step {
        match (child, result) {
            (0, Status::Failure) if self.used < self.retries => self.current = 1,
            (1, Status::Success) => (self.current, self.used) = (0, self.used + 1),
            _ => return Step::Return(result),
        }
        Step::Tick(self.current)
    }
}

/// Rests for `period` after each success of its child.
#[derive(Decorator)]
struct Rate {
    period: Duration,
    #[bt(memory = Timestamp::ZERO)]
    due: Timestamp,
}

impl<C: Clock> Decorate<C> for Rate {
    fn before(&mut self, cx: &mut C) -> Option<Status> {
        (cx.now() < self.due).then_some(Status::Running)
    }

    fn after(&mut self, cx: &mut C, child: Status) -> Status {
        if child == Status::Success {
            self.due = cx.now() + self.period;
        }
        child
    }
}

/// A selector that starts after the child that ended last, and wraps round.
#[derive(Composite)]
struct RoundRobin {
    #[bt(memory = 0)]
    cursor: usize,
    #[bt(state)]
    failures: usize,
}

impl<C> Compose<C> for RoundRobin {
    fn enter(&mut self, _: &mut C, _: usize) -> Step {
        Step::Tick(self.cursor)
    }

    fn after(&mut self, _: &mut C, children: usize, child: usize, result: Status) -> Step {
        if result != Status::Running {
            self.cursor = (child + 1) % children;
        }
        self.failures += usize::from(result == Status::Failure);
        if self.failures == children {
            self.cursor = 0;
        } else if result == Status::Failure {
            return Step::Tick(self.cursor);
        }
        Step::Return(result)
    }

    fn halt(&mut self, _: &mut C) {
        self.cursor = 0;
    }
}

struct Robot {
    now: Timestamp,
    /// Each server's next answers, with the last repeating. The others succeed.
    scripts: Vec<(&'static str, &'static str)>,
    calls: Vec<String>,
}

impl Clock for Robot {
    fn now(&self) -> Timestamp {
        self.now
    }
}

/// Stands for a call to one of the robot's servers.
#[derive(Action)]
struct Call {
    server: &'static str,
}

impl Tick<Robot> for Call {
    fn tick(&mut self, robot: &mut Robot) -> Status {
        let mut answer = "S";
        if let Some((_, script)) = robot.scripts.iter_mut().find(|(server, _)| *server == self.server) {
            answer = &script[..1];
            *script = &script[usize::from(script.len() > 1)..];
        }
        robot.calls.push(format!("{}:{answer}", self.server));
        if answer == "R" { Status::Running } else { Status::from(answer == "S") }
    }

    fn halt(&mut self, robot: &mut Robot) {
        robot.calls.push(format!("!{}", self.server));
    }
}

/// Ticks at each of `millis`, and gives the last result and each tick's calls.
fn drive(
    tree: &mut Navigate,
    title: &str,
    scripts: &[(&'static str, &'static str)],
    millis: &[u64],
) -> (Status, Vec<String>) {
    println!("{title}");
    let mut robot = Robot { now: Timestamp::ZERO, scripts: [scripts, &[("NewGoal", "F")]].concat(), calls: Vec::new() };
    let mut status = Status::Running;
    let mut ticks = Vec::new();
    for &time in millis {
        robot.now = Timestamp::from_millis(time);
        status = tree.tick(&mut (), &mut robot);
        let calls = std::mem::take(&mut robot.calls).join(" ");
        println!("{time:6} ms  {calls} => {status:?}");
        ticks.push(calls);
    }
    (status, ticks)
}

fn main() {
    let tree = &mut Navigate::new();

    let scripts = [("Plan", "RSRS"), ("Follow", "RRRRRS")];
    let (status, ticks) =
        drive(tree, "It replans once a second while it drives.", &scripts, &[0, 100, 200, 1100, 1200, 1300, 1400]);
    assert_eq!(status, Status::Success);
    assert_eq!(
        ticks,
        ["Plan:R", "Plan:S Follow:R", "Follow:R", "Plan:R Follow:R", "Plan:S Follow:R", "Follow:R", "Follow:S"]
    );

    let scripts = [("Plan", "FFSFFS"), ("Follow", "RRS")];
    let (status, ticks) = drive(tree, "Each failure takes the next remedy.", &scripts, &[0, 1000, 1100]);
    assert_eq!(status, Status::Success);
    assert_eq!(
        ticks,
        [
            "Plan:F ClearGlobal:S Plan:F WouldHelp:S NewGoal:F ClearBoth:S Plan:S Follow:R",
            "Plan:F ClearGlobal:S Plan:F !Follow WouldHelp:S NewGoal:F Spin:S Plan:S Follow:R",
            "Follow:S",
        ]
    );

    let (status, ticks) = drive(tree, "It gives up after six remedies.", &[("Plan", "F")], &[0]);
    let remedies: Vec<_> = ticks[0].split("NewGoal:F ").skip(1).filter_map(|rest| rest.split(':').next()).collect();
    assert_eq!((status, ticks[0].matches("Plan").count()), (Status::Failure, 14));
    assert_eq!(remedies, ["ClearBoth", "Spin", "Wait", "BackUp", "ClearBoth", "Spin"]);

    let scripts = [("Plan", "FFS"), ("ClearBoth", "R"), ("NewGoal", "FS")];
    let (status, ticks) = drive(tree, "A new goal interrupts a remedy.", &scripts, &[0, 100]);
    assert_eq!((status, ticks[1].as_str()), (Status::Success, "NewGoal:S !ClearBoth Plan:S Follow:S"));
}
