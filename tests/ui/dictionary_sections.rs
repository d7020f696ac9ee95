#[derive(Clone)]
enum Place {
    Home,
}

bt_script::dictionary! { Misspelt { leaves: [] } }

bt_script::dictionary! { NotATrait { context: [Clock, World] } }

bt_script::dictionary! { Generic { types: [std::sync::Arc<str>] } }

bt_script::dictionary! { Braces { types: [Place { Home }] } }

fn main() {}
