//! What follows from a node's expressions.

use crate::ir::{Data, Detached, Loop, Op, Operand, Piece, Trigger};
use crate::token::Kind;

/// The keys that a node writes while it runs.
pub(super) fn written(op: &Op) -> Vec<&Operand> {
    operands(op).1
}

/// Whether a script could fault in the node, and so fail it. Literals, keys, fields and constants cannot.
pub(super) fn may_fault(op: &Op) -> bool {
    let is_safe = |operand: &&Operand| {
        let is_name_or_field = |kind| matches!(kind, Kind::Ident | Kind::Literal);
        let tokens = &operand.expr.0;
        operand.expr.signed_literal().is_some()
            || tokens.iter().all(|token| is_name_or_field(token.kind) || token.is(".") || token.is(":"))
    };
    let (read, written) = operands(op);
    !read.iter().chain(&written).all(is_safe)
}

/// The expressions that a node reads, and the keys that it writes while it runs.
fn operands(op: &Op) -> (Vec<&Operand>, Vec<&Operand>) {
    let mut read: Vec<&Operand> = op.bindings().iter().map(|binding| &binding.value).collect();
    read.extend(op.look_back_period());
    let mut written = Vec::new();
    match op {
        Op::Best { margin: value, .. } | Op::RandomChoice { weights: value } => read.extend(value),
        Op::Score(value) | Op::Every(value) | Op::Timeout(value) | Op::Delay(value) => read.push(value),
        Op::Cooldown { duration, .. } | Op::Detached(Detached { trigger: Trigger::Timer { duration, .. }, .. }) => {
            read.push(duration);
        }
        Op::Loop(Loop { limit, .. }) => read.extend(limit.iter().map(|(count, _)| count)),
        Op::Wait { duration, jitter, .. } => read.extend(jitter.iter().chain([duration])),
        Op::Each { list, item, kept } => {
            read.push(list);
            written.extend(kept.iter().chain([item]));
        }
        Op::Listen(event) | Op::WaitFor(event) => {
            read.extend(&event.is);
            written.extend(&event.key);
        }
        Op::User { args, .. } => {
            for arg in args {
                if arg.written { written.push(&arg.value) } else { read.push(&arg.value) }
            }
        }
        Op::Data(data) => return operands_of_data(data),
        // A detached listener writes its keys after it has ended.
        Op::Detached(_) | Op::With(_) | Op::Reactive { .. } | Op::Switch { .. } | Op::Case => {}
        Op::Chain { .. } | Op::Prechecked { .. } | Op::IfElse | Op::Parallel { .. } | Op::ReactiveParallel => {}
        Op::Rotate { .. } | Op::Finally | Op::Map { .. } | Op::Uninterruptible | Op::Once { .. } | Op::Fresh => {}
        Op::Assert { .. } | Op::Poke | Op::Watchdog | Op::Const(_) | Op::Subtree(_) | Op::Broken => {}
    }
    (read, written)
}

fn operands_of_data(data: &Data) -> (Vec<&Operand>, Vec<&Operand>) {
    match data {
        Data::Check(value) | Data::IsNull { key: value, .. } => (vec![value], Vec::new()),
        Data::Includes { list, item } => (vec![list, item], Vec::new()),
        Data::Let { value, out } | Data::RandomIndex { list: value, out } | Data::Push { item: value, list: out } => {
            (vec![value], vec![out])
        }
        Data::MapGet { map: first, key: second, out }
        | Data::MapSet { value: first, key: second, map: out }
        | Data::Index { list: first, index: second, out }
        | Data::Concat { first, second, out }
        | Data::Random { min: first, max: second, out } => (vec![first, second], vec![out]),
        Data::Math { values, out, .. } => (values.iter().collect(), vec![out]),
        Data::Now(out) => (Vec::new(), vec![out]),
        Data::Log { message, .. } => {
            let values = message.iter().filter_map(|piece| match piece {
                Piece::Value(value, _) => Some(value),
                Piece::Text(_) => None,
            });
            (values.collect(), Vec::new())
        }
    }
}
