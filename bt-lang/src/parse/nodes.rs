//! Nodes and their children.

use super::cursor::Cursor;
use super::{args, labels};
use crate::ast::{Extent, Name, Node, Path};
use crate::catalogue::{self, Children};
use crate::expr::Expr;
use crate::limits::MAX_DEPTH;
use crate::token::{self, Kind};
use crate::{Error, Errors, cfg, spacing};

pub(super) fn root(input: &mut Cursor<'_>, errors: &mut Errors) -> Node {
    let span = input.span();
    let root = node(input, 1, errors);
    errors.keep(root).unwrap_or_else(|| Node::broken(span))
}

fn node(input: &mut Cursor<'_>, depth: usize, errors: &mut Errors) -> Result<Node, Error> {
    let start = input.span();
    if depth > MAX_DEPTH {
        let help = "flatten the tree: a `Sequence` inside a `Sequence` can give its children to the outer one";
        return Err(Error::new(start, format!("nodes nest deeper than the limit of {MAX_DEPTH}")).help(help));
    }
    let mut node = head(input, errors)?;
    if let Some(error) = misplaced_argument(*input, &node) {
        return Err(error);
    }
    if let Some(inner) = input.group("[").or_else(|| input.group("{")) {
        node.children = list(inner, depth + 1, errors);
    } else if input.at("<") {
        angled_children(input, &mut node, depth + 1, errors)?;
    } else if input.kind_at(0) == Some(Kind::Ident) && is_decorator(&node.path) {
        let error = Error::new(input.span(), format!("the child of `{}` is not in brackets", node.path.text()));
        errors.push(error.help("put `<` before it and `>` after it"));
        node.children.push(self::node(input, depth + 1, errors)?);
    }
    node.extent = Extent(start.to(input.last));
    Ok(node)
}

/// Finds an event's type or an argument in the brackets of children, as in `WaitFor<Ping>` or `Wait[1s]`.
fn misplaced_argument(mut input: Cursor<'_>, node: &Node) -> Option<Error> {
    if !node.args.is_empty() || node.path.generics.is_some() {
        return None;
    }
    let row = catalogue::find(&node.path.text())?;
    let is_leaf = row.children == Children::None;
    if !is_leaf && !row.event {
        return None;
    }
    let open = input.span();
    let is_angled = input.at("<");
    let length = if is_angled { token::skip_angles(input.rest, 0)? } else { token::skip(input.rest, 0) };
    let [_, inner @ .., _] = (is_angled || input.at("[")).then(|| input.take(length))? else { return None };
    let name = node.path.text();
    let place = open.to(input.last);
    if row.event && !inner.is_empty() && (is_leaf || ["(", "<", "[", "{"].iter().any(|open| input.at(open))) {
        let error = Error::new(place, format!("the type of the event follows `{name}::`"));
        return Some(error.help(format!("write `{name}::<{}>`", spacing::ty(inner))));
    }
    let error = Error::new(place, format!("the arguments of `{name}` go in parentheses"));
    let is_value =
        inner.first().is_some_and(|first| first.kind == Kind::Literal || !first.text.starts_with(char::is_uppercase));
    (is_leaf && is_value && !row.params.is_empty())
        .then(|| error.help(format!("write `{name}({})`", spacing::expression(inner))))
}

fn is_decorator(path: &Path) -> bool {
    catalogue::find(&path.text()).is_some_and(|row| matches!(row.children, Children::Exactly([_])))
}

/// All of a node but its children.
fn head(input: &mut Cursor<'_>, errors: &mut Errors) -> Result<Node, Error> {
    let (docs, mut attributes) = input.docs_and_attributes()?;
    let disabled = attributes.iter().any(cfg::is_disabled);
    attributes.retain(|attribute| !cfg::is_disabled(attribute) && errors.keep(cfg::check_on_node(attribute)).is_some());
    let label = labels::label(input)?;
    let mut node = Node { docs, attributes, disabled, label, ..Node::default() };
    if input.at("include") && input.kind_at(1) == Some(Kind::Literal) {
        let error = Error::new(input.span(), "`include` cannot stand among a node's children");
        return Err(error.help("write `tree Part { include \"..\" }` before the root, and `Subtree< Part >` here"));
    }
    if input.at("include") && input.rest.get(1).is_some_and(|next| next.is("!")) {
        return Err(Error::new(input.span(), "`include` is not a macro")
            .help("write `include \"file.bt\"`, without `!` and parentheses"));
    }
    if input.at("let") {
        let help = "declare it before the root node, or around a child with `With(let name: Type = value)< .. >`";
        return Err(input.expected("a node").help(help));
    }
    if input.at("const") {
        return Err(input.expected("a node").help("declare it before the root node"));
    }
    if input.at("!") {
        return Err(input.expected("a node").help("write `Invert< node >`, or `Check(!key)` for a key"));
    }
    node.path = path(input)?;
    if let Some(inner) = input.group("(") {
        (node.args, node.broken) = args::list(inner, &node.path, errors);
    }
    Ok(node)
}

