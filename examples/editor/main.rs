//! A tree from behavior3's editor drives Rust leaves: as a script, and compiled from its conversion.
//!
//! `shopkeeper.bt` is `bt convert --to bt --dictionary dictionary.json shopkeeper.json`. With the argument
//! `dictionary`, this program prints that dictionary.

use bt_core::NamedEvent;
use bt_core::prelude::*;
use bt_script::{DictionaryFile, Script, dictionary};

#[derive(Blackboard)]
struct Shop {
    queue: Vec<u32>,
    gold: u32,
}

struct Town {
    second: u64,
    news: Vec<String>,
}

impl Clock for Town {
    fn now(&self) -> Timestamp {
        Timestamp::from_secs(self.second)
    }
}

/// Sells one item.
#[derive(Action)]
struct Sell<'a> {
    customer: u32,
    /// In gold pieces.
    price: u32,
    till: &'a mut u32,
}

impl Tick<Town> for Sell<'_> {
    fn tick(&mut self, town: &mut Town) -> Status {
        *self.till += self.price;
        town.news.push(format!("{} s: sold to {}", town.second, self.customer));
        Status::Success
    }
}

/// Sets the guards on someone.
#[derive(Action)]
struct CallGuards {
    thief: u32,
}

impl Tick<Town> for CallGuards {
    fn tick(&mut self, town: &mut Town) -> Status {
        town.news.push(format!("{} s: guards after {}", town.second, self.thief));
        Status::Success
    }
}

dictionary! { Nodes { nodes: [Sell, CallGuards], context: [Clock] } }

bt! { tree Shopkeeper for Shop in Town { include "examples/editor/shopkeeper.bt" } }

/// Three customers are served, while someone steals in each of the first two seconds.
fn day(tree: &mut dyn Tree<Shop, Town>) -> Vec<String> {
    let mut shop = Shop { queue: vec![1, 2, 3], gold: 0 };
    let mut town = Town { second: 0, news: Vec::new() };
    let mut thieves = [8_u32, 9].into_iter();
    while tree.tick(&mut shop, &mut town) == Status::Running {
        if let Some(thief) = thieves.next() {
            tree.dispatch(NamedEvent::new("theft").args(&[&thief]), &mut shop, &mut town);
        }
        town.second += 1;
    }
    assert_eq!(shop.gold, 12);
    town.news
}

fn main() -> Result<(), bt_script::Error> {
    if std::env::args().nth(1).is_some_and(|argument| argument == "dictionary") {
        print!("{}", DictionaryFile::of::<Shop, Nodes>().to_json());
        return Ok(());
    }
    let script = Script::<Shop, Nodes>::load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/editor/shopkeeper.json"))?;
    let news = day(&mut script.instance());
    println!("{}", news.join("\n"));
    assert_eq!(
        news,
        ["2 s: guards after 8", "2 s: sold to 1", "3 s: guards after 9", "4 s: sold to 2", "6 s: sold to 3"]
    );
    assert_eq!(day(&mut Shopkeeper::new()), news);
    Ok(())
}
