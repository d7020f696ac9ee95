// Joins the buttons, the keyboard and the pointer to `main.js`.

// A key that is held down makes one step of Back.
const repeated = (event) => (event.repeat ? event.key : undefined);

function changeSpeed(offset) {
  const menu = byId("speed");
  menu.selectedIndex = Math.max(0, Math.min(menu.length - 1, menu.selectedIndex + offset));
}

// By the id of the button.
const commands = {
  "play": () => (state.player === null ? play() : pause()),
  "previous": (event) => step(state.tick - (event.shiftKey ? 10 : 1), "stepping"),
  "next": (event) => step(state.tick + (event.shiftKey ? 10 : 1), "stepping"),
  "previous-change": (event) => step(selectedTrack().changeBefore(state.tick), repeated(event)),
  "next-change": (event) => step(selectedTrack().changeAfter(state.tick), repeated(event)),
  "previous-failure": (event) => goToFailure(selectedFailures().changeBefore(state.tick), repeated(event)),
  "next-failure": (event) => goToFailure(selectedFailures().changeAfter(state.tick), repeated(event)),
  "follow": () => {
    follow(!state.following);
    goTo();
  },
  "more-events": () => {
    panels.eventRows += MORE_EVENT_ROWS;
    render();
  },
  "fit": () => camera.fit(),
  "zoom-in": () => camera.zoom(1.25),
  "zoom-out": () => camera.zoom(0.8),
};

const shortcuts = {
  " ": (event) => commands["play"](event),
  "arrowleft": commands["previous"],
  "arrowright": commands["next"],
  "p": commands["previous-change"],
  "n": commands["next-change"],
  "x": (event) => commands[event.shiftKey ? "previous-failure" : "next-failure"](event),
  "home": () => step(playback.first),
  "end": () => step(playback.last),
  "t": () => byId("tick").select(),
  "[": () => changeSpeed(-1),
  "]": () => changeSpeed(1),
  "arrowup": () => chooseNeighbour(-1),
  "arrowdown": () => chooseNeighbour(1),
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
  "?": () => byId("help").showModal(),
};

// A field that takes text has only these, by its id. The menu of speeds is no such field, so it keeps no key.
const fieldShortcuts = {
  "search": { "enter": (event) => nextMatch(event.shiftKey ? -1 : 1), "escape": clear },
  "tick": {
    "enter": () => {
      goToTypedTick();
      byId("tick").blur();
    },
    "escape": () => Object.assign(byId("tick"), { value: state.tick }).blur(),
  },
};

function goToTypedTick() {
  const tick = Math.round(byId("tick").valueAsNumber);
  if (Number.isFinite(tick) && tick !== state.tick) step(tick);
}

addEventListener("keydown", (event) => {
  // Some keyboards have `[` and `]` under AltGr, which Windows also reports as Ctrl and Alt.
  const isBrowsers = ((event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph")) || event.metaKey || event.isComposing;
  if (isBrowsers || !playback || byId("help").open) return;
  const command = (fieldShortcuts[event.target.id] ?? shortcuts)[event.key.toLowerCase()];
  if (!command) return;
  event.preventDefault();
  command(event);
});

for (const id of Object.keys(commands)) byId(id).addEventListener("click", (event) => commands[id](event));
byId("show-help").addEventListener("click", shortcuts["?"]);
byId("search").addEventListener("input", search);
byId("tick").addEventListener("change", goToTypedTick);
byId("tick").addEventListener("blur", () => (byId("tick").value = state.tick));

let isSnapping = false;
byId("scrub").addEventListener("pointerdown", (event) => (isSnapping = !event.shiftKey));
byId("scrub").addEventListener("change", () => (isSnapping = false));
byId("scrub").addEventListener("input", ({ target }) => step(isSnapping ? timeline.snap(target.valueAsNumber) : target.valueAsNumber, "scrubbing"));

/** Gives `picked` the data of what the user pressed, which during play may have moved or gone before the release. */
function onPick(area, selector, picked) {
  const dataOf = (target) => ({ ...target.closest(selector)?.dataset });
  let press = null;
  area.addEventListener("pointerdown", (event) => (press = event.button === 0 && event.isPrimary ? { event, data: dataOf(event.target) } : null));
  addEventListener("pointerup", ({ clientX, clientY }) => {
    if (press && Math.hypot(clientX - press.event.clientX, clientY - press.event.clientY) < CLICK_WOBBLE) picked(press.data);
    press = null;
  });
  // From the keyboard.
  area.addEventListener("click", (event) => event.detail === 0 && picked(dataOf(event.target)));
}

onPick(byId("stage"), ".node", ({ node }) => playback && !camera.dragged && choose(node === undefined ? {} : { node: Number(node) }));
for (const panel of document.querySelectorAll("aside, #trail")) {
  onPick(panel, "[data-node], [data-key]", ({ node, key }) => {
    if (node !== undefined) choose({ node: Number(node) });
    else if (key !== undefined) choose(state.selection.key === Number(key) ? {} : { key: Number(key) });
  });
}

addEventListener("popstate", () => hooks.navigated(address.read()));
new ResizeObserver(() => {
  camera.resize();
  drawTimeline();
  if (playback) goTo();
}).observe(document.querySelector("main"));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawTimeline);
