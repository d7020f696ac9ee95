"""Checks the manifests and files of unpacked crates, and prints each crate with no feature and with each one."""

import re
import sys
import tomllib
from pathlib import Path


def faults(folder, manifest):
    package = manifest["package"]
    for field in ["description", "license", "readme", "rust-version", "keywords", "categories"]:
        if not package.get(field):
            yield f"its manifest has no `{field}`"
    for name in ["LICENSE-APACHE", "LICENSE-MIT"]:
        # A link that git checked out as text holds only a path.
        if not (folder / name).is_file() or (folder / name).stat().st_size < 1000:
            yield f"it has no {name}"
    for name, dependency in manifest.get("dependencies", {}).items():
        if name.startswith("bt-") and dependency["version"] != f"={package['version']}":
            yield f"{name} is not pinned with `=`"
    for source in folder.rglob("*.rs"):
        for name in re.findall(r'^[^/"\n]*include_(?:str|bytes)!\("([^"]+)"\)', source.read_text(encoding="utf-8"), re.M):
            included = (source.parent / name).resolve()
            if not (included.is_file() and included.is_relative_to(folder.resolve())):
                yield f"{source.relative_to(folder)} includes {name}, which is not in the package"
    docs = package.get("metadata", {}).get("docs", {}).get("rs", {})
    if manifest.get("features") and not docs.get("all-features"):
        yield "docs.rs would leave out its features"


errors = []
for folder in map(Path, sys.argv[1:]):
    manifest = tomllib.loads((folder / "Cargo.toml").read_text(encoding="utf-8"))
    errors += [f"error: {folder.name}: {fault}" for fault in faults(folder, manifest)]
    for feature in ["", *manifest.get("features", {})]:
        print(folder.name, feature)
sys.exit("\n".join(errors) or None)
