//! The numbers by which a key is known to the type system, as a name cannot be a const argument.

use proc_macro2::TokenStream;
use quote::quote;

use crate::rust::fnv_1a;
use crate::sorted_map::SortedMap;

/// The two arguments of `Key`: the numbers of the name and of its sound.
pub(crate) fn both(name: &str) -> TokenStream {
    let hash = fnv_1a(name);
    let sound = sound(name);
    quote!(#hash, #sound)
}

/// A number that a key shares with its likely misspellings: that of its first letter and its set of consonants.
///
/// A bare tree finds a similar key with it, as types can be compared only for equality.
pub(crate) fn sound(name: &str) -> u64 {
    let name = name.to_lowercase();
    let mut consonants = SortedMap::default();
    for letter in name.chars().filter(|letter| !"aeiouy_".contains(*letter)) {
        consonants.insert(letter, ());
    }
    let mut letters = name.chars().next().map(String::from).unwrap_or_default();
    letters.extend(consonants.keys());
    fnv_1a(&letters)
}
