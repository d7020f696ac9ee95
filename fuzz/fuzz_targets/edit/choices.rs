//! Makes trees, edits and damage from a fuzzer's bytes, as it seldom comes upon two texts that both load.

use libfuzzer_sys::arbitrary::{Result, Unstructured};

/// `@` is a child, and `#` the node's number.
const SHAPES: &[&str] = &[
    "Work(#)",
    "Work(9#)",
    "Work(p)",
    "Work(target.unwrap() + 9)",
    "Wait(#s)",
    "WaitFor::<u8>",
    "Succeed",
    "Fail",
    "NotNull(target)",
    "Let(hp + 1.0, => hp)",
    "Subtree< Errand >",
    "Job(#)",
    "Sequence[@, @]",
    "Sequence[@, @, @]",
    "Selector[@, @]",
    "ResumingSequence[@, @]",
    "Rotate[@, @, @]",
    "ReactiveSequence[@, @]",
    "ReactiveSelector(every: #s)[@, @]",
    "ReactiveSelector(halt_first: true)[@, @]",
    "ReactiveSwitch[Case[NotNull(target), @], @]",
    "Switch[Case[@, @], @]",
    "IfElse[@, @, @]",
    "Best(fallback: true)[Score(#)< @ >, Score(hp)< @ >]",
    "RandomChoice[@, @]",
    "Parallel[@, @]",
    "Parallel[@, @, @]",
    "Parallel(need: 2)[@, @, @]",
    "Parallel(need: 2)[@, @, @, @]",
    "Race[@, @]",
    "FirstToEnd[@, @]",
    "ReactiveParallel[@, @]",
    "Finally[@, Work(#)]",
    "behavior3::Watchdog[NotNull(target), @, Fail]",
    "Invert< @ >",
    "Once< @ >",
    "Fresh< @ >",
    "Forever< @ >",
    "Repeat(#)< @ >",
    "Retry(#, burst: true)< @ >",
    "builtin::Every(#s)< @ >",
    "builtin::Uninterruptible< @ >",
    "Timeout(#s)< @ >",
    "Delay(#s)< @ >",
    "Cooldown(#s, after: Any)< @ >",
    "Cooldown(#s, wait: true)< @ >",
    "ForEach([9, 2], => p)< @ >",
    "With(let w: u32 = target?)< Sequence[Work(w), @] >",
    "With(let w: u32 = 9)< @ >",
    "behavior3::Delay(#s, let v: f32 = hp, slots: 2)< Work(1) >",
    "Sluggish< @ >",
];

const KEYS: &[&str] = &[
    "u8 = 200",
    "i8 = -1",
    "f32 = 0.5",
    "Option<u64> = Some(7)",
    "Vec<u8> = vec![1, 2]",
    "[i64; 2] = [1, -2]",
    "char = 'x'",
];

const TOKENS: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "7",
    "255",
    "256",
    "4294967295",
    "18446744073709551615",
    "-9223372036854775808",
    "-1",
    "-2",
    "|1",
    ">1",
    "true",
    "false",
    "none",
    "some",
    "[",
    "]",
    "{",
    "}",
    "NaNf32",
    "0.5f64",
    "0:",
    "1:a",
    "tree",
    "runs",
    "acts",
    "#0",
    ".left",
    ".cursor",
    ".deadline",
    ".spent",
    ".beat",
    ".timers",
];

const MAX_DEPTH: u8 = 5;

#[derive(Clone)]
struct Node {
    shape: &'static str,
    number: u8,
    /// 0 for none.
    label: u8,
    children: Vec<Node>,
}

impl Node {
    /// Takes its children from `spare`, and grows the rest.
    fn grow(choices: &mut Unstructured<'_>, depth: u8, mut spare: Vec<Self>) -> Result<Self> {
        let leaves = SHAPES.iter().take_while(|shape| !shape.contains('@')).count();
        let shape = *choices.choose(if depth < MAX_DEPTH { SHAPES } else { &SHAPES[..leaves] })?;
        let number = choices.int_in_range(1..=4)?;
        let label = choices.int_in_range(0..=3)?;
        while spare.len() < shape.matches('@').count() {
            let child = Self::grow(choices, depth + 1, Vec::new())?;
            spare.insert(choices.int_in_range(0..=spare.len())?, child);
        }
        spare.truncate(shape.matches('@').count());
        Ok(Self { shape, number, label, children: spare })
    }

