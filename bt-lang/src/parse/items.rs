//! Bodies, declarations and named trees.

use super::args::key;
use super::attributes::deadline_unit;
use super::cursor::Cursor;
use super::{constants, nodes};
use crate::ast::{Body, Extent, Item, ItemKind, Key, Name, Node, Tree};
use crate::expr::Expr;
use crate::token::{self, Kind};
use crate::{Error, Errors, catalogue, cfg};

/// How deep `tree` items may stand inside each other.
const MAX_NESTED_TREES: usize = 8;

/// How often one body is taken up again after a mistake. Each time may look through all the rest of it.
const MAX_RESTARTS: usize = 16;

/// How a body is read.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// The `tree` items around it.
    pub nesting: usize,
    /// Whether to go on after an item or a root that cannot be read.
    pub reads_on: bool,
}

pub(super) fn body(mut input: Cursor<'_>, reading: Reading, errors: &mut Errors) -> Body {
    let extent = Extent(if input.rest.is_empty() { input.last } else { token::span_of(input.rest) });
    let mut body = Body { extent, ..Body::default() };
    let mut unread_item = None;
    let mut restarts = 0;
    while input.peek().is_some() && !errors.is_full() {
        let before = input;
        let is_item = starts_item(input);
        if is_item {
            let item = item(&mut input, reading, errors);
            if let Some((docs, kind)) = errors.keep(item) {
                body.items.push(Item { docs, kind, extent: Extent(before.span().to(input.last)) });
                continue;
            }
            unread_item.get_or_insert(before.span());
        } else if root(&mut input, &mut body, errors) {
            continue;
        }
        if !reading.reads_on || restarts == MAX_RESTARTS {
            break;
        }
        // What follows may use what could not be declared, or be the rest of it, and would only echo this.
        if restarts == 0 {
            errors.doubt(if is_item { before.span() } else { input.span() }.to(extent.0));
        }
        restarts += 1;
        // A declaration that lacks its `;` has taken the root for a part of its value.
        if is_item || input.rest.len() == before.rest.len() {
            input = before;
            skip_docs_and_attributes(&mut input);
            input.skip();
        }
        while input.peek().is_some() && !resumes(input) {
            input.skip();
        }
    }
    if let Some(start) = unread_item {
        match body.root.as_mut().filter(|_| reading.reads_on) {
            Some(root) => {
                errors.doubt(root.extent.0);
                root.broken = true;
            }
            None => body.root = Some(Node::broken(start)),
        }
    }
    body
}

/// Reads the root of `body`, and says whether it is sound and the first.
fn root(input: &mut Cursor<'_>, body: &mut Body, errors: &mut Errors) -> bool {
    let node = nodes::root(input, errors);
    let _ = input.eat(",") || input.eat(";");
    if body.root.is_some() && !node.broken {
        let error = Error::new(node.path.span(), "a tree has one root node, and this is a second");
        errors.push(error.help("put them in a `Sequence[..]` or a `Selector[..]`"));
    }
    let is_sound = body.root.is_none() && !node.broken;
    body.root.get_or_insert(node);
    is_sound
}

fn skip_docs_and_attributes(input: &mut Cursor<'_>) {
    input.docs();
    while input.eat("#") && input.group("[").is_some() {
        input.docs();
    }
}

/// Whether reading can start again here: at an item's keyword, or at a node that seems to have children.
fn resumes(mut input: Cursor<'_>) -> bool {
    if input.kind_at(0) != Some(Kind::Ident) {
        return false;
    }
    if starts_item(input) {
        return true;
    }
    let name = input.take(1);
    let is_built_in = catalogue::find(&name[0].text).is_some();
    is_built_in || input.at("[")
}

/// `tree`, `global` and `alias` are keywords only before a name, so nodes may have those names.
fn starts_item(mut input: Cursor<'_>) -> bool {
    skip_docs_and_attributes(&mut input);
    let before = |kind| input.kind_at(1) == Some(kind);
    input.at("pub")
        || input.at("let")
        || input.at("const")
        || (input.at("include") && before(Kind::Literal))
        || (["tree", "global", "alias"].iter().any(|word| input.at(word)) && before(Kind::Ident))
}

