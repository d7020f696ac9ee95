//! Reads a dictionary's `cx` section.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use syn::{Error, Type};

use crate::rust;

pub(super) enum Context {
    /// `World<'_>`.
    Type(Box<Type>),
    /// `impl Senses`, or `impl Senses for World<'_>`, whose `example` is any one type that has the trait.
    Trait { bounds: TokenStream, example: Option<Box<Type>> },
}

pub(super) struct Member {
    /// As scripts write it after `cx.`.
    pub name: String,
    /// Its names, with the dots between them.
    pub path: Vec<TokenTree>,
    /// For a method, how many `_` stand between its parentheses.
    pub placeholders: Option<usize>,
    pub span: Span,
}

/// The context, unless that is at fault, and the members that are sound.
pub(super) fn read(tokens: &[TokenTree], errors: &mut Vec<Error>) -> Option<(Context, Vec<Member>)> {
    let (context, list) = match tokens {
        [] => return None,
        [context @ .., TokenTree::Group(list)] if list.delimiter() == Delimiter::Brace && !context.is_empty() => {
            (context, list)
        }
        _ => {
            let message = "`cx` names the context's type, and lists its members in braces\n\
                           help: write `cx: World<'_> { hour, is_safe() }`, or `cx: impl Senses { is_safe() }`";
            errors.push(error(tokens, message));
            return None;
        }
    };
    let context = read_context(context).map_err(|error| errors.push(error)).ok()?;
    let mut members: Vec<Member> = Vec::new();
    let list = rust::flatten(list.stream());
    for entry in list.split(|token| rust::is_punct(token, ',')).filter(|entry| !entry.is_empty()) {
        match read_member(entry, &context) {
            Ok(member) if members.iter().any(|earlier| earlier.name == member.name) => {
                errors.push(error(entry, &format!("`cx` lists `{}` twice", member.name)));
            }
            Ok(member) => members.push(member),
            Err(error) => errors.push(error),
        }
    }
    Some((context, members))
}

fn error(tokens: &[TokenTree], message: &str) -> Error {
    Error::new_spanned(rust::concat(tokens), message)
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(name) if name == word)
}

fn read_context(tokens: &[TokenTree]) -> Result<Context, Error> {
    let read_type = |ty: &[TokenTree]| {
        let message = "`cx` names a type, as in `World<'_>`, or a trait, as in `impl Senses`";
        syn::parse2::<Box<Type>>(rust::concat(ty)).map_err(|_| error(tokens, message))
    };
    if is_word(&tokens[0], "dyn") {
        let message = "a `dyn` type cannot be a context by itself\n\
                       help: write `impl` for any context that has the trait, or put `&mut` or `Box` around it";
        return Err(error(tokens, message));
    }
    if !is_word(&tokens[0], "impl") {
        return read_type(tokens).map(Context::Type);
    }
    // The `for` of `for<'a> Trait<'a>` is part of a bound.
    let starts_example = |pair: &[TokenTree]| is_word(&pair[0], "for") && !rust::is_punct(&pair[1], '<');
    let end = tokens.windows(2).position(starts_example).unwrap_or(tokens.len());
    read_type(&tokens[..end])?;
    let bounds = &tokens[1..end];
    let example = tokens.get(end + 1..).map(read_type).transpose()?;
    Ok(Context::Trait { bounds: rust::concat(bounds), example })
}

fn read_member(entry: &[TokenTree], context: &Context) -> Result<Member, Error> {
    let (path, parameters) = match entry {
        [path @ .., TokenTree::Group(group)] if group.delimiter() == Delimiter::Parenthesis => (path, Some(group)),
        _ => (entry, None),
    };
    let is_in_place = |(index, token): (usize, &TokenTree)| match token {
        TokenTree::Ident(name) => index % 2 == 0 && name != "_",
        // `pair.0.1` has the one token `0.1`.
        TokenTree::Literal(number) => {
            let is_method = parameters.is_some() && index + 1 == path.len();
            let is_index = |digits: &str| digits.parse::<u32>().is_ok();
            index % 2 == 0 && !is_method && number.to_string().split('.').all(is_index)
        }
        _ => index % 2 == 1 && rust::is_punct(token, '.'),
    };
    let Some(last) = path.last().filter(|_| path.len() % 2 == 1 && path.iter().enumerate().all(is_in_place)) else {
        let message = "`cx` lists a field as `hour` or `agent.hp`, and a method as `is_safe()`, without types";
        return Err(error(entry, message));
    };
    let name = path.iter().map(|token| token.to_string().trim_start_matches("r#").to_owned()).collect::<String>();
    if matches!(context, Context::Trait { .. }) && (parameters.is_none() || path.len() > 1) {
        return Err(error(entry, &format!("a trait has no fields\nhelp: list its methods, as in `{}()`", path[0])));
    }
    let parameters = parameters.map(|group| rust::flatten(group.stream()));
    if parameters.iter().flatten().any(|token| !is_word(token, "_") && !rust::is_punct(token, ',')) {
        let help = match path.len() {
            1 => format!("write `{name}()`"),
            _ => format!("write `_` for each, as in `{name}(_, _)`"),
        };
        return Err(error(entry, &format!("`cx` lists a method without its parameters' names or types\nhelp: {help}")));
    }
    let placeholders = parameters.map(|tokens| tokens.iter().filter(|token| is_word(token, "_")).count());
    Ok(Member { name, path: path.to_vec(), placeholders, span: last.span() })
}
