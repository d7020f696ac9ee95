#!/usr/bin/env python3
"""Prints the CPU time that trees of many sizes and shapes add to a build.

    benches/compile.py [--build | --release] [WORD..]

It times `cargo check`, or `cargo build` with either flag, of the cases whose names contain a WORD.
It exits with 1 if a tree within the limits fails, or one past them is not refused with the limit named.
"""

import argparse
import itertools
import os
import pathlib
import re
import resource
import shutil
import subprocess
import sys

ROOT = pathlib.Path(__file__).resolve().parent.parent
CRATE = ROOT / "target" / "compile-times"
LIMITS = {
    name: int(value)
    for file in (*ROOT.glob("bt-macros/src/**/*.rs"), ROOT / "bt-lang/src/limits.rs")
    for name, value in re.findall(r"MAX_(\w+): \w+ = ([\d_]+);", file.read_text(encoding="utf-8"))
}

MANIFEST = """
[package]
name = "subject"
edition = "2024"

[dependencies]
bt-core = { path = "../../bt-core" }

[workspace]
"""

PROGRAM = """
#![allow(dead_code)]
use bt_core::{prelude::*, testing::TestContext};

#[derive(Blackboard, Default)]
struct Keys { hp: u32, pos: u32, list: [u32; 2], item: u32 }

#[derive(Condition)]
struct Below { value: u32, limit: u32 }
impl<C> Check<C> for Below {
    fn check(&mut self, _: &mut C) -> bool { self.value < self.limit }
}

#[derive(Action)]
struct Walk<'a> { steps: u32, pos: &'a mut u32, #[bt(state)] taken: u32 }
impl<C> Tick<C> for Walk<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        *self.pos += 1;
        self.taken += 1;
        if self.taken < self.steps { Status::Running } else { Status::Success }
    }
}

#[derive(Decorator)]
struct Own;
impl<C> Decorate<C> for Own {}

bt! { #[derive(Clone)] tree Subject for Keys in TestContext { TREE } }

fn main() {
    let (mut tree, mut keys, mut cx) = (Subject::new(), Keys::default(), TestContext::new(1));
    for _ in 0..std::hint::black_box(3) {
        std::hint::black_box(&mut tree).tick(&mut keys, &mut cx);
    }
    std::hint::black_box(tree.next_tick(&mut keys, &mut cx));
    tree.halt(&mut keys, &mut cx);
}
"""

GAME = """
#![allow(dead_code)]
use bt_core::{prelude::*, testing::TestContext};

#[path = "../../../benches/src/game/bot.rs"]
mod bot;
use bot::{Bot as Keys, *};

""" + PROGRAM[PROGRAM.index("bt! {") :]

PROGRAMS = {"game": GAME}

numbers = itertools.count(2)


def action():
    return f"Walk({next(numbers)}, => pos)"


def test():
    return f"Below(hp, {next(numbers)})"


