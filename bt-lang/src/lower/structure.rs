//! Rules about which nodes may stand where.

use super::bind::usage;
use crate::ast;
use crate::catalogue::{Children, Row};
use crate::ir::{Node, Op};
use crate::limits::MAX_BRANCHES;
use crate::spec::{self, ChildUse, WakeRule};
use crate::{Error, Errors, closest, did_you_mean};

/// Finds children that are written as arguments, as in `Sequence(A, B)` or `Repeat(3, A)`.
pub(super) fn check_brackets(row: &Row, node: &ast::Node) -> Result<(), Error> {
    let Some(last) = node.args.last().filter(|last| last.port.is_none() && last.flow == ast::Flow::In) else {
        return Ok(());
    };
    let is_capital = last.value.0.first().is_some_and(|token| token.text.starts_with(char::is_uppercase));
    let is_child = row.params.iter().all(|param| param.needs_name) || (node.args.len() > 1 && is_capital);
    if row.children == Children::None || !node.children.is_empty() || !is_child {
        return Ok(());
    }
    let message = format!("parentheses hold the arguments of `{}`, not its children", row.name);
    Err(Error::new(node.path.span(), message).help(usage(row)))
}

pub(super) fn count_children(row: &Row, node: &ast::Node) -> Result<(), Error> {
    let name = row.name;
    let given = node.enabled_children().count();
    let (wanted, help) = match row.children {
        Children::None if given > 0 => ("no children".into(), usage(row)),
        Children::Many if given == 0 => ("at least one child".into(), format!("write `{name}[First, Second]`")),
        Children::Exactly([_]) if given > 1 => ("one child".into(), format!("group them: `{name}< Sequence[..] >`")),
        Children::Exactly([_]) if given == 0 => ("one child".into(), usage(row)),
        Children::Exactly(roles) if given != roles.len() => (format!("{} children", roles.len()), usage(row)),
        _ => return Ok(()),
    };
    let given = if given == 0 { "none".into() } else { given.to_string() };
    Err(Error::new(node.path.span(), format!("`{name}` takes {wanted}, but has {given}")).help(help))
}

pub(super) fn check(root: &mut Node, errors: &mut Errors) {
    check_arm(None, root, true, errors);
    check_node(root, errors);
}

fn check_node(node: &mut Node, errors: &mut Errors) {
    let count = node.children.len();
    if count == 0 {
        return;
    }
    for (index, child) in node.children.iter_mut().enumerate() {
        check_arm(Some(&node.op), child, index + 1 == count, errors);
    }
    let uses = spec::of(node).children;
    for (part, used) in node.parts_mut().zip(uses) {
        match used {
            ChildUse::Condition => check_condition(part, errors),
            ChildUse::OneTick(place) => check_one_tick(part, place, errors),
            _ => {}
        }
    }
    let picks = matches!(node.op, Op::Switch { .. } | Op::Rotate { .. } | Op::RandomChoice { .. } | Op::Best { .. });
    let jumps = picks || matches!(node.op, Op::Chain { resuming: true, .. });
    if jumps && count > MAX_BRANCHES {
        let message = format!("`{}` has {count} children, and its limit is {MAX_BRANCHES}", node.name);
        errors.push(Error::new(node.span, message).help("split them between several nodes"));
        node.op = Op::Broken;
    }
    node.children.iter_mut().for_each(|child| check_node(child, errors));
}

/// `Case` and `Score` belong to their parents, which take little else.
fn check_arm(parent: Option<&Op>, child: &mut Node, last: bool, errors: &mut Errors) {
    let misspelt = |arm| did_you_mean(&child.name, [arm]);
    let resembles_a_parent = |name: &str| closest(name, ["Switch", "ReactiveSwitch", "Best"]).is_some();
    let error = match (parent, &child.op) {
        (_, Op::Broken) | (Some(Op::Broken), _) => return,
        (Some(Op::Switch { .. }), Op::Case) | (Some(Op::Best { .. }), Op::Score(_)) => return,
        // The parent is most likely a misspelt `Switch` or `Best`, which its back end will report.
        (Some(Op::User { path, .. }), _) if child.is_arm() && resembles_a_parent(&path.text()) => return,
        (_, Op::Case) => Error::new(child.span, "a `Case` stands directly in a `Switch` or a `ReactiveSwitch`")
            .help("elsewhere, write `Sequence[test, body]`"),
        (_, Op::Score(_)) => Error::new(child.span, "a `Score` stands directly in a `Best`"),
        (Some(Op::Switch { .. }), _) if !last => {
            Error::new(child.span, "only the last child of a switch may be other than a `Case`")
                .help("write `Case[test, body]`, or move this default to the end")
                .maybe_help(misspelt("Case"))
        }
        (Some(Op::Best { .. }), _) => Error::new(child.span, "each child of `Best` is a `Score`")
            .help("put `Score(1.0)< .. >` around this one")
            .maybe_help(misspelt("Score")),
        _ => return,
    };
    errors.push(error);
    child.op = Op::Broken;
}

fn check_condition(test: &mut Node, errors: &mut Errors) {
    match &test.op {
        Op::User { .. } | Op::Subtree(_) if test.children.is_empty() => test.must_be_condition = true,
        Op::Broken => {}
        op if is_pure(op) => test.children.iter_mut().for_each(|child| check_condition(child, errors)),
        _ => errors.push(
            Error::new(test.span, format!("`{}` is not a condition, so it cannot be a `ReactiveSwitch` test", test.name))
                .help("a test is a condition, or `Invert`, `Sequence` or `Selector` of conditions; move the rest into the body"),
        ),
    }
}

/// Whether the node is a condition if its children are.
pub fn is_pure(op: &Op) -> bool {
    match op {
        Op::Const(_) | Op::Chain { resuming: false, .. } => true,
        Op::Map { success, failure } => success != failure,
        Op::Data(data) => data.is_condition(),
        _ => false,
    }
}

fn check_one_tick(node: &Node, place: &str, errors: &mut Errors) {
    let spec = spec::of(node);
    let (why, help) = match spec.wake {
        WakeRule::ChildElseDeadline | WakeRule::Event => {
            ("waits", "set a key here, and do the waiting in another branch")
        }
        WakeRule::ChildElseNow => ("loops over ticks", "write `Repeat` or `Retry` with a count and `burst: true`"),
        _ => {
            let parts = node.parts().zip(spec.children).filter(|&(_, used)| used != ChildUse::CutShort);
            return parts.for_each(|(part, _)| check_one_tick(part, place, errors));
        }
    };
    errors.push(Error::new(node.span, format!("`{}` {why}, but {place} gets only one tick", node.name)).help(help));
}