    fn pick(&mut self, choices: &mut Unstructured<'_>) -> Result<&mut Self> {
        match choices.int_in_range(0..=self.children.len())?.checked_sub(1) {
            Some(child) => self.children[child].pick(choices),
            None => Ok(self),
        }
    }

    fn edit(&mut self, choices: &mut Unstructured<'_>) -> Result<()> {
        let elsewhere = self.pick(choices)?.clone();
        let node = self.pick(choices)?;
        match choices.int_in_range(0..=5)? {
            0 => *node = Self::grow(choices, MAX_DEPTH - 1, vec![node.clone()])?,
            1 => *node = Self { label: node.label, ..Self::grow(choices, MAX_DEPTH - 1, node.children.clone())? },
            2 => *node = elsewhere,
            3 => node.children.reverse(),
            4 => node.number = choices.int_in_range(1..=4)?,
            _ => node.label = choices.int_in_range(0..=3)?,
        }
        Ok(())
    }

    /// A label is left off where an earlier node of the tree has it.
    fn text(&self, labels: &mut Vec<u8>) -> String {
        let is_labelled = self.label != 0 && !labels.contains(&self.label);
        labels.push(self.label);
        let mut text = if is_labelled { format!("'l{}: ", self.label) } else { String::new() };
        let mut children = self.children.iter();
        for piece in self.shape.replace('#', &self.number.to_string()).split('@') {
            text += piece;
            text.extend(children.next().map(|child| child.text(labels)));
        }
        text
    }
}

/// A tree's text, and the same after a few edits.
pub fn edited_tree(choices: &mut Unstructured<'_>) -> Result<[String; 2]> {
    let mut root = Node::grow(choices, 0, Vec::new())?;
    let mut errand = Node::grow(choices, 3, Vec::new())?;
    let text = |root: &Node, errand: &Node, key: &str| {
        let root = root.text(&mut Vec::new());
        let errand = errand.text(&mut Vec::new()).replace("Subtree< Errand >", "Fail").replace("Job(", "Work(");
        let job = "tree Job(t: u32) { let k: u8 = 0; Sequence[Let(1, => k), Work(t)] }";
        format!("let n: {key}; let p: u32 = 9; {job} tree Errand for Keys {{ let p: u32 = 8; {errand} }} {root}")
    };
    let old = text(&root, &errand, choices.choose(KEYS)?);
    for _ in 0..choices.int_in_range(1..=3)? {
        if choices.ratio(1, 5)? { errand.edit(choices)? } else { root.edit(choices)? }
    }
    Ok([old, text(&root, &errand, choices.choose(KEYS)?)])
}

/// The text of a keyed snapshot, with a few lines or tokens changed.
pub fn damaged(text: &str, choices: &mut Unstructured<'_>) -> Result<String> {
    let mut lines: Vec<Vec<&str>> = text.lines().map(|line| line.split(' ').collect()).collect();
    for _ in 0..choices.int_in_range(1..=4)? {
        // From the end, where the values are.
        let line = lines.len().saturating_sub(1 + choices.choose_index(lines.len())?);
        let token = choices.choose_index(lines[line].len())?;
        match choices.int_in_range(0..=4)? {
            0 => _ = lines.remove(line),
            1 => lines.push(lines[line].clone()),
            2 => {
                let other = choices.choose(&lines)?;
                lines[line][token] = *choices.choose(other)?;
            }
            3 => lines[line].insert(token, choices.choose(TOKENS)?),
            _ => lines[line][token] = choices.choose(TOKENS)?,
        }
    }
    Ok(lines.iter().map(|line| line.join(" ") + "\n").collect())
}