def mixed(nodes):
    """Branches of ten nodes, six of them users' leaves with two ports, in groups of ten."""

    def branch():
        return (
            f"Sequence[{test()}, {action()}, Timeout(1s)< {action()} >, "
            f"Repeat(2)< Selector[{test()}, {action()}] >, {action()}]"
        )

    groups = ("Selector[" + ", ".join(branch() for _ in range(10)) + "]" for _ in range(nodes // 100))
    return "Sequence[" + ",\n".join(groups) + "]"


# Each shape wraps `@`. The number is the levels that it adds.
NESTINGS = {
    "Sequence": (1, "Sequence[A, @]"),
    "ResumingSequence": (1, "ResumingSequence[A, @]"),
    "ReactiveSequence, last child": (1, "ReactiveSequence[T, @]"),
    "ReactiveSelector, first child": (1, "ReactiveSelector[@, A]"),
    "ReactiveSwitch": (1, "ReactiveSwitch[Case[T, A], @]"),
    "IfElse": (1, "IfElse[T, @, A]"),
    "Parallel": (1, "Parallel[A, @]"),
    "ReactiveParallel": (1, "ReactiveParallel[A, @]"),
    "Best": (2, "Best[Score(hp)< @ >, Score(1)< A >]"),
    "aki::Sequence": (1, "aki::Sequence[@, A]"),
    "Finally, body": (1, "Finally[@, A]"),
    "Finally, cleanup": (1, "Finally[A, @]"),
    "Repeat": (1, "Repeat(2)< @ >"),
    "ForEach": (1, "ForEach(list, => item)< @ >"),
    "Cooldown": (1, "Cooldown(1s, after: Any)< @ >"),
    "Timeout": (1, "Timeout(1s)< @ >"),
    "Timeout and Sequence": (2, "Timeout(1s)< Sequence[A, @] >"),
    "With": (1, "With(let keyN: u32 = hp)< @ >"),
    "a user's decorator": (1, "Own< @ >"),
}

WIDE = {
    "Sequence": "A",
    "Parallel": "A",
    "ReactiveSelector": "A",
    "RandomChoice": "A",
    "Switch": "Case[T, A]",
    "ReactiveSwitch": "Case[T, A]",
    "aki::Selector": "A",
}


def fill(shape):
    parts = {"A": action, "T": test, "keyN": lambda: f"key{next(numbers)}"}
    return re.sub(r"\b(A|T|keyN)\b", lambda word: parts[word[0]](), shape)


def nested(levels, shape, depth):
    tree = action()
    # A `Case` beside the innermost leaf goes one level deeper than that leaf.
    for _ in range((depth - 1 - ("Case" in shape)) // levels):
        tree = fill(shape).replace("@", tree)
    return tree


def wide(name, children):
    return name + "[" + ",\n".join(fill(WIDE[name]) for _ in range(children)) + "]"


def constants(nodes):
    return "Sequence[" + ",\n".join(["Succeed"] * (nodes - 1)) + "]"


def cases():
    """Gives each case's name, its tree, and the limit that it is past, if any. A tree is in PROGRAM unless PROGRAMS names it."""
    depth, branches, nodes = LIMITS["DEPTH"], LIMITS["BRANCHES"], LIMITS["COMPILED_NODES"]
    for size in (500, 5000):
        yield f"{size} mixed nodes", mixed(size), None
    yield "game", (ROOT / "benches/src/game/bot.bt").read_text(encoding="utf-8"), None
    for deep in (64, depth):
        for name, (levels, shape) in NESTINGS.items():
            yield f"depth {deep}: {name}", nested(levels, shape, deep), None
    for name in WIDE:
        yield f"width {branches}: {name}", wide(name, branches), None
    for name in ("Sequence", "Parallel", "ReactiveSelector"):
        yield f"width 1000: {name}", wide(name, 1000), None
    yield f"{nodes} constant nodes", constants(nodes), None
    yield "past the limit of depth", nested(*NESTINGS["Timeout"], depth + 2), depth
    yield "past the limit of branches", wide("Switch", branches + 1), branches
    yield "past the limit of nodes", constants(nodes + 1), nodes
    yield "past the limit of a script's nodes", constants(LIMITS["NODES"] + 1), nodes


def build(command, tree, program=PROGRAM):
    """Gives the CPU seconds, and the errors if it failed."""

    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    (CRATE / "src/main.rs").write_text(program.replace("TREE", tree))
    before, env = used(), {**os.environ, "CARGO_INCREMENTAL": "0"}
    done = subprocess.run([*command, "-q", "--message-format=short"], cwd=CRATE, env=env, capture_output=True, text=True)
    return used() - before, done.stderr if done.returncode else None


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--build", action="store_true")
    parser.add_argument("--release", action="store_true")
    parser.add_argument("words", nargs="*", metavar="WORD")
    args = parser.parse_args()
    command = ["cargo", *(["build", "--release"] if args.release else ["build"] if args.build else ["check"])]
    (CRATE / "src").mkdir(parents=True, exist_ok=True)
    (CRATE / "Cargo.toml").write_text(MANIFEST)
    shutil.copy(ROOT / "Cargo.lock", CRATE)
    build(command, "Fail")
    baseline, errors = build(command, "Succeed")
    if errors:
        sys.exit(errors)
    chosen = [case for case in cases() if not args.words or any(word in case[0] for word in args.words)]
    if not chosen:
        sys.exit("no case has such a name")
    faults = 0
    for name, tree, limit in chosen:
        program = PROGRAMS.get(name, PROGRAM)
        without_tree = baseline if program is PROGRAM else build(command, "Succeed", program)[0]
        seconds, errors = build(command, tree, program)
        as_stated = str(limit) in (errors or "").replace(",", "") if limit else errors is None
        faults += not as_stated
        note = next((line for line in (errors or "").splitlines() if "error" in line), "")[:160]
        print(f"{name:45} {seconds - without_tree:6.2f} s  {'' if as_stated else 'FAULT '}{note}", flush=True)
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
