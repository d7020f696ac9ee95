//! Trees that steer a process and not a character: a new player's guide, and the approval of a refund.

use std::time::Duration;

use bt_core::prelude::*;

bt! {
    /// Each step waits for the player, and repeats its hint meanwhile. A cutscene halts the guide, which
    /// then goes on at the same step.
    tree Guide for () in Desk {
        ResumingSequence[
            FirstToEnd[WaitFor::<Moved>, Hint("Move with the stick.")],
            FirstToEnd[WaitFor::<Jumped>, Hint("Press A to jump.")],
            tell("You are ready."),
        ]
    }

    tree Hint(text: &'static str) in Desk {
        Forever< Sequence[tell(text), Wait(5s)] >
    }

    /// A small refund is paid at once. A large one needs a manager's consent within a day.
    tree Refund for Claim in Desk {
        let verdict: Verdict = Verdict { approved: false };

        Selector[
            Sequence[
                Selector[
                    Check(amount <= 50),
                    Sequence[
                        tell("A manager is asked."),
                        FirstToEnd[WaitFor::<Verdict>(=> verdict), Delay(24h)< Fail >],
                        Check(verdict.approved),
                    ],
                ],
                Retry(3)< pay(amount) >,
            ],
            ForceFailure< tell("The claim is refused.") >,
        ]
    }
}

struct Moved;
struct Jumped;

#[derive(Clone)]
struct Verdict {
    approved: bool,
}

#[derive(Blackboard)]
struct Claim {
    amount: u32,
}

#[derive(Default)]
struct Desk {
    now: Timestamp,
    told: Vec<&'static str>,
    /// How many more payments the bank will turn down.
    outages: u32,
    paid: u32,
}

impl Clock for Desk {
    fn now(&self) -> Timestamp {
        self.now
    }
}

#[action]
fn tell(text: &'static str, cx: &mut Desk) {
    println!("{text}");
    cx.told.push(text);
}

#[action]
fn pay(amount: u32, cx: &mut Desk) -> bool {
    if cx.outages > 0 {
        cx.outages -= 1;
        return false;
    }
    println!("{amount} is paid.");
    cx.paid += amount;
    true
}

fn guide_a_player() {
    let mut guide = Guide::new();
    let desk = &mut Desk::default();
    guide.tick(&mut (), desk);
    assert!(!guide.send(&Jumped, &mut (), desk), "that is not this step");
    assert!(guide.send(&Moved, &mut (), desk));
    guide.tick(&mut (), desk);

    guide.halt(&mut (), desk);
    guide.tick(&mut (), desk);
    assert!(guide.send(&Jumped, &mut (), desk));
    assert_eq!(guide.tick(&mut (), desk), Status::Success);
    assert_eq!(desk.told, ["Move with the stick.", "Press A to jump.", "Press A to jump.", "You are ready."]);
}

/// What is paid on a claim, if the manager gives this answer.
fn settle(amount: u32, answer: Option<Verdict>) -> u32 {
    let mut refund = Refund::new();
    let claim = &mut Claim { amount };
    let desk = &mut Desk { outages: 1, ..Desk::default() };
    while refund.tick(claim, desk) == Status::Running {
        desk.now += Duration::from_secs(3_600);
        if let Some(verdict) = &answer {
            refund.send(verdict, claim, desk);
        }
    }
    desk.paid
}

fn main() {
    guide_a_player();
    println!();
    assert_eq!(settle(20, None), 20);
    assert_eq!(settle(900, Some(Verdict { approved: true })), 900);
    assert_eq!(settle(900, Some(Verdict { approved: false })), 0);
    assert_eq!(settle(900, None), 0);
}
