// The TextMate grammar, through the engine that VS Code uses.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const oniguruma = require('vscode-oniguruma');
const textmate = require('vscode-textmate');

const root = path.join(__dirname, '../..');
const file = path.join(root, 'editors/vscode/syntaxes/bt.tmLanguage.json');
const grammar = new textmate.Registry({
  onigLib: oniguruma.loadWASM(fs.readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm'))).then(() => oniguruma),
  loadGrammar: async () => textmate.parseRawGrammar(fs.readFileSync(file, 'utf8'), file),
}).loadGrammar('source.bt');

// Each piece that has a scope, as `text scope`, and how many rules are still open at the end.
async function colour(text) {
  const pieces = [];
  let stack = textmate.INITIAL;
  for (const line of text.split('\n')) {
    const { tokens, ruleStack } = (await grammar).tokenizeLine(line, stack);
    for (const { startIndex, endIndex, scopes } of tokens.filter((token) => token.scopes.length > 1)) {
      pieces.push(`${line.slice(startIndex, endIndex)} ${scopes.at(-1).replace(/\.bt$/, '')}`);
    }
    stack = ruleStack;
  }
  return { pieces, open: stack.depth - 1 };
}

const CASES = {
  'Repeat(3)< 攻击 >': ['Repeat entity.name.function.node', '3 constant.numeric', '攻击 entity.name.function.node'],
  'walk(speed: 1.5, to => at.x)': ['walk entity.name.function.node', 'speed variable.parameter.port', '1.5 constant.numeric',
    'to variable.parameter.port', '=> keyword.operator.write', 'at variable.other.key', 'x variable.other.property'],
  'Check(生命 < LOW && cx.far(Mood::Calm))': ['生命 variable.other.key', '< keyword.operator', 'LOW variable.other.constant',
    'cx variable.language', 'far entity.name.function', 'Mood entity.name.type'],
  'Wait(1.5s), Wait(2min)': ['1.5s constant.numeric.duration', '2min constant.numeric.duration'],
  "'rest: aki::Wait::<Vec<u8>>(')') Next": ["'rest entity.name.label", 'aki entity.name.namespace', 'u8 support.type.primitive',
    "')' string.quoted.single", 'Next entity.name.function.node'],
  'Log("a\\") {hp:?} {{") Log(r#"b")"#) Next': ['\\" constant.character.escape', '{hp:?} variable.other.placeholder',
    '{{ constant.character.escape', 'b") string.quoted.double.raw', 'Next entity.name.function.node'],
  '/* a /* b */ c */ A // d\n/// e': [' c  comment.block', 'A entity.name.function.node', '// d comment.line.double-slash',
    '/// e comment.line.documentation'],
  'let a: [u8; 2] = [1, b]; const B: f32 = 1e-3; Root': ['let storage.type', 'a variable.other.key', '2 constant.numeric',
    'b variable.other.key', 'B variable.other.constant', '1e-3 constant.numeric', 'Root entity.name.function.node'],
  '#[allow(unused_tree)] pub tree Heal(hp: &mut u32) for Medic { Go }': ['allow entity.other.attribute-name',
    'pub storage.modifier', 'Heal entity.name.type.tree', 'hp variable.parameter.port', 'for keyword.other',
    'Medic entity.name.type', 'Go entity.name.function.node'],
  'include "a.bt" alias A = B; S[tree, global, alias]': ['include keyword.control.import', 'alias storage.type',
    'tree entity.name.function.node', 'global entity.name.function.node', 'alias entity.name.function.node'],
  'With(let prey: Id = target?)< A >': ['let storage.type', 'prey variable.other.key', 'A entity.name.function.node'],
};

for (const [text, wanted] of Object.entries(CASES)) {
  test(text, async () => {
    const { pieces, open } = await colour(text);
    assert.deepEqual(wanted.filter((piece) => !pieces.includes(piece)), [], pieces.join('\n'));
    assert.equal(open, 0);
  });
}

test('real files, and the example of every built-in node, leave no rule open', async () => {
  const read = (name) => fs.readFileSync(path.join(root, name), 'utf8');
  const examples = [...read('docs/nodes.md').matchAll(/^### (\S+)[^]*?^For example, `(.*)` gives/gm)];
  assert.ok(examples.length > 50);
  for (const [, name, text] of examples) {
    const { pieces, open } = await colour(text);
    assert.ok(open === 0 && pieces.includes(`${name.split('::').at(-1)} entity.name.function.node`), text);
  }
  for (const name of ['examples/bot/bot.bt', 'benches/src/game/bot.bt', 'fuzz/seeds/everything.bt']) {
    assert.equal((await colour(read(name))).open, 0, name);
  }
});
