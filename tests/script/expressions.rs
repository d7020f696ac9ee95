//! Expressions give the values that rustc's code gives.

// The expressions are odd on purpose.
#![allow(clippy::char_lit_as_u8, clippy::neg_cmp_op_on_partial_ord, clippy::unnecessary_min_or_max)]

use std::time::Duration;

use bt_core::prelude::*;

use crate::game::*;

same!(integers, ["hp: -3,"],
    Sequence[
        Let(-hp / 2, => hp), Log("{hp}"), Let(hp % 2 * 3 + (1 << 4) - (hp >> 1 & 0xf | 1 ^ 2), => numbers[0]),
        Let(!small, => small), Let(small << 3, => small), Let(big / 3 - 1, => big), Let(hp.abs().pow(2).clamp(1, 8), => numbers[1]),
        Let(double(hp).min(i32::MAX), => numbers[2]), Let(small.saturating_add(250), => small),
    ]
);

same!(floats, ["speed: 3.3000002"],
    Sequence[
        Let(speed * 3.0, => speed), Let(0.1 + 0.2, => trio[0]), Let(1.0 / 3.0 % 0.25 - exact, => exact),
        Let(speed.sqrt().max(pos.length()).powi(2), => trio[1]), Let(1.0 / (speed - speed), => trio[2]), Let(pos * 0.5, => pos),
        Check(trio[2] * 0.0 != trio[2] - trio[2] && !(trio[2] * 0.0 <= 1.0)),
    ]
);

same!(casts, ["numbers: [-56, 0, 44]"],
    Sequence[
        Let(vec![small as i8 as i32, exact as u8 as i32, (hp + 293) as u8 as i32], => numbers), Let(big as f32, => speed),
        Let((1.0 / 3.0) as f32 as f64 + 16777217 as f32 as f64, => exact), Let(flag as u8 + 'a' as u8, => small), Let(-hp as u64, => big),
    ]
);

same!(choices_and_options, ["mood: Angry", "target: Some(Id(9))", "maybe: Some([])"],
    Sequence[
        Let(if hp > 9 { Mood::Calm } else if target.is_none() || 1 / (hp - 7) > 0 { Mood::Angry } else { mood }, => mood),
        Let(Some(seen[1]), => target), Check(target > Some(Id(3)) && target != None && mood == Mood::Angry),
        Let(target.unwrap_or(Id(0)).0 as i32, => hp), Let(Vec::new(), => numbers), Let(numbers, => maybe),
        Let(Pos::UP, => pos), Let([1.0, pos.y, 2.0], => trio), Let(None, => hit),
    ]
);

same!(text_lists_and_time, ["name: \"7\"", "pause: 3.25s"],
    Sequence[
        Check(name == "Ann" && name.len() == 3 && !seen.is_empty() && seen.contains(&Id(9)) && numbers == [5, -1, 8]),
        Check(ammo["shells"] == 5), Let(hp.to_string(), => name), Let(pause * 2 + 250ms, => pause),
        Let(when + Duration::from_secs_f32(speed), => when), Check(when - Timestamp::ZERO > 1s), Let(String::from("é\n"), => other),
    ]
    let other: String = String::new();
);
