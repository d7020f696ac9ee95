//! Literals take their type from their use, and a `global` is private where the compiled tree's is.

#![allow(
    clippy::unnecessary_cast,
    clippy::unnecessary_literal_unwrap,
    clippy::clone_on_copy,
    reason = "odd on purpose"
)]
#![allow(clippy::identity_op, clippy::unnecessary_min_or_max, reason = "odd on purpose")]

use std::time::Duration;

use bt_core::prelude::*;

use crate::game::*;

same!(a_later_use_decides_a_number, ["big: 1099511627776", "small: 20", "speed: 0.2"],
    Sequence[
        Check(100.min(small) <= 100 && 1.clamp(0, big) == 1 && [200, 20].contains(&small) && !0 as u64 >= big),
        Check(Some(5000000000).unwrap() != big && vec![1, 2][0] < small && 7.clone() < small),
        Let((1 << 40).min(big), => big), Let([10, 20, 30][flag as usize + 1], => small), Let([0.1, 0.2][1], => speed),
        Includes([20, 200], if flag { 200 } else { 20 } + 0u8), Includes([1, 5000000000], 1u64),
        Includes(trio, if flag { 0.0 } else { 1.0 }), Let(1.max(2) * pause, => pause), Let(pos * [0.5, 2.0][0], => pos),
        Let(Duration::from_secs(5000000000.min(2)), => pause),
    ]
);

same!(a_later_use_decides_an_empty_value, ["Info all held"],
    Sequence[
        Check(None == target && None.unwrap_or(small) == 200 && if flag { None } else { Some(1) } < Some(big)),
        Check(if flag { Vec::new() } else { numbers.clone() }.len() == 3 && Some("Ann").unwrap_or("Bo") == name),
        Check(if flag { "Bo".into() } else { name.clone() } == "Ann"), Log("all held"),
    ]
);

same!(a_global_of_another_type_is_private, ["Info 4 1", "alarm: false, score: 1"],
    global alarm: u32 = 3;
    global score: i32 = 50;
    Sequence[Let(alarm + 1, => alarm), Let(score + 1, => score), Log("{alarm} {score}")]
);

#[test]
fn uses_that_disagree_are_refused() {
    for (text, cause) in [
        ("Check(300.min(small) > 0)", "does not fit `u8`"),
        ("Check([-1, 2][0] < big)", "does not fit `u64`"),
        ("Check(1.min(small) < big)", "expected `u8`, found `u64`"),
        ("Check([1, 2][0] < speed)", "expected `i32`, found `f32`"),
        ("Check((5000000000 + 1) as u64 > big)", "does not fit `i32`"),
    ] {
        let error = parse(text).unwrap_err();
        assert!(error.diagnostics()[0].message.contains(cause), "{error}");
    }
}

#[test]
fn a_use_reaches_through_the_deepest_expression() {
    // Trying each receiver twice would never end.
    let text = format!("Check(5000000000{} < big)", ".max(1)".repeat(45));
    assert_eq!(agent(&text).tick(), Status::Success);
}
