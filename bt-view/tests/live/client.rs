//! A page, as far as the server can tell. It talks only to the debugger that it is given.

use std::io::{Read, Write};
use std::net::TcpStream;

use bt_view::live::Debugger;
use serde_json::{Value, json};

pub struct Client {
    /// With the port.
    pub host: String,
    pub path: String,
}

impl Client {
    pub fn of(debugger: &Debugger) -> Self {
        let rest = debugger.url().strip_prefix("http://").unwrap();
        let (host, path) = rest.split_at(rest.find('/').unwrap());
        Self { host: host.into(), path: path.into() }
    }

    /// Sends a request, and leaves its answer unread. Each of `headers` ends its line.
    pub fn open(&self, method: &str, path: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        let head = format!("{method} {path} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}");
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        stream
    }

    /// The status and the body of the answer.
    pub fn send(&self, method: &str, path: &str, headers: &str, body: &str) -> (u16, String) {
        let mut answer = String::new();
        self.open(method, path, headers, body).read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    pub fn host_header(&self) -> String {
        format!("Host: {}\r\n", self.host)
    }

    pub fn post(&self, body: &str) -> (u16, String) {
        self.send("POST", &self.path, &self.host_header(), body)
    }

    #[track_caller]
    pub fn ask(&self, question: Value) -> Value {
        let (status, body) = self.post(&question.to_string());
        assert_eq!(status, 200, "{body}");
        body.parse().unwrap()
    }

    pub fn watch(&self, agent: u64) -> Page<'_> {
        Page { client: self, id: self.ask(json!({ "ask": "watch", "agent": agent }))["page"].clone() }
    }
}

pub struct Page<'a> {
    client: &'a Client,
    pub id: Value,
}

impl Page<'_> {
    #[track_caller]
    pub fn ask(&self, what: &str) -> Value {
        self.client.ask(json!({ "ask": what, "page": self.id }))
    }

    pub fn news_question(&self, wants_ticks: bool) -> Value {
        json!({ "ask": "news", "page": self.id, "wait": 0, "wantsTicks": wants_ticks, "startOver": false })
    }

    pub fn news(&self) -> Value {
        self.client.ask(self.news_question(true))
    }

    /// The news without any ticks.
    pub fn condition(&self) -> Value {
        self.client.ask(self.news_question(false))
    }

    pub fn try_breakpoint(&self, revision: &Value, breakpoint: &Value, is_set: bool) -> (u16, String) {
        let question = json!({
            "ask": "breakpoint", "page": self.id, "revision": revision, "breakpoint": breakpoint, "isSet": is_set,
        });
        self.client.post(&question.to_string())
    }

    #[track_caller]
    pub fn set(&self, breakpoint: &Value, is_set: bool) {
        assert_eq!(self.try_breakpoint(&self.condition()["revision"], breakpoint, is_set), (200, "{}".into()));
    }
}
