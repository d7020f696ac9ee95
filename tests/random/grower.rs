//! Grows seeded random trees, as text that both back ends read. The build script uses it too.

use std::collections::HashMap;

use fastrand::Rng;

use crate::shapes::{
    BRANCHES, DATA, DECLARATIONS, NEED_BLACKBOARD, PORTS, PORTS_AND_BLACKBOARD, SPARE_KEY, TESTS, TIMES,
    WAITING_BRANCHES, WAITING_LEAVES,
};

/// How many shapes with children may stand one inside another.
const DEPTH: u32 = 4;

/// The endless series of trees that `seed` gives.
pub fn trees(seed: u64) -> impl Iterator<Item = String> {
    let mut grower = Grower { rng: Rng::with_seed(seed), uses: HashMap::new(), subtrees: String::new(), last_id: 0 };
    std::iter::repeat_with(move || {
        let body = grower.body(DEPTH, Header::Outermost);
        std::mem::take(&mut grower.subtrees) + &body
    })
}

/// What a tree runs on.
#[derive(Clone, Copy, PartialEq)]
enum Header {
    Outermost,
    Blackboard,
    Ports,
    Both,
}

/// What may stand in a hole.
#[derive(Clone)]
struct Place {
    /// How many more levels may have children.
    depth: u32,
    may_wait: bool,
    /// The keys that ancestors bind.
    bound: Vec<String>,
    /// That of the tree that it is in.
    header: Header,
}

struct Grower {
    rng: Rng,
    /// How often each shape has been chosen, in all trees so far.
    uses: HashMap<&'static str, u32>,
    /// The declarations that the growing tree needs.
    subtrees: String,
    last_id: u32,
}

impl Grower {
    fn body(&mut self, depth: u32, header: Header) -> String {
        let place = Place { depth, may_wait: true, bound: Vec::new(), header };
        format!("{DECLARATIONS} {}", self.node(&place))
    }

    fn node(&mut self, place: &Place) -> String {
        // The root always has children, and each level below it less often.
        let has_children = self.rng.u32(..DEPTH) < place.depth;
        let shape = if has_children {
            let waiting = if place.may_wait { WAITING_BRANCHES } else { &[] };
            self.choose(&[BRANCHES, waiting].concat(), place)
        } else {
            match self.rng.u8(..10) {
                0..5 => "$action",
                5 => "$test",
                6..8 if place.may_wait => self.choose(WAITING_LEAVES, place),
                _ => "$data",
            }
        };
        let label = if self.rng.u8(..6) == 0 { format!("'node{}: ", self.new_id()) } else { String::new() };
        label + &self.fill(shape, &Place { depth: place.depth.saturating_sub(1), ..place.clone() })
    }

    /// One of the least used shapes. Even odds would leave some out of a few dozen trees.
    fn choose(&mut self, shapes: &[&'static str], place: &Place) -> &'static str {
        let mut shapes = shapes.to_vec();
        if place.header != Header::Outermost {
            shapes.retain(|shape| !shape.contains(SPARE_KEY));
        }
        if place.header == Header::Ports {
            shapes.retain(|shape| !NEED_BLACKBOARD.iter().any(|word| shape.contains(word)));
        }
        self.rng.shuffle(&mut shapes);
        let shape = shapes.into_iter().min_by_key(|shape| self.uses.get(shape)).expect("a list of shapes");
        *self.uses.entry(shape).or_default() += 1;
        shape
    }

    fn fill(&mut self, shape: &str, place: &Place) -> String {
        let mut place = place.clone();
        // A detached child runs after its ancestors have ended, and their keys with them.
        if shape.contains("$detached") {
            place.bound.clear();
        }
        let mut pieces = shape.split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (hole, rest) = piece.split_at(piece.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(piece.len()));
            text += &self.hole(hole, &mut place);
            text += rest;
        }
        text
    }

    fn hole(&mut self, hole: &str, place: &mut Place) -> String {
        match hole {
            "node" => self.node(place),
            "brief" | "detached" => self.node(&Place { may_wait: false, ..place.clone() }),
            "test" | "data" => {
                let shape = self.choose(if hole == "test" { TESTS } else { DATA }, place);
                self.fill(shape, place)
            }
            "action" => format!("Act({})", self.new_id()),
            "condition" => format!("Cond({})", self.new_id()),
            "subtree" => self.subtree(Header::Blackboard, place),
            "ported" => self.subtree(Header::Ports, place),
            "both" => self.subtree(Header::Both, place),
            "new" => {
                let name = format!("bound{}", self.new_id());
                place.bound.push(name.clone());
                name
            }
            "key" => self.key(place),
            "number" if self.rng.u8(..6) == 0 => "FEW".into(),
            "number" if self.rng.bool() => self.rng.u8(..4).to_string(),
            "number" if matches!(place.header, Header::Ports | Header::Both) => "given".into(),
            "number" => self.key(place),
            "time" => self.choose(TIMES, place).into(),
            _ => panic!("`${hole}` is not a hole"),
        }
    }

    fn key(&mut self, place: &Place) -> String {
        let mut keys = vec!["level", "own"];
        keys.extend(place.bound.iter().map(String::as_str));
        self.rng.choice(keys).expect("some keys").into()
    }

    /// Declares a new tree, and gives its name.
    fn subtree(&mut self, header: Header, place: &Place) -> String {
        let name = format!("Inner{}", self.new_id());
        let body = self.body(place.depth.max(1), header);
        let ports = match header {
            Header::Ports => PORTS,
            Header::Both => PORTS_AND_BLACKBOARD,
            Header::Outermost | Header::Blackboard => "",
        };
        self.subtrees += &format!("tree {name}{ports} {{ {body} }}\n");
        name
    }

    fn new_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }
}
