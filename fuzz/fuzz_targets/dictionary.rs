//! No dictionary panics its reader, or what is then printed, checked, loaded or converted with it.

#![no_main]

use bt_lang::{Errors, lower};
use bt_script::__private::unwrap_manifest;
use bt_script::{DictionaryFile, Loader, aki, behavior3};

const SCRIPTS: [&str; 3] = [
    "global alarm: bool; Sequence[治疗(5, Mood::Calm, => hp), Check(at.length() > at.x), Heal(amount: MAX, to => hp)]",
    "Bool b true 序列(子节点:[取反(值=>b), 移动(目标=>b, gait:1, cell:(1,2), 则:Heal(amount:1, mood:0, to=>hp))])",
    r#"{"root": {"name": "Heal", "args": {"amount": 1, "mood": "Calm"}, "input": ["a", "b"], "output": ["hp"]}}"#,
];

libfuzzer_sys::fuzz_target!(|json: &str| {
    let manifest = DictionaryFile::parse("fuzz.json", json).or_else(|_| aki::read_type_dictionary("fuzz.json", json));
    let manifest = match manifest.or_else(|_| behavior3::read_setting("fuzz.json", json)) {
        Ok(manifest) => manifest,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    assert!(!manifest.to_markdown().is_empty() && !behavior3::write_setting(&manifest).is_empty());
    let (data, mut errors) = (unwrap_manifest(&manifest), Errors::default());
    let tree = bt_formats::aki::read(SCRIPTS[1], 1, Some(data), &mut errors);
    bt_formats::aki::check_names(&lower::tree(&tree, None, &mut errors), data, &mut errors);
    bt_formats::aki::write(&tree, Some(data), &mut errors);

    let loader = Loader::new().dictionary(manifest);
    for script in SCRIPTS {
        let _ = loader.check_text("fuzz.bt", script);
    }
    let _ = loader.parse::<(), aki::Leaves>("fuzz.aki", SCRIPTS[1]);
});
