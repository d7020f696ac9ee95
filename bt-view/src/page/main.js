// Joins the views to the controls.

const data = JSON.parse(byId("data").textContent);
const playback = new Playback(data);
const tree = new TreeView(byId("scene"), playback);
const panels = new Panels(playback);
const timeline = new Timeline(document.querySelector("canvas"), byId("scrub"), playback);
const camera = new Camera(byId("stage"), byId("scene"), data.size, () => follow(false));

// `selection` has a `node`, a `key` or neither. `player` is the pending animation frame while playing.
const state = { tick: 0, selection: {}, matches: [], following: true, player: null };

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function render() {
  const { tick, selection } = state;
  const failure = playback.failureAt(tick, selection.node);
  const active = tree.show(tick) ?? failure?.note.node;
  tree.ring(selection.node, failure?.note.node);
  panels.show(tick, selection, failure);
  panels.showTrail(camera.isCramped() ? (selection.node ?? active) : undefined);
  if (state.following && selection.node === undefined && active !== undefined) camera.reveal(data.nodes[active].box);
  byId("scrub").value = tick;
  setText(byId("tick"), String(data.firstTick + tick));
  setText(byId("time"), data.micros[tick] == null ? "" : `${(data.micros[tick] / 1e6).toFixed(3)} s`);
}

function goTo(tick = state.tick) {
  state.tick = Math.max(0, Math.min(playback.last, tick));
  render();
}

/** A move by hand, which ends playing. */
function step(tick) {
  pause();
  goTo(tick);
}

function selectedTrack() {
  return playback.nodes[state.selection.node] ?? playback.keys[state.selection.key] ?? playback.anyNode;
}

function drawTimeline() {
  const { node, key } = state.selection;
  timeline.draw(selectedTrack(), node !== undefined);
  setText(byId("focus-lane"), data.nodes[node]?.label ?? data.keys[key]?.name ?? "Changes");
}

function select(selection) {
  state.selection = selection;
  if (selection.node !== undefined) camera.reveal(data.nodes[selection.node].box, READABLE_SCALE);
  drawTimeline();
  render();
}

function selectNeighbour(offset) {
  const count = data.nodes.length;
  select({ node: state.selection.node === undefined ? 0 : (state.selection.node + offset + count) % count });
}

function follow(following) {
  state.following = following;
  byId("follow").ariaPressed = following;
  if (following) render();
}

function pause() {
  cancelAnimationFrame(state.player);
  state.player = null;
  byId("play").ariaPressed = false;
}

function play() {
  if (state.tick === playback.last) goTo(0);
  let [position, before] = [state.tick, null];
  const frame = (now) => {
    // A tab that was hidden goes on from where it was.
    position += (Math.min(now - (before ?? now), 250) / 1000) * byId("speed").value;
    before = now;
    if (Math.floor(position) !== state.tick) goTo(Math.floor(position));
    if (state.tick === playback.last) pause();
    else state.player = requestAnimationFrame(frame);
  };
  state.player = requestAnimationFrame(frame);
  byId("play").ariaPressed = true;
}

function search() {
  const query = byId("search").value.trim().toLowerCase();
  state.matches = tree.search(query);
  const keys = panels.search(query);
  setText(byId("found"), query && `${counted(state.matches.length, "node")}, ${counted(keys, "key")}`);
}

function nextMatch(offset) {
  const { matches, selection } = state;
  if (!matches.length) return;
  const at = matches.indexOf(selection.node);
  select({ node: matches.at(at < 0 ? Math.min(offset, 0) : (at + offset) % matches.length) });
}

function clear() {
  byId("search").value = "";
  byId("search").blur();
  search();
  select({});
}

// By the id of the button.
const commands = {
  "play": () => (state.player === null ? play() : pause()),
  "previous": (event) => step(state.tick - (event.shiftKey ? 10 : 1)),
  "next": (event) => step(state.tick + (event.shiftKey ? 10 : 1)),
  "previous-change": () => step(selectedTrack().changeBefore(state.tick)),
  "next-change": () => step(selectedTrack().changeAfter(state.tick)),
  "follow": () => follow(!state.following),
  "fit": () => camera.fit(),
  "zoom-in": () => camera.zoom(1.25),
  "zoom-out": () => camera.zoom(0.8),
  "show-help": () => byId("help").showModal(),
};

const shortcuts = {
  " ": commands["play"],
  "arrowleft": commands["previous"],
  "arrowright": commands["next"],
  "p": commands["previous-change"],
  "n": commands["next-change"],
  "home": () => step(0),
  "end": () => step(playback.last),
  "arrowup": () => selectNeighbour(-1),
  "arrowdown": () => selectNeighbour(1),
  "/": () => byId("search").select(),
  "escape": clear,
  "+": commands["zoom-in"],
  "=": commands["zoom-in"],
  "-": commands["zoom-out"],
  "f": commands["fit"],
  "a": commands["follow"],
  "h": () => camera.pan(80, 0),
  "j": () => camera.pan(0, -80),
  "k": () => camera.pan(0, 80),
  "l": () => camera.pan(-80, 0),
  "?": commands["show-help"],
};
const searchShortcuts = { "enter": (event) => nextMatch(event.shiftKey ? -1 : 1), "escape": clear };

addEventListener("keydown", (event) => {
  const isBrowsers = event.ctrlKey || event.metaKey || event.altKey || event.isComposing;
  if (isBrowsers || byId("help").open || event.target === byId("speed")) return;
  const command = (event.target === byId("search") ? searchShortcuts : shortcuts)[event.key.toLowerCase()];
  if (!command) return;
  event.preventDefault();
  command(event);
});

for (const [id, command] of Object.entries(commands)) byId(id).addEventListener("click", command);
byId("scrub").addEventListener("input", (event) => step(event.target.valueAsNumber));
byId("search").addEventListener("input", search);

byId("stage").addEventListener("click", ({ target }) => {
  const node = target.closest(".node")?.dataset.node;
  if (!camera.dragged) select(node === undefined ? {} : { node: Number(node) });
});
function pick({ target }) {
  const { node, key } = target.closest("[data-node], [data-key]")?.dataset ?? {};
  if (node !== undefined) select({ node: Number(node) });
  else if (key !== undefined) select(state.selection.key === Number(key) ? {} : { key: Number(key) });
}
for (const panel of document.querySelectorAll("aside, #trail")) panel.addEventListener("click", pick);

addEventListener("resize", () => {
  camera.measure();
  drawTimeline();
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawTimeline);

setText(byId("summary"), `${counted(data.nodes.length, "node")} · ${counted(data.events.length, "tick")}`);
setText(byId("range"), `of ${data.firstTick}–${data.firstTick + playback.last}`);
camera.fit(READABLE_SCALE);
select({});
