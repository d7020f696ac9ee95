//! Whom the server answers, and what it makes of bad requests.

use bt_view::live::Debugger;
use serde_json::json;

use crate::client::Client;

#[test]
fn it_answers_only_its_own_page() {
    let debugger = Debugger::start().unwrap();
    let _agent = debugger.agent("guard");
    let client = Client::of(&debugger);
    let Client { host, path } = &client;
    let port = host.strip_prefix("127.0.0.1:").unwrap();
    let other = Client::of(&Debugger::start().unwrap());
    assert!(path.len() == 34 && *path != other.path && !format!("{debugger:?}").contains(&path[1..33]));

    let ours = client.host_header();
    for (path, headers, expected) in [
        (path.as_str(), ours.clone(), 200),
        (path, format!("{ours}Origin: http://{host}\r\n"), 200),
        (path, format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}\r\n"), 200),
        (path, format!("Host: game.example:{port}\r\n"), 403),
        (path, format!("Host: localhost.example:{port}\r\n"), 403),
        (path, other.host_header(), 403),
        (path, format!("{ours}Origin: http://game.example\r\n"), 403),
        (path, format!("{ours}Origin: http://{}\r\n", other.host), 403),
        (path, format!("{ours}Origin: null\r\n"), 403),
        ("/", ours.clone(), 403),
        (&path[..20], ours.clone(), 403),
        (&format!("{path}more"), ours.clone(), 403),
        (&other.path, ours.clone(), 403),
    ] {
        let (status, body) = client.send("POST", path, &headers, r#"{"ask": "agents", "search": ""}"#);
        assert_eq!((status, body.contains("guard")), (expected, expected == 200), "{path} {headers}");
        assert_eq!(client.send("GET", path, &headers, "").0, expected, "{path} {headers}");
    }
}

#[test]
fn a_bad_request_is_refused_with_its_cause() {
    let debugger = Debugger::start().unwrap();
    let _agent = debugger.agent("guard");
    let client = Client::of(&debugger);
    for (body, status, cause) in [
        ("", 400, "EOF"),
        (r#"{"ask": "dance"}"#, 400, "unknown variant `dance`"),
        (r#"{"ask": "watch", "agent": -1}"#, 400, "expected u64"),
        (r#"{"ask": "watch", "agent": 1}"#, 404, "that agent has gone"),
        (r#"{"ask": "step", "page": 9}"#, 410, "silent"),
        (&" ".repeat(20_000), 413, "at most 16384 bytes"),
    ] {
        let answer = client.post(body);
        assert!(answer.0 == status && answer.1.contains(cause), "{answer:?}");
    }
    assert_eq!(client.send("PUT", &client.path, &client.host_header(), "").0, 405);

    (0..16).for_each(|_| _ = client.watch(0));
    assert_eq!(client.post(&json!({ "ask": "watch", "agent": 0 }).to_string()).0, 409);
}

#[test]
fn a_port_that_is_taken_is_an_error() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    let error = Debugger::start_on(address.port()).unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::AddrInUse);
    assert!(error.to_string().starts_with(&format!("cannot listen on {address}: ")));
}
