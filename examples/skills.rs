//! Skills as trees: finding enemies, a spell with a cast time, and a timed buff that answers hits.

use std::time::Duration;

use bt_core::prelude::*;

bt! {
    /// Burns every enemy nearby, one and a half seconds after it is cast.
    tree FlameNova for Caster in Arena {
        let targets: Vec<RoleId> = Vec::new();
        let target: RoleId = RoleId(0);

        Cooldown(8s)<
            Sequence[
                FindEnemy(me, count: 1, w: 3, h: 2, => targets),
                // A stun breaks the cast, which then does not start the cooldown.
                ReactiveSequence[Check(!stunned), Wait(1.5s)],
                ForEach(targets, => target)< damage(target, 30) >,
            ]
        >
    }

    /// For ten seconds, returns half of each hit to whoever dealt it.
    tree Thorns for Caster in Arena {
        let hit: Hit = Hit { by: RoleId(0), amount: 0 };

        ForceSuccess< Timeout(10s)< Listen::<Hit>(=> hit)< damage(hit.by, hit.amount / 2) > > >
    }
}

#[derive(Clone, Copy, PartialEq)]
struct RoleId(usize);

/// An event. Any type can be one.
#[derive(Clone)]
struct Hit {
    by: RoleId,
    amount: u32,
}

#[derive(Blackboard)]
struct Caster {
    me: RoleId,
    stunned: bool,
}

struct Role {
    x: i32,
    y: i32,
    hp: u32,
}

struct Arena {
    now: Timestamp,
    roles: Vec<Role>,
}

impl Clock for Arena {
    fn now(&self) -> Timestamp {
        self.now
    }
}

impl Arena {
    /// Prints what happened, and gives everyone's health.
    fn report(&self, what: &str) -> Vec<u32> {
        let health = self.roles.iter().map(|role| role.hp).collect();
        println!("{:4.1} s  {what:48} health {health:?}", self.now.as_secs_f64());
        health
    }
}

/// Lists the others within `w` across and `h` up or down, if there are at least `count`.
#[derive(Action)]
#[bt(alias = "寻找敌人")]
struct FindEnemy<'a> {
    owner: RoleId,
    count: usize,
    #[bt(alias = "宽度")]
    w: u32,
    #[bt(alias = "高度")]
    h: u32,
    target: &'a mut Vec<RoleId>,
}

impl Tick<Arena> for FindEnemy<'_> {
    fn tick(&mut self, arena: &mut Arena) -> Status {
        let owner = &arena.roles[self.owner.0];
        let is_near = |role: &Role| role.x.abs_diff(owner.x) <= self.w && role.y.abs_diff(owner.y) <= self.h;
        let others = (0..arena.roles.len()).map(RoleId).filter(|&id| id != self.owner);
        *self.target = others.filter(|id| is_near(&arena.roles[id.0])).collect();
        Status::from(self.target.len() >= self.count)
    }
}

#[action]
fn damage(target: RoleId, amount: u32, cx: &mut Arena) {
    let role = &mut cx.roles[target.0];
    role.hp = role.hp.saturating_sub(amount);
}

fn main() {
    let roles = [(0, 0), (3, 1), (-1, -2), (9, 0)].map(|(x, y)| Role { x, y, hp: 100 });
    let arena = &mut Arena { now: Timestamp::ZERO, roles: roles.into() };
    let mage = &mut Caster { me: RoleId(0), stunned: false };

    let mut nova = FlameNova::new();
    assert_eq!(nova.tick(mage, arena), Status::Running);
    arena.report("The mage starts to cast.");
    (arena.now, mage.stunned) = (Timestamp::from_secs(1), true);
    assert_eq!(nova.tick(mage, arena), Status::Failure);
    assert_eq!(arena.report("A stun breaks the cast."), [100; 4]);
    (arena.now, mage.stunned) = (Timestamp::from_secs(2), false);
    assert_eq!(nova.tick(mage, arena), Status::Running);
    arena.report("The mage casts again.");
    arena.now += Duration::from_millis(1500);
    assert_eq!(nova.tick(mage, arena), Status::Success);
    assert_eq!(arena.report("The nova burns the two enemies in range."), [100, 70, 70, 100]);
    assert_eq!(nova.tick(mage, arena), Status::Failure, "it is cooling");

    let mut thorns = Thorns::new();
    let arrow = Hit { by: RoleId(3), amount: 20 };
    assert_eq!(thorns.tick(mage, arena), Status::Running);
    arena.report("The mage grows thorns.");
    arena.now += Duration::from_secs(4);
    damage(mage.me, arrow.amount, arena);
    assert!(thorns.send(&arrow, mage, arena));
    assert_eq!(arena.report("An arrow hits, and the thorns answer."), [80, 70, 70, 90]);
    arena.now += Duration::from_secs(6);
    assert_eq!(thorns.tick(mage, arena), Status::Success);
    damage(mage.me, arrow.amount, arena);
    assert!(!thorns.send(&arrow, mage, arena));
    assert_eq!(arena.report("Another hits after the thorns have withered."), [60, 70, 70, 90]);
}
