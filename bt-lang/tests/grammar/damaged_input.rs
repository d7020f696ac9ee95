//! No input panics a stage, and whatever parses cleanly survives the printer.

use bt_lang::module::{Module, Roots};
use bt_lang::{Errors, catalogue, lex, print};

use crate::read;

const WORDS: &str = r##"tree pub for in where let global alias include cx A b r#c 序列 Sequence Subtree With Log Case Parallel
    need burst matches! if as match < > , , ; : :: = => -> . .. ? ! & | - * # $ 'a 'x' 0 1.5 2s 0x 1e "t" "{b}" "{" r#"r"#
    () [] {} (b) [A] {A} (,) (=>b) #[disabled] ( ) [ ] { } " ' /* */ // /// ， \ @"##;

/// Xorshift, so that every run sees the same input.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, count: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % count as u64) as usize
    }
}

/// Takes `text` through every stage, and says whether it parsed cleanly.
fn digest(text: &str) -> bool {
    let (body, errors) = read(text);
    let printed = print::body(&body);
    if errors.is_empty() {
        assert_eq!(read(&printed), (body.clone(), vec![]), "{text}\nwas printed as\n{printed}");
    }
    Module::build(body, Roots::Main { name: None, may_be_library: false }, &mut Errors::default());
    errors.is_empty()
}

#[test]
fn random_tokens() {
    let words: Vec<_> = WORDS.split_whitespace().collect();
    let mut dice = Dice(1);
    let frames =
        [("", ""), ("A[", "]"), ("Check(", ")"), ("Let(b, =>", ")"), ("Check(matches!(", "))"), ("tree A", "{B}")];
    let sound = (0..10_000).filter(|_| {
        let tokens: String =
            (0..dice.below(8)).flat_map(|_| [words[dice.below(words.len())], ["", " ", "\n"][dice.below(3)]]).collect();
        let (before, after) = frames[dice.below(frames.len())];
        digest(&format!("{before} {tokens} {after}"))
    });
    assert!(sound.count() > 500);
}

#[test]
fn damaged_examples() {
    let words: Vec<_> = WORDS.split_whitespace().collect();
    let mut dice = Dice(2);
    let mut sound = 0;
    for row in catalogue::rows() {
        let text = format!("tree T(b: &mut u8 = 1) in W {{ let k: u8 = 0; {} }}", row.example);
        let tokens = lex::lex(&text, 1, &mut Errors::default()).unwrap().tokens;
        for _ in 0..60 {
            let mut damaged = text.clone();
            let place = tokens[dice.below(tokens.len())].span.range();
            let word = [words[dice.below(words.len())], ""][dice.below(2)];
            damaged.replace_range(place.start..[place.start, place.end][dice.below(2)], word);
            sound += usize::from(digest(&damaged));
        }
    }
    assert!(sound > 300);
}
