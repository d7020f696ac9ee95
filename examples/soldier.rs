//! A shooter's bot: a list of priorities, judged from the top on every tick.
//!
//! Its leaves only take time and write a journal, so that the tree's decisions stand out.

use bt_core::prelude::*;
use bt_core::testing::TestContext;

bt! {
    tree Soldier for Senses in Game {
        ReactiveSwitch[
            Case[Check(stunned), Do("stagger", ticks: 5)],
            Case[Check(stuck_for > 0.0), GetUnstuck(stuck_for)],
            ReactiveSequence[
                // A medkit takes no time, so it does not interrupt what runs below it.
                ForceSuccess< Sequence[Check(hp <= 50 && medkits > 0), Subtree< UseMedkit >] >,
                Subtree< Duties >,
            ],
        ]
    }

    tree Duties for Senses in Game {
        global needs_builder: bool;

        ReactiveSwitch[
            Case[
                Sequence[Check(needs_builder), IsNull(enemy)],
                Sequence[Do("become builder"), Let(false, => needs_builder)],
            ],
            Case[
                Sequence[NotNull(enemy), Check(hp > 20)],
                Selector[Cooldown(6s)< Do("grenade") >, Subtree< Fight >],
            ],
            Case[
                Check(hp <= 20),
                Sequence[Timeout(20s)< Do("retreat", ticks: 2) >, Do("heal"), Let(100, => hp)],
            ],
            Case[Check(!damaged.is_empty()), Subtree< Repair >],
            Case[Check(ammo == 0), Sequence[Do("reload", ticks: 2), Let(30, => ammo)]],
            Case[
                Check(credits >= 100),
                Once< Sequence[Retry(3)< Do("buy armour") >, Let(credits - 100, => credits)] >,
            ],
            ResumingSequence[Do("walk to gate"), Do("walk to tower", ticks: 9)],
        ]
    }

    tree GetUnstuck(seconds: f32) {
        Switch[
            Case[Check(seconds > 10.0), Do("respawn")],
            Case[Check(seconds > 3.0), Selector[Cooldown(3s)< Do("jump") >, Do("crouch")]],
            Rotate[Do("step left"), Do("step right")],
        ]
    }

    tree UseMedkit for Senses in Game {
        Sequence[Do("medkit"), Let(hp + 40, => hp), Let(medkits - 1, => medkits)]
    }

    tree Fight for Senses in Game {
        IfElse[
            Check(ammo > 0),
            Do("shoot", ticks: 9),
            Sequence[
                Wait(300ms, jitter: 200ms),
                RandomChoice(weights: [2, 4, 2])[
                    Cooldown(6s)< Timeout(2s)< Do("flank", ticks: 3) > >,
                    FirstToEnd[Timeout(2s)< Do("charge", ticks: 3) >, Forever< Do("swing") >],
                    Do("throw knife"),
                ],
            ],
        ]
    }

    tree Repair for Senses in Game {
        let building: &'static str = "";

        Sequence[
            Do("draw tool"),
            Finally[ForEach(damaged, => building)< Do(building, ticks: 2) >, Do("stow tool")],
            Let(Vec::new(), => damaged),
        ]
    }
}

#[derive(Blackboard, Default)]
struct Senses {
    hp: u8,
    ammo: u8,
    medkits: u8,
    credits: u32,
    stunned: bool,
    stuck_for: f32,
    enemy: Option<u32>,
    damaged: Vec<&'static str>,
}

#[derive(Blackboard, Default)]
struct Team {
    needs_builder: bool,
}

#[derive(Default)]
struct Game {
    clock: TestContext,
    team: Team,
    journal: Vec<String>,
}

impl Clock for Game {
    fn now(&self) -> Timestamp {
        self.clock.now()
    }
}

impl RandomBits for Game {
    fn random_bits(&mut self) -> u32 {
        self.clock.random_bits()
    }
}

impl Globals for Game {
    type Keys = Team;

    fn globals(&mut self) -> &mut Team {
        &mut self.team
    }
}

/// Stands for an action that takes some ticks.
#[derive(Action)]
struct Do {
    what: &'static str,
    #[bt(default = 1)]
    ticks: u8,
    #[bt(state)]
    done: u8,
}

impl Tick<Game> for Do {
    fn tick(&mut self, game: &mut Game) -> Status {
        self.done += 1;
        let (verb, status) = match self.done {
            done if done == self.ticks => ("", Status::Success),
            1 => ("start ", Status::Running),
            _ => ("still ", Status::Running),
        };
        game.journal.push(format!("{verb}{}", self.what));
        status
    }

    fn halt(&mut self, game: &mut Game) {
        game.journal.push(format!("halt {}", self.what));
    }
}

/// What happens before a tick, how that changes the world, and what the soldier then does.
type Scene = (&'static str, fn(&mut Senses, &mut Team), &'static str);

const SCENES: &[Scene] = &[
    ("calm", |_, _| {}, "walk to gate, start walk to tower"),
    ("enemy seen", |me, _| me.enemy = Some(1), "halt walk to tower, grenade"),
    ("grenade cooling", |_, _| {}, "start shoot"),
    ("hurt", |me, _| me.hp = 45, "medkit, still shoot"),
    ("stunned", |me, _| me.stunned = true, "halt shoot, start stagger"),
    ("stun over", |me, _| me.stunned = false, "halt stagger, start shoot"),
    ("enemy gone", |me, _| me.enemy = None, "halt shoot, start walk to tower"),
    ("stuck", |me, _| me.stuck_for = 1.0, "halt walk to tower, step left"),
    ("still stuck", |me, _| me.stuck_for = 4.0, "jump"),
    ("jump cooling", |_, _| {}, "crouch"),
    ("base damaged", |me, _| (me.stuck_for, me.damaged) = (0.0, vec!["fix turret"]), "draw tool, start fix turret"),
    ("badly hurt", |me, _| me.hp = 10, "halt fix turret, stow tool, start retreat"),
    ("at the base", |me, _| me.damaged.clear(), "retreat, heal"),
    ("builder wanted", |_, team| team.needs_builder = true, "become builder"),
    ("paid", |me, _| me.credits = 250, "buy armour"),
    ("magazine empty", |me, _| me.ammo = 0, "start reload"),
    ("enemy too close", |me, _| me.enemy = Some(2), "halt reload"),
];

fn main() {
    let mut soldier = Soldier::new();
    let mut game = Game::default();
    let mut senses = Senses { hp: 100, ammo: 30, medkits: 1, ..Senses::default() };
    for (event, change, expected) in SCENES {
        change(&mut senses, &mut game.team);
        soldier.tick(&mut senses, &mut game);
        let journal = std::mem::take(&mut game.journal).join(", ");
        println!("{:5} ms  {event:16} {journal}", game.now().as_millis());
        assert_eq!(journal, *expected);
        game.clock.advance(std::time::Duration::from_millis(100));
    }

    let mut nodes = 0;
    soldier.nodes(&mut |_| nodes += 1);
    assert!(nodes >= 60);
    println!("\n{nodes} nodes in {} bytes. Running now:\n{soldier:?}", size_of::<Soldier>());
}
