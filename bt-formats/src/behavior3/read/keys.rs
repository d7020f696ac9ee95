//! Names a key for each variable. The editor has names that Rust does not, and tells `Target` from `target`.

use std::collections::{HashMap, HashSet};

use super::term::Worded;
use crate::rust;

#[derive(Default)]
pub(super) struct Keys {
    /// The keys that exist without the file: the blackboard's, and the declared ones.
    given: HashSet<String>,
    by_variable: HashMap<String, String>,
    by_key: HashMap<String, String>,
}

/// The variable's own name if that can be a key's, or else that in snake case.
fn natural_key(variable: &str) -> Worded<String> {
    let plain = variable.replace('$', "_");
    let is_name = !plain.is_empty() && plain.chars().all(|c| c.is_alphanumeric() || c == '_');
    let key = rust::key(&plain).or_else(|| rust::key(&rust::field_name(&plain)));
    key.filter(|_| is_name).ok_or_else(|| format!("`{variable}` cannot be the name of a variable"))
}

impl Keys {
    pub fn new(given: HashSet<String>) -> Self {
        Self { given, ..Self::default() }
    }

    /// Lets each of `variables` whose name can be a key's keep it, wherever in the tree it first stands.
    pub fn reserve<'a>(&mut self, variables: impl Iterator<Item = &'a String>) {
        for variable in variables {
            if !self.by_variable.contains_key(variable) && natural_key(variable).is_ok_and(|key| is_own(&key, variable))
            {
                self.of(variable).ok();
            }
        }
    }

    pub fn is_taken(&self, key: &str) -> bool {
        self.by_key.contains_key(key) || self.given.contains(key)
    }

    pub fn of(&mut self, variable: &str) -> Worded<String> {
        if let Some(key) = self.by_variable.get(variable) {
            return Ok(key.clone());
        }
        let natural = natural_key(variable)?;
        let key = match self.by_key.get(&natural) {
            None => natural,
            // Either may mean the blackboard's key.
            Some(owner) if self.given.contains(&natural) && !is_own(&natural, owner) => {
                return Err(format!("the variables `{owner}` and `{variable}` would both be the key `{natural}`"));
            }
            Some(_) => {
                let stem = natural.trim_start_matches("r#");
                let mut numbered = (self.by_key.len() + 1..).map(|number| format!("{stem}_{number}"));
                numbered.find(|key| !self.is_taken(key)).unwrap_or_default()
            }
        };
        self.by_variable.insert(variable.into(), key.clone());
        self.by_key.insert(key.clone(), variable.into());
        Ok(key)
    }
}

fn is_own(key: &str, variable: &str) -> bool {
    key.trim_start_matches("r#") == variable
}
