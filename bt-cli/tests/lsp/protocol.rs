//! The server's life, and messages and texts that are wrong in every way.

use serde_json::{Value, json};

use crate::client::Client;
use crate::{Editor, WITH_DICTIONARY};

#[test]
fn it_serves_only_between_initialize_and_shutdown() {
    let folder = tempfile::tempdir().unwrap();
    let mut client = Client::start(folder.path(), &[]);
    let mut code = |method| client.request(method, json!({}))["error"]["code"].as_i64();
    let methods = ["shutdown", "initialize", "initialize", "nothing", "textDocument/hover", "shutdown", "shutdown"];
    assert_eq!(
        methods.map(&mut code),
        [Some(-32002), None, Some(-32600), Some(-32601), Some(-32602), None, Some(-32600)]
    );
    assert_eq!(client.exit(), (Some(0), String::new()));
    assert_eq!(Client::start(folder.path(), &[]).exit().0, Some(1));
}

#[test]
fn a_message_that_cannot_be_read_is_refused_and_the_next_is_served() {
    let mut editor = Editor::with(&[]);
    let deep = "[".repeat(10_000);
    let huge = vec![b' '; (32 << 20) + 1];
    for content in [&b""[..], b"{", b"\xff", b"[]", b"{\"id\":1}", b"\"\\ud800\"", deep.as_bytes(), &huge] {
        editor.client.send(content);
        assert!(editor.client.wait_for(|message| message.get("error").is_some())["id"].is_null());
    }
    for method in ["didOpen", "didChange", "didClose", "nothing"] {
        editor.client.notify(&format!("textDocument/{method}"), json!({ "textDocument": 5 }));
    }
    for uri in ["untitled:Untitled-1", "", "file://", "file:///%ff%00/[a].bt"] {
        assert_eq!(editor.client.set_text(uri, "include \"a.bt\"", false).len(), 1, "{uri}");
    }
    assert!(editor.type_in("a.bt", &" ".repeat(5 << 20))[0]["message"].as_str().unwrap().contains("limit of 4 MiB"));
    editor.type_in("a.bt", "Fail");
    editor.cursor["position"] = json!({ "line": 0, "character": u32::MAX });
    assert!(editor.ask("hover", json!({})).is_object());
    editor.cursor["textDocument"]["uri"] = editor.uri("closed.bt").into();
    assert!(editor.ask("hover", json!({})).as_str().unwrap().ends_with("is not open"));
}

#[test]
fn no_damaged_text_panics_any_request() {
    const TEXT: &str = "include \"b.bt\" const N: u8 = 1; alias A = Attack; global alarm: bool;\n\
        tree T(k: &mut u8 = N) {\n  #[allow(x)] 'l: With(let é: Pos = path[0])< Log(\"😀{é.east}\") >\n}\n\
        Sequence[\n  A(power: cx.agent.at.length(), => hp),\n  aki::Sequence[WaitFor::<Pos>, T(k => hp)],\n]";
    let words =
        ["(", ")", "[", "]", "{", "}", "<", ">", "\"", "'", "::", ".", ",", ";", "#", "/*", "\\", "（", "😀", "\r"];
    let words = [&words[..], &["tree ", "let ", "include ", "r#\"", "=>", "\u{feff}", "\0", "/// ", "", ""]].concat();
    let mut state = 1_u64;
    let mut below = |count: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % count
    };
    let mut editor = Editor::with(&[WITH_DICTIONARY, ("b.bt", "tree B { Fail }")]);
    for _ in 0..300 {
        let mut pieces: Vec<String> = TEXT.chars().map(String::from).collect();
        let mut place = 0;
        for _ in 0..=below(3) {
            place = below(pieces.len());
            pieces[place] = words[below(words.len())].into();
        }
        pieces.truncate(if below(4) == 0 { place + 1 } else { usize::MAX });
        pieces.insert((place + below(6)).saturating_sub(2).min(pieces.len()), "¦".into());
        editor.type_in("a.bt", &pieces.concat());
        for method in ["completion", "hover", "definition", "rename", "documentSymbol"] {
            editor.ask(method, json!({ "newName": "Z" }));
        }
    }
    editor.client.request("shutdown", Value::Null);
    assert_eq!(editor.client.exit(), (Some(0), String::new()));
}
