//! The arguments of the program's nodes.

use bt_lang::ast::{Arg, Flow};
use bt_lang::manifest::{self, Mode};

use super::args::{connect, constant, match_up, variable};
use crate::behavior3::head::Head;
use crate::behavior3::own::VERBATIM_ARG;
use crate::behavior3::types;

/// A key is an input or an output, a constant is an argument, and the rest is tree text.
pub(super) fn by_port(listed: &manifest::Node, args: &[Arg]) -> Option<Head> {
    let ports = &listed.ports;
    let takes =
        |index: usize, flow: &Flow| *flow == if ports[index].mode == Mode::Written { Flow::Out } else { Flow::In };
    let mut head = Head::default();
    let mut verbatim = Vec::new();
    for (index, arg) in match_up(args, ports.len(), |name| listed.port(name), takes)?.into_iter().zip(args) {
        let port = &ports[index];
        let written = arg.flow == Flow::Out;
        let variant = || {
            let name = arg.value.to_string().strip_prefix(&format!("{}::", port.ty))?.to_owned();
            (arg.value.0.len() == 4 && name.contains(char::is_lowercase)).then(|| name.into())
        };
        let is_single = types::connectable(ports, written).any(|other| other == port) && !types::is_variadic(port);
        match (variable(&arg.value).filter(|_| is_single), constant(&arg.value).or_else(variant)) {
            (Some(name), _) => {
                let names = if written { &mut head.output } else { &mut head.input };
                connect(names, types::positional(&ports[..index], written).count(), name);
            }
            (_, Some(value)) if !types::is_variadic(port) => drop(head.args.insert(port.name.clone(), value)),
            _ => verbatim.push(format!("{}{} {}", port.id, if written { " =>" } else { ":" }, arg.value)),
        }
    }
    head.args.extend((!verbatim.is_empty()).then(|| (VERBATIM_ARG.into(), verbatim.join(", ").into())));
    Some(head)
}

/// Without a dictionary: keys by position, and constants by name.
pub(super) fn by_looks(args: &[Arg]) -> Option<Head> {
    let mut head = Head::default();
    for arg in args {
        match (&arg.port, &arg.flow) {
            (None, Flow::In) => head.input.push(variable(&arg.value)?),
            (None, Flow::Out) => head.output.push(variable(&arg.value)?),
            (Some(port), Flow::In) => drop(head.args.insert(port.as_str().into(), constant(&arg.value)?)),
            _ => return None,
        }
    }
    Some(head)
}
