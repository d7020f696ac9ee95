// Writes the recordings that no small program would: a large one, a crowded one, one full of markup, and one with no ticks.

const { writeFileSync } = require("node:fs");
const { join } = require("node:path");

const MARKUP = [
  "</script><script>ran=1</script>",
  "<img src=x onerror=ran=1>",
  "</title></text><b>&amp;</b><!--",
  "@@script@@",
  "寻找最近的敌人并且追击到底",
  "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWW",
];

const node = (depth, role, name, args = "", file = "army.bt") => ({ depth, role, name, args, file, line: 1, column: 1 });

function recording(tree, nodes, keys, ticks) {
  const start = { tick: 0, running: [], keys: keys.map((name) => ({ name, value: "0" })) };
  return { format: "bt-recording", version: 1, tree, nodes, start, ticks };
}

function markup() {
  const roles = ["action", "condition", "decorator"];
  const nodes = MARKUP.map((text, id) => node(Math.min(id, 1), roles[id % 3], text, text, text));
  const events = [{ enter: 0 }, { enter: 1 }, { fault: [1, MARKUP[1]] }, { failure: 1 }, { failure: 0 }];
  return recording(MARKUP[2], nodes, MARKUP, [{ events, keys: MARKUP.map((text, key) => [key, text]) }]);
}

/** 80 keys and 5,000 ticks. `Open` fails and is retried on tick 1,000, and an assertion is buried in tick 3,333. */
function raid() {
  const nodes = [
    node(0, "composite", "Parallel"),
    node(1, "decorator", "Retry", "3"),
    node(2, "action", "Open", Array(30).fill("door: 1").join(", ")),
    node(1, "decorator", "Forever"),
    node(2, "decorator", "Assert", '"the gate is shut"'),
    node(3, "condition", "Check", "is_open"),
    node(2, "action", "Knock"),
  ];
  const ticks = Array.from({ length: 5_000 }, () => ({ events: [] }));
  const knocks = Array(100).fill([{ enter: 6 }, { success: 6 }]).flat();
  const assertion = [{ enter: 4 }, { enter: 5 }, { failure: 5 }, { assertion: [4, "the gate is shut"] }, { failure: 4 }];
  ticks[0].events = [{ enter: 0 }, { enter: 1 }, { enter: 2 }];
  ticks[1_000] = { events: [{ failure: 2 }, { enter: 2 }], errors: [[0, "Locked"]] };
  ticks[3_333].events = [...knocks, ...assertion, ...knocks];
  return recording("Raid", nodes, Array.from({ length: 80 }, (_, key) => `key${key}`), ticks);
}

/** 500 nodes and 10,000 ticks of sequences and selectors, whose leaves give seeded results. */
function large() {
  let seed = 1;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const [nodes, children] = [[], []];
  const grow = (depth, size) => {
    const id = children.push([]) - 1;
    if (size > 1) nodes.push(node(depth, "composite", depth % 2 ? "Selector" : "Sequence"));
    else if (random(3)) nodes.push(node(depth, "action", ["MoveTo", "Attack", "巡逻"][random(3)], `post: ${id}`));
    else nodes.push(node(depth, "condition", "Check", `key${id % 30} > ${random(100)}`));
    for (let left = size - 1, part; left > 0; left -= part) {
      part = Math.min(left, 1 + random(Math.ceil(size / 2)));
      children[id].push(grow(depth + 1, part));
    }
    return id;
  };
  grow(0, 500);

  // The child that each running node is at.
  const cursors = new Map();
  const run = (id, events) => {
    if (!cursors.has(id)) events.push({ enter: id });
    const goOn = nodes[id].name === "Sequence" ? "success" : "failure";
    let [at, status] = [cursors.get(id) ?? 0, goOn];
    if (!children[id].length) status = nodes[id].role === "action" && random(3) ? "running" : random(3) ? "success" : "failure";
    while (at < children[id].length && (status = run(children[id][at], events)) === goOn) at++;
    if (status === "running") cursors.set(id, at);
    else {
      cursors.delete(id);
      events.push({ [status]: id });
    }
    return status;
  };
  const ticks = Array.from({ length: 10_000 }, (_, tick) => {
    const events = [];
    run(0, events);
    return { micros: tick * 16_667, events, keys: [[0, `${tick}`], [1 + random(29), `${random(100)}`]] };
  });
  return recording("Army", nodes, Array.from({ length: 30 }, (_, key) => `key${key}`), ticks);
}

module.exports = { MARKUP };

if (require.main === module) {
  const files = { large: large(), raid: raid(), markup: markup(), empty: recording("Empty", [node(0, "action", "Idle")], [], []) };
  for (const [name, file] of Object.entries(files)) writeFileSync(join(process.argv[2], `${name}.json`), JSON.stringify(file));
}
