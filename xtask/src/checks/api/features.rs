//! The Cargo features that users may turn on.

use anyhow::Result;

use super::PUBLIC_LIBRARIES;
use crate::context::Context;
use crate::metadata;

pub fn list(context: &Context) -> Result<Vec<String>> {
    let mut packages = [&PUBLIC_LIBRARIES[..], &["bt-cli"]].concat();
    packages.sort_unstable();
    let workspace = metadata::packages(&context.shell)?;
    let mut lines = Vec::new();
    for name in packages {
        let features = &metadata::find(&workspace, name)?.features;
        for (feature, enabled) in features {
            lines.push(format!("{name}/{feature}"));
            let own_features = enabled.iter().filter(|other| features.contains_key(*other));
            lines.extend(own_features.map(|other| format!("{name}/{feature} enables {other}")));
        }
    }
    Ok(lines)
}
