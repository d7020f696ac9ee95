//! Lays out items and nodes in the order of the source.

use std::ops::Range;

use bt_lang::ast::{Body, Item, ItemKind, Node, Tree};
use bt_lang::lex::Lexed;
use bt_lang::print;
use bt_lang::token::{self, Kind};

use super::lines::{last_line, width};
use super::page::Page;

pub(super) fn lay_out(source: &str, lexed: &Lexed, tree: &Body, margin: &str) -> String {
    let mut page = Page::new(source, lexed, margin);
    body(&mut page, tree);
    page.finish()
}

fn body(page: &mut Page<'_>, body: &Body) {
    let root_start = body.root.as_ref().map_or(u32::MAX, |root| root.extent.0.start);
    let (before, after) = body.items.split_at(body.items.partition_point(|item| item.extent.0.start < root_start));
    items(page, before);
    if let Some(root) = &body.root {
        page.separate();
        node(page, root, "");
        page.separate();
    }
    items(page, after);
}

fn items(page: &mut Page<'_>, items: &[Item]) {
    for item in items {
        let range = item.extent.0.range();
        let ItemKind::Tree(tree) = &item.kind else {
            page.start(range.start);
            page.piece(range, print::item(item).trim_end(), "");
            continue;
        };
        page.separate();
        page.start(range.start);
        named_tree(page, item, tree);
        page.separate();
    }
}

fn named_tree(page: &mut Page<'_>, item: &Item, tree: &Tree) {
    let whole = item.extent.0.range();
    let range = whole.start..header_end(page, &whole);
    let empty = Box::new(Tree { body: Body::default(), ..tree.clone() });
    let printed = print::item(&Item { docs: item.docs.clone(), kind: ItemKind::Tree(empty), extent: item.extent });
    let header = printed.strip_suffix(" {\n}\n").unwrap_or(&printed);
    let fits = |braces: &String| width(last_line(header)) + width(braces) <= page.room() && !page.has_comment(&whole);
    if let Some(braces) = lone_include(&tree.body).filter(fits) {
        return page.piece(range, header, &braces);
    }
    page.piece(range, header, " {");
    page.block(whole.end, |page| body(page, &tree.body));
    page.line("}");
}

/// The braces of a tree that is all in another file, which stand on the line of its name.
fn lone_include(body: &Body) -> Option<String> {
    match (body.items.as_slice(), &body.root) {
        ([item @ Item { kind: ItemKind::Include(_), docs, .. }], None) if docs.is_empty() => {
            Some(format!(" {{ {} }}", print::item(item).trim_end().trim_end_matches(';')))
        }
        _ => None,
    }
}

/// The end of the last token before the braces that end the tree in `range`.
fn header_end(page: &Page<'_>, range: &Range<usize>) -> usize {
    let tokens = page.tokens_from(range.start);
    let starts = std::iter::successors(Some(0), |&at| Some(token::skip(tokens, at)));
    let inside = |at: &usize| tokens.get(*at).is_some_and(|token| token.span.range().start < range.end);
    let braces = starts.take_while(inside).last().unwrap_or_default();
    tokens[..braces].last().map_or(range.start, |token| token.span.range().end)
}

/// Where a node stands, without its children.
fn head_range(page: &Page<'_>, node: &Node) -> Range<usize> {
    let name = node.path.segments.last().map(|name| name.span).unwrap_or_default();
    let tokens = page.tokens_from(name.range().start);
    let mut end = node.path.generics.as_ref().and_then(|_| token::skip_angles(tokens, 3)).unwrap_or(1);
    if tokens.get(end).is_some_and(|token| token.kind == Kind::Open && token.is("(")) {
        end = token::skip(tokens, end);
    }
    node.extent.0.range().start..tokens[end - 1].span.range().end
}

fn inline_children(page: &Page<'_>, node: &Node, room: usize) -> Option<String> {
    print::inline_children(node, room, &|index, child| {
        let set_apart = index > 0 && page.follows_a_blank_line(child.extent.0.range().start);
        Some(print::labelled(child, print::head(&child.path, &child.args)))
            .filter(|text| !set_apart && !text.contains('\n') && !text.contains("#[doc ="))
    })
}

fn node(page: &mut Page<'_>, written: &Node, comma: &str) {
    let whole = written.extent.0.range();
    let range = head_range(page, written);
    let head = print::labelled(written, print::head(&written.path, &written.args));
    let printed = [print::above(written), vec![head.clone()]].concat().join("\n");
    page.start(whole.start);
    let room = page.room().checked_sub(comma.len() + head.chars().count());
    let room = room.filter(|_| !page.has_comment(&whole) && !page.keeps_its_lines(&range, &printed));
    let inline = if written.children.is_empty() {
        Some(String::new())
    } else {
        room.and_then(|room| inline_children(page, written, room))
    };
    if let Some(children) = inline {
        return page.piece(range, &printed, &format!("{children}{comma}"));
    }
    let [open, separator, close] = print::brackets(written);
    page.piece(range, &printed, open);
    page.block(whole.end, |page| written.children.iter().for_each(|child| node(page, child, separator)));
    page.line(&format!("{close}{comma}"));
}
