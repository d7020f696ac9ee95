// Starts `bt lsp`, and starts it again when a setting changes.

const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

let client;

function start() {
  const settings = vscode.workspace.getConfiguration('bt');
  const options = ['dictionary', 'root'].filter((name) => settings.get(name));
  const args = ['lsp', ...options.map((name) => `--${name}=${settings.get(name)}`)];
  const documentSelector = ['file', 'untitled'].map((scheme) => ({ scheme, language: 'bt' }));
  // The client runs the command in the workspace's folder.
  client = new LanguageClient('bt', 'bt', { command: settings.get('path'), args }, { documentSelector });
  return client.start().catch(() => {
    vscode.window.showErrorMessage(`Cannot run "${settings.get('path')} lsp". Install bt-cli, or set bt.path.`);
  });
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

exports.activate = (context) => {
  let started = start();
  const restart = (change) => {
    if (change.affectsConfiguration('bt')) started = started.then(stop).then(start, start);
  };
  context.subscriptions.push(vscode.workspace.onDidChangeConfiguration(restart));
  return started;
};

exports.deactivate = stop;
