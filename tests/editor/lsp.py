"""As much of a Language Server Protocol client as it takes to question rust-analyzer about one file."""

import json
import pathlib
import subprocess
import time
import urllib.parse
import urllib.request

# The server answers with one of these if it was still loading or saw an edit, and is to be asked again.
TRY_AGAIN = (-32801, -32802)


class Refusal(Exception):
    """The server answered a request with an error."""


def path_of(uri):
    return pathlib.Path(urllib.request.url2pathname(urllib.parse.urlparse(uri).path))


class Editor:
    """An editor with one file open. Places in it are offsets into `text`."""

    def __init__(self, server, root, file, settings):
        self.server = subprocess.Popen([server], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.uri, self.text, self.count = file.as_uri(), file.read_text(), 0
        capabilities = {
            "experimental": {"serverStatusNotification": True},
            "general": {"positionEncodings": ["utf-32"]},
            "textDocument": {"diagnostic": {}},
            "workspace": {"workspaceEdit": {"documentChanges": True}},
        }
        self.ask("initialize", {"rootUri": root.as_uri(), "capabilities": capabilities, "initializationOptions": settings})
        self.tell("initialized", {})
        self.tell("textDocument/didOpen", {"textDocument": {"uri": self.uri, "languageId": "rust", "version": 0, "text": self.text}})
        while True:
            message = self.receive()
            if message.get("method") == "experimental/serverStatus" and message["params"]["quiescent"]:
                break
        if message["params"]["health"] != "ok":
            raise Refusal(message["params"].get("message"))

    def close(self):
        self.ask("shutdown", None)
        self.tell("exit", None)
        self.server.wait()

    def send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.server.stdin.flush()

    def receive(self):
        headers = {}
        while line := self.server.stdout.readline().strip():
            name, value = line.split(b":", 1)
            headers[name.lower()] = value
        if not headers:
            raise EOFError("rust-analyzer has stopped")
        message = json.loads(self.server.stdout.read(int(headers[b"content-length"])))
        if "id" in message and "method" in message:
            self.send({"id": message["id"], "result": None})
        return message

    def tell(self, method, params):
        self.send({"method": method, "params": params})

    def ask(self, method, params):
        while True:
            self.count += 1
            self.send({"id": self.count, "method": method, "params": params})
            while "method" in (answer := self.receive()):
                pass
            if "error" not in answer:
                return answer["result"]
            if answer["error"]["code"] not in TRY_AGAIN:
                raise Refusal(answer["error"]["message"])
            time.sleep(0.1)

    def ask_at(self, method, offset, **more):
        before = self.text[:offset].split("\n")
        position = {"line": len(before) - 1, "character": len(before[-1])}
        return self.ask(f"textDocument/{method}", {"textDocument": {"uri": self.uri}, "position": position, **more})

    def offset(self, position):
        return sum(map(len, self.text.splitlines(keepends=True)[: position["line"]])) + position["character"]

    def set_text(self, text):
        if text != self.text:
            self.text, self.count = text, self.count + 1
            document = {"uri": self.uri, "version": self.count}
            self.tell("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})

    def completions(self, offset):
        found = self.ask_at("completion", offset) or {"items": []}
        return [item.get("filterText", item["label"]) for item in found["items"]]

    def hover(self, offset):
        found = self.ask_at("hover", offset)
        return found["contents"]["value"] if found else ""

    def definitions(self, offset):
        """The line of text at each place that go-to-definition offers."""
        places = self.ask_at("definition", offset) or []
        texts = (self.text if place["uri"] == self.uri else path_of(place["uri"]).read_text() for place in places)
        return [text.splitlines()[place["range"]["start"]["line"]].strip() for text, place in zip(texts, places)]

    def renamed(self, offset, name):
        """The text as it would be after a rename."""
        changes = self.ask_at("rename", offset, newName=name)["documentChanges"]
        if [change["textDocument"]["uri"] for change in changes] != [self.uri]:
            raise Refusal("the rename does not change this one file")
        text = self.text
        for edit in sorted(changes[0]["edits"], key=lambda edit: -self.offset(edit["range"]["start"])):
            text = text[: self.offset(edit["range"]["start"])] + edit["newText"] + text[self.offset(edit["range"]["end"]) :]
        return text

    def diagnostics(self):
        """The text under each mark that rust-analyzer itself makes, and its message."""
        items = self.ask("textDocument/diagnostic", {"textDocument": {"uri": self.uri}})["items"]
        marked = lambda item: self.text[self.offset(item["range"]["start"]) : self.offset(item["range"]["end"])]
        return [(marked(item), item["message"]) for item in items]
