// What the page shows, and the ways to change that.

// These three are of one tree, and are null until there is one.
let playback = null;
let tree = null;
let panels = null;

const timeline = new Timeline(document.querySelector("canvas"), byId("scrub"));
const camera = new Camera(byId("stage"), byId("scene"), () => follow(false));
const address = new Address(() => hooks.moment());

const state = {
  tick: 0,
  // It has a `node`, a `key` or neither.
  selection: {},
  // The nodes that the search has found.
  matches: [],
  // The markup of the tree that is shown.
  picture: null,
  following: true,
  // Whether only the selection has turned `following` off.
  wasFollowing: false,
  // The pending animation frame, while playing.
  player: null,
};

// The live page replaces these.
const hooks = {
  moment: () => ({ tick: state.tick, ...state.selection }),
  navigated: (moment) => showMoment(moment),
  /** The user has chosen a tick. */
  moved() {},
  playedToEnd() {},
  rendered() {},
};

/** Takes an update from `data.rs`. The caller then goes to a tick. */
function receive(update) {
  if (update.tree) {
    const isSameTree = update.tree.scene === state.picture;
    playback = new Playback(update);
    tree = new TreeView(byId("scene"), update.tree.scene, playback);
    panels = new Panels(playback);
    // Keys are numbered anew, and so are the nodes of another tree.
    select(isSameTree && state.selection.node !== undefined ? state.selection : {}, { isShown: false });
    state.picture = update.tree.scene;
    setText(byId("name"), update.tree.name);
    document.body.classList.remove("empty");
    if (!isSameTree) camera.frame(update.tree.size);
  }
  playback.append(update);
  if (update.tree || update.keys.length) search();
  setText(byId("summary"), `${counted(playback.nodes.length, "node")} · ${counted(playback.ticks.length, "tick")}`);
  setText(byId("range"), `of ${playback.first}–${playback.last}`);
  Object.assign(byId("tick"), { min: playback.first, max: playback.last });
  drawTimeline();
}

function render() {
  const { tick, selection } = state;
  const failure = playback.failureAt(tick, selection.node);
  const active = tree.show(tick) ?? failure?.note.node;
  tree.ring(selection.node, failure?.note.node);
  panels.show(tick, selection, failure);
  panels.showTrail(camera.isCramped() ? (state.following ? active : (selection.node ?? active)) : undefined);
  byId("scrub").value = tick;
  if (document.activeElement !== byId("tick")) byId("tick").value = tick;
  const micros = playback.ticks[tick - playback.first]?.micros;
  setText(byId("time"), micros == null ? "" : `${(micros / 1e6).toFixed(3)} s`);
  hooks.rendered();
  return active;
}

function goTo(tick = state.tick) {
  state.tick = Math.max(playback.first, Math.min(playback.last, tick));
  const active = render();
  if (state.following && active !== undefined) camera.reveal(playback.nodes[active].box);
}

/** A move by hand, which ends playing. There is none if `tick` is undefined. */
function step(tick, gesture) {
  pause();
  if (tick === undefined) return;
  hooks.moved();
  goTo(tick);
  address.remember(gesture);
}

/** `moment` is from the address, so it may be of another recording. */
function showMoment({ tick = playback.first, node, key }) {
  pause();
  state.tick = Math.max(playback.first, Math.min(playback.last, tick));
  select(playback.nodes[node] ? { node } : playback.keys[key] ? { key } : {});
  goTo();
}

function selectedTrack() {
  return playback.states[state.selection.node] ?? playback.keys[state.selection.key]?.track ?? playback.anyChange;
}

function selectedFailures() {
  return playback.failures[state.selection.node] ?? playback.anyFailure;
}

function goToFailure(tick, gesture) {
  step(tick, gesture);
  const decider = tick === undefined ? undefined : playback.failureAt(tick, state.selection.node)?.note.node;
  if (state.following && decider !== undefined) camera.reveal(playback.nodes[decider].box);
}

function drawTimeline() {
  if (!playback) return;
  const { node, key } = state.selection;
  timeline.draw(playback, selectedFailures(), selectedTrack(), node !== undefined);
  setText(byId("failure-lane"), node === undefined ? "Failures" : "Its failures");
  setText(byId("focus-lane"), playback.nodes[node]?.text ?? playback.keys[key]?.name ?? "Changes");
}

/** The view stays with a selected node, so Follow is dark until that is let go. */
function select(selection, { isShown = true } = {}) {
  const isNewNode = selection.node !== undefined && selection.node !== state.selection.node;
  state.selection = selection;
  if (isNewNode && state.following) follow(false, true);
  else if (selection.node === undefined && state.wasFollowing) follow(true);
  if (!isShown) return;
  if (selection.node !== undefined) camera.reveal(playback.nodes[selection.node].box, READABLE_SCALE);
  drawTimeline();
  render();
}

/** A selection by hand. */
function choose(selection, gesture) {
  select(selection);
  address.remember(gesture);
}

function chooseNeighbour(offset) {
  const count = playback.nodes.length;
  choose({ node: state.selection.node === undefined ? 0 : (state.selection.node + offset + count) % count }, "neighbours");
}

function follow(following, wasFollowing = false) {
  Object.assign(state, { following, wasFollowing });
  byId("follow").ariaPressed = following;
}

function showPlaying(isPlaying) {
  byId("play").ariaPressed = isPlaying;
  byId("reasons").classList.toggle("playing", isPlaying);
}

function pause() {
  cancelAnimationFrame(state.player);
  state.player = null;
  showPlaying(false);
  address.settle();
}

function play() {
  hooks.moved();
  if (state.tick === playback.last) goTo(playback.first);
  let position = state.tick;
  let before = null;
  const frame = (now) => {
    // A tab that was hidden goes on from where it was.
    position += (Math.min(now - (before ?? now), 250) / 1000) * byId("speed").value;
    before = now;
    if (Math.floor(position) !== state.tick) {
      goTo(Math.floor(position));
      address.remember("playing");
    }
    if (state.tick < playback.last) {
      state.player = requestAnimationFrame(frame);
    } else {
      pause();
      hooks.playedToEnd();
    }
  };
  state.player = requestAnimationFrame(frame);
  showPlaying(true);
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
  choose({ node: matches.at(at < 0 ? Math.min(offset, 0) : (at + offset) % matches.length) }, "matches");
}

function clear() {
  byId("search").value = "";
  byId("search").blur();
  search();
  choose({});
}