fn item(input: &mut Cursor<'_>, reading: Reading, errors: &mut Errors) -> Result<(Vec<String>, ItemKind), Error> {
    let (docs, attributes) = input.docs_and_attributes()?;
    if input.at("pub") || input.at("tree") {
        return Ok((docs, ItemKind::Tree(Box::new(tree(input, attributes, reading, errors)?))));
    }
    if let Some(attribute) = attributes.first().filter(|_| input.at("include") || input.at("alias")) {
        errors.push(Error::new(attribute.span(), "an `include` or an `alias` takes no attribute"));
    }
    let kind = if input.eat("include") {
        let literal = Expr(input.take(1).to_vec());
        let path = literal.text().ok_or_else(|| Error::new(literal.span(), "expected a file name in quotes"))?;
        input.eat(";");
        return Ok((docs, ItemKind::Include(Name::new(path, literal.span()))));
    } else if input.eat("let") {
        input.eat("mut");
        let key = key_under(attributes, input, ";", errors)?;
        if key.value.is_none() {
            let help = format!("write `let {}: {} = ..;`", key.name.text, crate::spacing::ty(&key.ty.0));
            return Err(Error::new(key.name.span, "a `let` key needs a first value").help(help));
        }
        ItemKind::Let(key)
    } else if input.eat("const") {
        ItemKind::Const(constants::constant(attributes, input, errors)?)
    } else if input.eat("global") {
        ItemKind::Global(key_under(attributes, input, ";", errors)?)
    } else {
        input.eat("alias");
        let name = input.name("the alias's name")?;
        if !input.eat("=") {
            return Err(input.expected("`=`"));
        }
        ItemKind::Alias(name, nodes::path(input)?)
    };
    if input.eat(";") { Ok((docs, kind)) } else { Err(Error::new(input.last, "expected `;` after this")) }
}

/// A key or a port, with the attributes that stood before it.
fn key_under(mut attributes: Vec<Expr>, input: &mut Cursor<'_>, end: &str, errors: &mut Errors) -> Result<Key, Error> {
    attributes.retain(|attribute| errors.keep(cfg::check_on_key(attribute)).is_some());
    Ok(Key { attributes, ..key(input, end)? })
}

fn tree(input: &mut Cursor<'_>, attributes: Vec<Expr>, reading: Reading, errors: &mut Errors) -> Result<Tree, Error> {
    let deadline_unit = deadline_unit(&attributes, errors);
    let mut visibility = Vec::new();
    if input.at("pub") {
        visibility.extend_from_slice(input.take(1));
        if input.at("(") {
            visibility.extend_from_slice(input.skip());
        }
    }
    if !input.eat("tree") {
        return Err(input.expected("`tree`"));
    }
    let name = input.name("the tree's name")?;
    if reading.nesting == MAX_NESTED_TREES {
        return Err(Error::new(name.span, format!("`tree` items nest deeper than the limit of {MAX_NESTED_TREES}")));
    }
    let mut tree = Tree { attributes, deadline_unit, visibility: Expr(visibility), name, ..Tree::default() };
    let braces = header(input, &mut tree, errors).and_then(|()| input.group("{").ok_or_else(|| input.expected("`{`")));
    match errors.keep(braces) {
        Some(inner) => tree.body = body(inner, Reading { nesting: reading.nesting + 1, ..reading }, errors),
        None => {
            // A header that is still being typed has no braces, and must not take those of the next tree.
            while input.peek().is_some() && !input.at("{") && !(input.at("tree") && starts_item(*input)) {
                input.skip();
            }
            input.group("{");
            tree.body.root = Some(Node::broken(tree.name.span));
        }
    }
    Ok(tree)
}

fn header(input: &mut Cursor<'_>, tree: &mut Tree, errors: &mut Errors) -> Result<(), Error> {
    if input.at("<") {
        tree.generics = Expr(input.angled()?.to_vec());
    }
    if let Some(mut ports) = input.group("(") {
        while ports.peek().is_some() {
            let (docs, attributes) = ports.docs_and_attributes()?;
            tree.ports.push((docs, key_under(attributes, &mut ports, ",", errors)?));
            ports.eat(",");
        }
    }
    if input.eat("for") {
        tree.board = Some(input.ty(&["in", "where", "{"])?);
    }
    if input.eat("in") {
        tree.context = Some(input.ty(&["for", "where", "{"])?);
    }
    if input.eat("where") {
        tree.predicates = input.ty(&["{"])?;
    }
    Ok(())
}
