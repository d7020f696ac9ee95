"""Writes the lists of the public surface. Usage: lists.py TARGET_FOLDER OUTPUT_FOLDER, in the checkout.

A line is one promise, so that a compatible change only adds lines.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

CRATES = ["bt-core", "bt-script", "bt-view", "bt-bevy"]
TARGET, OUTPUT = map(Path, sys.argv[1:])
LISTER = TARGET / "debug/api-lists"

# Of the traits that the compiler implements, Send and Sync are listed where they hold.
UNLISTED_IMPL = re.compile(
    r"^impl.* (!core::[\w:]+|core::[\w:]+::(Freeze|Unpin|UnsafeUnpin|(Ref)?UnwindSafe|StructuralPartialEq)) for "
)


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def rustdoc_json(crate):
    return TARGET / "doc" / f"{crate.replace('-', '_')}.json"


def short_path(path, own):
    """Another crate's path shows its private modules, which it may rename."""
    root, *modules, name = path.split("::")
    if root == own:
        return "::".join([*modules, name])
    if root in ("core", "alloc", "std"):
        is_ambiguous = name in ("Error", "Result", "Write") and modules[0] in ("fmt", "io")
        return f"{modules[0]}::{name}" if is_ambiguous else name
    return f"{root}::{name}" if root.islower() else path


def items(crate):
    own = crate.replace("-", "_")
    for line in output_of(LISTER, "items", rustdoc_json(crate)).splitlines():
        # The prelude's items are described where they are defined.
        if again := re.search(rf"\b{own}::(prelude::\w+)", line):
            yield f"pub use {again[1]}"
        elif not UNLISTED_IMPL.match(line):
            yield re.sub(r"\b\w+(::\w+)+", lambda path: short_path(path[0], own), line)


def features():
    packages = json.loads(output_of("cargo", "metadata", "--no-deps", "--format-version=1"))["packages"]
    for package in sorted(packages, key=lambda package: package["name"]):
        if package["name"] in [*CRATES, "bt-cli"]:
            for feature, enabled in sorted(package["features"].items()):
                yield f"{package['name']}/{feature}"
                yield from (f"{package['name']}/{feature} enables {it}" for it in enabled if it in package["features"])


def words_in(folder, pattern, word_pattern=r'"([a-z_]+)"'):
    """The words in each match, with the file's stem. Finding none means that `pattern` is out of date."""
    found = {
        (file.stem, word)
        for file in Path(folder).rglob("*.rs")
        for match in re.findall(pattern, file.read_text(encoding="utf-8"))
        for word in re.findall(word_pattern, match)
    }
    return sorted(found) or sys.exit(f"error: nothing in {folder} matches {pattern}; update {__file__}")


def macros():
    keywords = words_in("bt-lang/src/parse", r'\.(?:at|eat|is)\("\w+"\)')
    yield from (f"bt! keyword {word}" for word in sorted({word for _, word in keywords}))
    units = words_in("bt-lang/src", r'\("\w+", (?:1|[\d_]+_000)\)(?=, \("|\];)')
    yield from (f"bt! duration unit {word}" for _, word in units)
    options = words_in("bt-macros/src", r"Options::read\([^;\[]*\[[^\]]*\]")
    yield from (f"#[bt({word})] in {place}" for place, word in options)
    # `dictionary!` hands these to hidden macros, which rustdoc leaves out.
    sections = words_in("bt-script/src", r"(?m)^ *\(.* (\w+) \$list:tt", r"\w+")
    yield from (f"dictionary! section {word}" for _, word in sections)
    abilities = words_in("bt-script/src", r"(?m)^ *\((\w+), \$cx:ty\) =>", r"\w+")
    yield from (f"dictionary! context {word}" for _, word in abilities)
    for crate in CRATES:
        index = json.loads(rustdoc_json(crate).read_text(encoding="utf-8"))["index"].values()
        for name, rules in sorted((item["name"], item["inner"]["macro"]) for item in index if "macro" in item["inner"]):
            lines = (line.strip().removesuffix(" => { ... };") for line in rules.splitlines()[1:-1])
            yield from (f"{name}! {line}" for line in lines if re.search(r"\w", line))


def aki_leaves():
    """A test holds the converter's table equal to the leaves."""
    table = Path("bt-formats/src/aki/leaves.rs").read_text(encoding="utf-8")
    rows = re.findall(r'\(\s*"(\w+)",\s*"([^"]*:[^"]*)",?\s*\)', table) or sys.exit(f"error: no leaves; update {__file__}")
    for leaf, ports in rows:
        yield from (f"{leaf} port {number} {port}" for number, port in enumerate(ports.replace("\\", " ").split(), 1))


def command(*path):
    name = " ".join(["bt", *path])
    yield name
    page = output_of(TARGET / "debug/bt", *path, "-h")
    for heading, entries in re.findall(r"^(Commands|Arguments|Options):\n((?: .*\n)+)", page, re.MULTILINE):
        for entry in re.split(r"\n(?= {2,6}\S)", entries):
            form = re.split(r"\s{2,}", entry.strip())[0]
            if heading == "Commands":
                yield from command(*path, form) if form != "help" else ()
                continue
            short, _, form = form.rpartition(", ")
            yield f"{name} {form}"
            flag = f"{name} {form.split()[0]}"
            yield from [f"{flag} is also spelled {short}"] if short else ()
            yield from (f"{flag} is {value} by default" for value in re.findall(r"\[default: (\w+)\]", entry))
            for values in re.findall(r"\[possible values: (.*?)\]", entry):
                yield from (f"{flag} may be {value}" for value in values.split(", "))


lists = {crate: items(crate) for crate in CRATES}
lists |= {"features": features(), "macros": macros(), "command": command(), "aki-leaves": aki_leaves()}
lists["nodes"] = output_of(LISTER, "nodes").splitlines()
for name, lines in lists.items():
    (OUTPUT / f"{name}.txt").write_text("".join(f"{line}\n" for line in dict.fromkeys(lines)), encoding="utf-8")
