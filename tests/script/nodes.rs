//! The nodes that the case files leave out, in both back ends.

use bt_core::prelude::*;

use crate::game::*;

same!(every_kind_of_port, ["walk 2.2", "Ann! Some(Id(2))", "hi? None", "start trip 2", "halt 3", "x: 4.0, y: 3.0"],
    Sequence[
        nearest(seen, => target), say(name, to: target), say("hi", "?"), say("a", to: Id(1)), add(hp, => hp),
        nearest([Id(3), Id(1)], found => target), swap(=> pos.x, => pos.y), add(1, => numbers[1]), swap(=> speed, => speed2),
        Walk(速度: speed2 * 2.0), Walk(3, ticks: 9),
    ]
    let speed2: f32 = 1;
);

same!(lists, ["few: [5, -1, 8]", "maybe: Some([5, 8])", "numbers: [5, -1, 8, 5, 8]"],
    let item: i32 = 0;
    Sequence[
        Filter(numbers, => item, => maybe)< Check(item > 0) >,
        ForceSuccess< ForEach(numbers, => item)< Push(item, => few) > >,
        Invert< Concat(few, [1], => few) >,
        With(let kept: Vec<i32> = maybe?)< Once< Concat(numbers, kept, => numbers) > >,
        Includes(numbers, 8), Invert< Includes([1, 2], hp) >, Index(seen, 1, => target),
        Invert< Index(seen, hp - 8, => target) >, ForEach([1.5, 2.5], => speed)< Walk(speed) >,
    ]
);

same!(a_list_that_changes_under_for_each, ["numbers: [1]"],
    Parallel[ForEach(numbers, => hp)< Walk(hp as f32) >, Delay(500ms)< Let(vec![1], => numbers) >]
);

same!(fields_and_maps, ["\"shells\": 12", "speed: 4.0"],
    Sequence[
        GetField(pos.y, => speed), SetField(9, => pos.x), Invert< GetField(ammo["rockets"], => hp) >,
        Invert< SetField(1, => ammo[name]) >, SetField(hp + 5, => ammo["shells"]), GetField(ammo["shells"], => hp),
    ]
);

same!(random_draws, ["RandomChoice(weights: trio): Success"],
    ReactiveParallel[
        Random(-5, 5, => hp), Random(0, big, => big), Random(speed, 9, => speed), Random(0.5, 0.25, => exact),
        Random(1, small, => small), RandomIndex(seen, => target), RandomIndex(few, => hp),
        RandomChoice[Walk(1), Walk(2), Walk(3)], RandomChoice(weights: trio)[Fail, Walk(4), Walk(5)],
        RandomChoice(weights: [hp, f32::NAN, 2.5])[Walk(6), Walk(7), Walk(8)], Wait(1s, jitter: pause),
    ]
);

same!(scores, ["halt 1", "walk 2"],
    Parallel[
        Forever< Let(hp - 2, => hp) >,
        Best(margin: 1.5)[Score(hp)< Walk(1, 9) >, Score(2.0)< Walk(2, 9) >, Score(f64::NAN)< Walk(3) >],
    ]
);

same!(events, ["hit: Some(Hit { damage: 3 })", "still running after its one tick", "hp: 2,"],
    let last: Option<Hit> = None;
    tree Guarding for Keys in World<'_, '_> { Listen::<Hit>< Walk(5) > }
    Parallel[
        Timeout(3s)< Listen::<Hit>(=> last)< With(let blow: Hit = last?)< Let(hp - blow.damage, => hp) > > >,
        Sequence[WaitFor::<Hit>(=> hit), Wait(speed)], Subtree< Guarding >,
    ]
);

same!(events_by_value, ["hp: 107,"],
    Parallel[
        Listen::<Hit>(=> hit)< Succeed >,
        Sequence[
            UntilSuccess< NotNull(hit) >,
            With(let next: Hit = hit?, let past: Hit = hit?)< Sequence[
                Let(11, => next.damage),
                FirstToEnd[
                    Listen::<Hit>(is: past)< Let(hp + 1000, => hp) >,
                    WaitFor::<Hit>(is: past),
                    Sequence[WaitFor::<Hit>(is: next), Let(hp + 100, => hp)],
                ],
            ] >,
        ],
    ]
);

same!(time_and_logs, ["Warn Ann has 7 {at} 1.10 Pos { x: 3.0, y: 4.0 } None [5, -1, 8] \\\"Ann\\\"", "Error assertion failed: unhurt"],
    Sequence[
        Log("{name} has {hp} {{at}} {speed:.2} {pos:?} {target:?} {numbers:?} {name:?}", level: Warn), Now(=> when),
        Now(=> exact), Cooldown(pause * 2, wait: true)< Repeat(small - 198)< Delay(0.3)< Succeed > > >,
        Assert("unhurt")< is_hurt(hp) >,
    ]
);

same!(globals, ["alarm: true, score: 14"],
    global alarm: bool;
    global score: i32;
    global mine: i32 = 3;
    Sequence[add(hp, => score), Let(score > 10, => alarm), add(1, => mine), Log("{score} {mine}"), Check(alarm)]
);

same!(trees_with_ports_and_keys_of_their_own, ["walk 4", "hp: 10,"],
    tree Count(by: i32 = 1, among: &[Id], total: &mut i32) {
        let calls: i32 = 0;
        Sequence[Let(calls + 1, => calls), add(by * among.len() as i32, => total), Walk(calls as f32 * 4.0)]
    }
    tree Hurt { Invert< is_hurt(hp) > }
    ReactiveSwitch[
        Case[Subtree< Hurt >, Sequence[Count(among: seen, => hp), Fresh< Count(hp / 5, [Id(1)], => numbers[0]) >]],
    ]
);

same!(users_control_nodes, ["halt 1"],
    Backwards[Walk(3), Parallel[UnlessSet(target)< Walk(1, 9) >, Delay(1s)< nearest(seen, => target) >], Walk(2)]
);

same!(aki_nodes, ["halt 1", "halt 5"],
    Parallel[
        aki::Selector[
            aki::Conditional[is_hurt(hp), aki::ReturnSuccess< Walk(5) >],
            aki::Sequence[Invert< Check(flag) >, aki::Rotator(resetOnAbort: true)[Walk(1, 9), aki::TimeWait(600ms)]],
        ],
        Forever< Let(hp - 1, => hp) >,
    ]
);
