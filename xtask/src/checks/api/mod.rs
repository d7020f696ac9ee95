//! Lists the public surface, and compares it with the lists in `api/`.
//!
//! A line is one promise, so that a compatible change only adds lines.

mod aki_leaves;
mod command_line;
mod features;
mod items;
mod macros;
mod nodes;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::{Result, ensure};

use crate::context::{Context, Mode};
use crate::{files, rustdoc};

pub const PUBLIC_LIBRARIES: [&str; 4] = ["bt-core", "bt-script", "bt-view", "bt-bevy"];

/// The lines of each list, by the name of its file without `.txt`.
type Lists = BTreeMap<String, Vec<String>>;

pub fn check(context: &Context) -> Result<()> {
    let found = list_surface(context)?;
    let mut listed = Lists::new();
    for file in files::matching(&context.root, "api/*.txt")? {
        listed.insert(files::stem(&file), context.shell.read_file(&file)?.lines().map(str::to_owned).collect());
    }
    let differences = differences(&listed, &found);
    print!("{differences}");

    if context.mode == Mode::Renew {
        for name in listed.keys() {
            context.shell.remove_path(format!("api/{name}.txt"))?;
        }
        for (name, lines) in &found {
            let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
            context.shell.write_file(format!("api/{name}.txt"), text)?;
        }
        return Ok(());
    }
    ensure!(
        differences.is_empty(),
        "the public surface is not the one listed in api/.\n\
         If you mean this change, announce it: run `cargo xtask renew api`, and commit the diff.\n\
         A line with + is a new promise. A line with - is a promise taken back, which breaks compatibility."
    );
    println!("The public surface is as listed, in {} lines.", found.values().map(Vec::len).sum::<usize>());
    Ok(())
}

fn list_surface(context: &Context) -> Result<Lists> {
    rustdoc::write_json(context)?;
    let mut lists = Lists::new();
    let mut add = |name: &str, mut lines: Vec<String>| {
        let mut seen = HashSet::new();
        lines.retain(|line| seen.insert(line.clone()));
        lists.insert(name.to_owned(), lines);
    };
    for library in PUBLIC_LIBRARIES {
        add(library, items::list(context, library)?);
    }
    add("aki-leaves", aki_leaves::list(context)?);
    add("command", command_line::list(context)?);
    add("features", features::list(context)?);
    add("macros", macros::list(context)?);
    add("nodes", nodes::list());
    Ok(lists)
}

/// Moving an item in the source changes no promise, so the order of lines does not count.
fn differences(listed: &Lists, found: &Lists) -> String {
    let mut report = String::new();
    for name in listed.keys().chain(found.keys()).collect::<BTreeSet<_>>() {
        let listed_lines: BTreeSet<_> = listed.get(name).into_iter().flatten().collect();
        let found_lines: BTreeSet<_> = found.get(name).into_iter().flatten().collect();
        if listed_lines != found_lines {
            report += &format!("\napi/{name}.txt\n");
            report.extend(listed_lines.difference(&found_lines).map(|line| format!("-{line}\n")));
            report.extend(found_lines.difference(&listed_lines).map(|line| format!("+{line}\n")));
        }
    }
    report
}

#[cfg(test)]
mod tests {
    use super::{Lists, differences};

    fn list(name: &str, lines: &str) -> Lists {
        Lists::from([(name.to_owned(), lines.split(' ').map(str::to_owned).collect())])
    }

    #[test]
    fn lines_and_lists_count_but_their_order_does_not() {
        assert_eq!(differences(&list("x", "a b"), &list("x", "b a")), "");
        assert_eq!(differences(&list("x", "a b"), &list("x", "b c")), "\napi/x.txt\n-a\n+c\n");
        assert_eq!(differences(&list("x", "a"), &list("y", "a")), "\napi/x.txt\n-a\n\napi/y.txt\n+a\n");
    }
}
