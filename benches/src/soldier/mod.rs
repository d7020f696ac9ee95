//! Over sixty nodes: priorities judged on every tick, cooldowns, timeouts and a parallel.

mod boxed;
mod hand;
mod leaves;

use bt_core::prelude::*;

use crate::crowd::{grouped, one_key, polled};
use crate::{BOXED, COMPILED, Contender, GROUPED, HAND, HAND_GROUPED, World};
pub use hand::HandWritten;
use leaves::Soldier;
use leaves::nodes::*;

/// bhv has no node that halts a running child, and bonsai-bt has no halt hook, so neither can do this work.
pub const CONTENDERS: &[Contender] = &[
    Contender { name: HAND, spawn: |agents| polled(agents, HandWritten::default, HandWritten::tick) },
    Contender { name: COMPILED, spawn: |agents| polled(agents, SoldierAi::new, SoldierAi::tick) },
    Contender {
        name: HAND_GROUPED,
        spawn: |agents| grouped(agents, HandWritten::default, HandWritten::tick, one_key(HandWritten::place)),
    },
    Contender { name: GROUPED, spawn: |agents| grouped(agents, SoldierAi::new, SoldierAi::tick, SoldierAi::__place) },
    Contender { name: BOXED, spawn: |agents| polled(agents, boxed::tree, |ai, me, world| ai.tick(me, world)) },
];

bt! {
    pub tree SoldierAi for Soldier in World {
        ReactiveSwitch[
            Case[
                grenade_near(phase),
                Sequence[bark(1, => record), walk(cover, => pos), Play(12, => record)],
            ],
            Case[
                Sequence[below(hp, 30), Invert< below(medkits, 1) >],
                Sequence[
                    bark(2, => record),
                    Timeout(1s)< walk(cover, => pos) >,
                    Play(30, => record),
                    heal(=> hp, => medkits),
                ],
            ],
            Case[
                sees_enemy(phase),
                Selector[
                    Sequence[
                        below(ammo, 1),
                        ForceSuccess< Cooldown(5s)< bark(3, => record) > >,
                        Parallel[walk(cover, => pos), Play(25, => record)],
                        reload(=> ammo),
                    ],
                    Cooldown(8s)<
                        Sequence[
                            within(pos, enemy, 12),
                            bark(4, => record),
                            Play(15, => record),
                            trade_blows(=> hp, => record),
                        ]
                    >,
                    ReactiveSequence[
                        within(pos, enemy, 3),
                        Repeat(2)< Sequence[Play(8, => record), trade_blows(=> hp, => record)] >,
                    ],
                    Sequence[Invert< within(pos, enemy, 10) >, walk(enemy - 8.0, => pos)],
                    Sequence[
                        Play(6, => record),
                        Repeat(3)< Sequence[fire(=> ammo, => record), Wait(100ms)] >,
                    ],
                ],
            ],
            Case[
                hears_noise(phase),
                Sequence[
                    ForceSuccess< Cooldown(3s)< bark(5, => record) > >,
                    Timeout(500ms)< walk(enemy, => pos) >,
                    Play(20, => record),
                ],
            ],
            Sequence[
                walk(post, => pos),
                Wait(500ms),
                walk(cover, => pos),
                Play(20, => record),
                resupply(=> medkits),
            ],
        ]
    }
}