pub(super) fn path(input: &mut Cursor<'_>) -> Result<Path, Error> {
    let mut path = Path { segments: Vec::with_capacity(1), generics: None };
    if input.eat_operator("::") {
        path.segments.push(Name::new("", input.last));
    }
    loop {
        let module = ["crate", "$crate", "self", "super"].iter().any(|word| input.at(word));
        path.segments.push(match input.peek().filter(|_| module) {
            Some(word) => Name::new(&word.text, input.take(1)[0].span),
            None => input.name("a node")?,
        });
        if !input.eat_operator("::") {
            return Ok(path);
        }
        if input.at("<") {
            let angled = input.angled()?;
            path.generics = Some(Expr(angled[1..angled.len() - 1].to_vec()));
            return Ok(path);
        }
    }
}

fn list(mut input: Cursor<'_>, depth: usize, errors: &mut Errors) -> Vec<Node> {
    let mut children = Vec::new();
    while input.peek().is_some() && !errors.is_full() {
        let before = input;
        if let Some(error) = bare_test(&mut input) {
            errors.push(error);
            children.push(Node::broken(before.span()));
            continue;
        }
        let child =
            node(&mut input, depth, errors).and_then(|child| separator(&mut input, &child, errors).map(|()| child));
        children.push(errors.keep(child).unwrap_or_else(|| {
            input = before;
            skip_child(&mut input);
            Node::broken(before.span())
        }));
    }
    children
}

/// Passes over a child that is a comparison, such as `hp > 0`, and its comma.
fn bare_test(input: &mut Cursor<'_>) -> Option<Error> {
    input.peek().filter(|first| !first.name().starts_with(char::is_uppercase) && first.is_plain_name())?;
    let mut ahead = *input;
    ahead.take(1);
    while ahead.eat(".") {
        ahead.skip();
        ahead.group("(");
    }
    let compares = match token::operator(ahead.rest) {
        // Before anything else, it opens a decorator's child.
        "<" => ahead.kind_at(1) == Some(Kind::Literal),
        ">" => ahead.rest.get(1).is_some_and(|next| !next.is(",")),
        operator => ["<=", ">=", "==", "!=", "&&", "||"].contains(&operator),
    };
    let test = Expr(compares.then(|| input.until(","))?.to_vec());
    input.eat(",");
    Some(Error::new(test.span(), "a test is not a node by itself").help(format!("write `Check({test})`")))
}

/// Passes over a child that could not be read, and its comma.
fn skip_child(input: &mut Cursor<'_>) {
    let mut angles = 0_usize;
    while let Some(token) = input.skip().first() {
        match token.text.as_str() {
            "<" => angles += 1,
            ">" => angles = angles.saturating_sub(1),
            "," if angles == 0 => break,
            _ => {}
        }
    }
}

fn separator(input: &mut Cursor<'_>, child: &Node, errors: &mut Errors) -> Result<(), Error> {
    if input.eat(",") {
        return Ok(());
    }
    let name = child.path.text();
    match input.peek() {
        None => {}
        Some(next) if matches!(next.kind, Kind::Ident | Kind::Doc | Kind::Lifetime) || next.is("#") => {
            let error = Error::new(next.span, format!("missing `,` between `{name}` and this node"));
            errors.push(error.help("children are separated by commas"));
        }
        Some(next) if next.is(";") => {
            errors.push(input.expected("`,`").help("children are separated by commas"));
            input.take(1);
        }
        Some(next) if next.is("(") => {
            let error = Error::new(next.span, "arguments go before the children");
            return Err(error.help(format!("write `{name}(..)< .. >`")));
        }
        Some(next) if next.is(">") => return Err(Error::new(next.span, "this `>` closes nothing")),
        Some(_) => return Err(input.expected(&format!("`,` after `{name}`"))),
    }
    Ok(())
}

fn angled_children(input: &mut Cursor<'_>, parent: &mut Node, depth: usize, errors: &mut Errors) -> Result<(), Error> {
    let open = input.span();
    let angled = input.rest;
    let mut closes = None;
    input.take(1);
    parent.children.reserve_exact(1);
    while !input.eat(">") {
        parent.children.push(node(input, depth, errors)?);
        if !input.at(">") && !*closes.get_or_insert_with(|| token::skip_angles(angled, 0).is_some()) {
            // Taking the `>` as written here lets the siblings that follow be read as siblings.
            let error = Error::new(open, format!("this `<` after `{}` is never closed", parent.path.text()));
            errors.push(error.help(format!("add `>` after `{}`", parent.children[0].path.text())));
            break;
        }
        if let Some(child) = parent.children.last().filter(|_| !input.at(">")) {
            separator(input, child, errors)?;
        }
    }
    Ok(())
}
