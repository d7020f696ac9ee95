// The packed extension, unpacked in the folder `UNPACKED`. VS Code itself is not run: its API is a stand-in.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');

const folder = path.join(process.env.UNPACKED, 'extension');
const manifest = require(path.join(folder, 'package.json'));

// Requires `file` with some modules replaced.
function load(file, replaced) {
  const original = Module._load;
  Module._load = (name, ...rest) => replaced[name] ?? original(name, ...rest);
  try {
    return require(file);
  } finally {
    Module._load = original;
  }
}

test('it holds each file that it names, and all of its client', () => {
  const { languages, grammars } = manifest.contributes;
  for (const name of [languages[0].configuration, grammars[0].path]) JSON.parse(fs.readFileSync(path.join(folder, name)));
  const client = Module.createRequire(path.join(folder, manifest.main)).resolve('vscode-languageclient/node');
  assert.ok(client.startsWith(folder), client);
  const anything = new Proxy(class {}, { get: (own, name) => own[name] ?? anything });
  assert.equal(typeof load(client, { vscode: new Proxy({}, { get: () => anything }) }).LanguageClient, 'function');
});

test('it starts a server that takes its settings, and again when they change', async () => {
  const properties = Object.entries(manifest.contributes.configuration.properties);
  const settings = new Map(properties.map(([name, property]) => [name.replace('bt.', ''), property.default]));
  const log = [];
  let onChange;
  const workspace = { getConfiguration: () => settings, onDidChangeConfiguration: (listener) => (onChange = listener) };
  class LanguageClient {
    constructor(id, name, server) {
      this.server = server;
    }
    isRunning = () => true;
    stop = async () => log.push('stop');
    async start() {
      const messages = ['"id":1,"method":"initialize"', '"id":2,"method":"shutdown"', '"method":"exit"'];
      const input = messages.map((fields) => `Content-Length: ${fields.length + 2}\r\n\r\n{${fields}}`).join('');
      log.push(`${this.server.args.join(' ')}: ${spawnSync(this.server.command, this.server.args, { input }).status}`);
    }
  }
  const replaced = { vscode: { workspace }, 'vscode-languageclient/node': { LanguageClient } };
  await load(path.join(folder, manifest.main), replaced).activate({ subscriptions: [] });
  settings.set('dictionary', 'game.json').set('root', 'mods');
  onChange({ affectsConfiguration: (section) => section === 'bt' });
  await new Promise(setImmediate);
  assert.deepEqual(log, ['lsp: 0', 'stop', 'lsp --dictionary=game.json --root=mods: 0']);
});
