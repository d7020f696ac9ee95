//! The editor's side of the protocol.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

/// Only keeps a test from hanging.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    server: Child,
    input: ChildStdin,
    output: Receiver<Value>,
    /// Of both requests and versions.
    count: i32,
}

impl Client {
    pub fn start(folder: &Path, options: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bt"));
        command.arg("lsp").args(options).current_dir(folder);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stdout = BufReader::new(server.stdout.take().unwrap());
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut headers = String::new();
            while stdout.read_line(&mut headers).unwrap() > 0 && stdout.read_line(&mut headers).unwrap() > 0 {
                let length = headers.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
                let mut content = vec![0; length];
                stdout.read_exact(&mut content).unwrap();
                let _ = sender.send(serde_json::from_slice(&content).unwrap());
                headers.clear();
            }
        });
        Self { input: server.stdin.take().unwrap(), server, output, count: 0 }
    }

    pub fn send(&mut self, content: &[u8]) {
        let header = format!("Content-Length: {}\r\n\r\n", content.len());
        self.input.write_all(&[header.as_bytes(), content].concat()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string().as_bytes());
    }

    /// The next message that `is_wanted`. Those before it are dropped.
    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| self.output.recv_timeout(PATIENCE).unwrap()).find(is_wanted).unwrap()
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        let id = self.count;
        self.send(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string().as_bytes());
        self.wait_for(|message| message["id"] == id)
    }

    /// Opens or changes a file, and gives its diagnostics.
    pub fn set_text(&mut self, uri: &str, text: &str, is_open: bool) -> Vec<Value> {
        self.count += 1;
        let version = self.count;
        if is_open {
            let file = json!({ "uri": uri, "version": version });
            self.notify(
                "textDocument/didChange",
                json!({ "textDocument": file, "contentChanges": [{ "text": text }] }),
            );
        } else {
            let file = json!({ "uri": uri, "version": version, "languageId": "bt", "text": text });
            self.notify("textDocument/didOpen", json!({ "textDocument": file }));
        }
        let mut published = self.wait_for(|message| message["params"]["version"] == version);
        serde_json::from_value(published["params"]["diagnostics"].take()).unwrap()
    }

    /// Says `exit`, and gives the server's status and standard error.
    pub fn exit(mut self) -> (Option<i32>, String) {
        self.notify("exit", Value::Null);
        let output = self.server.wait_with_output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    }
}
