//! Random trees in which more is known before they run, for the tests of lints and bounds.

use bt_script::{DictionaryFile, Script};
use fastrand::Rng;

use crate::grower;
use crate::trees::SEED;
use crate::world::{Keys, Nodes};

/// Leaves whose results are known. The first two may stand anywhere.
const KNOWN: [&str; 6] = ["Succeed", "Fail", "Wait(10ms)", "Wait(30ms)", "Wait(REST)", "Wait(10ms)"];

/// Each of `count` random trees, and then the same with built-in leaves for most of its actions.
pub fn trees(count: usize) -> impl Iterator<Item = String> {
    let mut rng = Rng::with_seed(SEED);
    grower::trees(SEED).take(count).flat_map(move |text| {
        let waiting = with_leaves(&text, &KNOWN, &mut rng);
        // A `Wait` is refused where there is only one tick.
        let loads = Script::<Keys, Nodes>::parse("random.bt", &waiting).is_ok();
        let variant = if loads { waiting } else { with_leaves(&text, &KNOWN[..2], &mut rng) };
        [text, variant]
    })
}

fn with_leaves(text: &str, leaves: &[&str], rng: &mut Rng) -> String {
    let mut pieces = text.split("Act(");
    let mut variant = pieces.next().unwrap().to_owned();
    for piece in pieces {
        match rng.u8(..5) {
            0 => variant.extend(["Act(", piece]),
            _ => variant.extend([*rng.choice(leaves).unwrap(), piece.split_once(')').unwrap().1]),
        }
    }
    variant
}

pub fn dictionary() -> DictionaryFile {
    DictionaryFile::of::<Keys, Nodes>()
}

/// One line of a journal.
pub struct Event<'a> {
    pub id: u32,
    pub is_leaf: bool,
    /// The node's label, name and arguments.
    pub node: &'a str,
    /// `enter`, `Success`, `Failure`, `halt` or a report.
    pub what: &'a str,
}

impl<'a> Event<'a> {
    pub fn read(line: &'a str) -> Self {
        let [id, shape, _, rest] = line.splitn(4, ' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let (node, what) = rest.rsplit_once(": ").unwrap();
        Self { id: id.parse().unwrap(), is_leaf: shape.ends_with("+0"), node, what }
    }
}
