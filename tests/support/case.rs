//! One line of a case file: a tree, its leaves' results, the steps to take, and the right trace.

use bt_core::prelude::*;
use serde_json::Value;

use super::stage::Stage;

#[derive(Clone, Copy, Debug)]
pub enum Move {
    Tick(Timestamp),
    Halt,
    Reset,
}

#[derive(Clone)]
pub struct Case {
    pub name: String,
    /// `bt!` text, or an editor's file.
    pub tree: Value,
    pub stage: Stage,
    pub moves: Vec<Move>,
    pub trace: Vec<String>,
}

impl Case {
    pub fn parse(line: &str) -> Self {
        let case: Value = serde_json::from_str(line).expect("a case is JSON");
        let text = |value: &Value| value.as_str().expect("a string").to_owned();
        let list = |field: &str| case[field].as_array().expect("a list").iter();
        let scripts = case["scripts"].as_object().expect("a map of scripts").iter();
        let step = |step: &Value| match (step.as_u64(), step.as_str()) {
            (Some(millis), _) => Move::Tick(Timestamp::from_millis(millis)),
            (_, Some("halt")) => Move::Halt,
            (_, Some("reset")) => Move::Reset,
            _ => panic!("{step} is not a step"),
        };
        Self {
            name: text(&case["name"]),
            tree: case["tree"].clone(),
            stage: Stage::new(
                scripts.map(|(id, letters)| (id.parse().expect("a leaf's number"), letters.as_str().expect("letters"))),
            ),
            moves: list("steps").map(step).collect(),
            trace: list("trace").map(text).collect(),
        }
    }

    /// Plays every step, and gives the trace.
    pub fn play(&self, tree: &mut dyn Tree<(), Stage>) -> Vec<String> {
        let mut stage = self.stage.clone();
        self.moves.iter().map(|step| step.play(tree, &mut stage)).collect()
    }

    pub fn assert_trace(&self, trace: &[String]) {
        assert_eq!(trace, self.trace, "case {:?}: {}", self.name, self.tree);
    }
}

impl Move {
    pub fn play(self, tree: &mut dyn Tree<(), Stage>, stage: &mut Stage) -> String {
        self.play_on(tree, &mut (), stage)
    }

    pub fn play_on<B>(self, tree: &mut dyn Tree<B, Stage>, keys: &mut B, stage: &mut Stage) -> String {
        let mut result = None;
        match self {
            Move::Tick(now) => {
                stage.now = now;
                result = Some(tree.tick(keys, stage));
            }
            Move::Halt => tree.halt(keys, stage),
            Move::Reset => tree.reset(keys, stage),
        }
        stage.take_trace(result)
    }
}
