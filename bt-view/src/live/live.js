// Starts the page of a running program, and keeps it up with one agent.

const NOTICE_MS = 4000;

for (const part of [...byId("live-parts").content.children]) document.querySelector(part.dataset.into).append(part);

const live = {
  agent: undefined,
  name: "",
  connection: null,
  news: null,
  // Whether the page keeps to the latest tick. If not it takes no more, so that the timeline stands still.
  isLive: true,
  // That of the tree on the page.
  revision: null,
  // What the address selects, until there is a tree.
  wanted: null,
  // Why the program cannot be reached.
  trouble: null,
  // Why the program turned down the latest command.
  refusal: null,
  // The breakpoints that the tab remembers, until the program has been told of them.
  unrestored: null,
};

const breakpoints = new Breakpoints((breakpoint, isSet) => command({ ask: "breakpoint", revision: live.revision, breakpoint, isSet }));
const agents = new AgentList({
  picked(agent) {
    if (agent !== live.agent) watch(agent);
    address.remember();
  },
  listed(error) {
    if (live.connection) return;
    live.trouble = error;
    showCondition();
  },
});

function watch(agent, wanted = null) {
  pause();
  live.connection?.close();
  Object.assign(live, { agent, name: "", news: null, isLive: true, wanted, trouble: null });
  live.connection = agent === undefined ? null : new Connection(agent, { wantsTicks: () => live.isLive, connected, heard, failed });
  playback = null;
  document.body.classList.add("empty");
  document.body.classList.toggle("unpicked", agent === undefined);
  agents.show(agent);
  showCondition();
}

function connected(name) {
  // The program lets go of a page's breakpoints with the page, so the tab keeps them over a reload or a lost connection.
  Object.assign(live, { name, unrestored: JSON.parse(sessionStorage.getItem(storageKey())) ?? {} });
}

const storageKey = () => `${location.pathname}${live.agent}`;

function failed(error) {
  live.trouble = error;
  showCondition();
}

function heard(news) {
  const before = live.news;
  Object.assign(live, { news, trouble: null });
  if (news.update) {
    const key = playback?.keys[state.selection.key];
    receive(news.update);
    live.revision = news.revision;
    if (news.update.tree) reselect(key);
  }
  const hasJustBroken = news.isHeld && (!before?.isHeld || before.ticks !== news.ticks);
  if (hasJustBroken && playback) goLive();
  else if (news.update) goTo(live.isLive ? playback.last : state.tick);
  keepBreakpoints(news);
  showCondition();
}

/** A whole update numbers the keys anew. */
function reselect(key) {
  const index = playback.keys.findIndex((other) => other.name === key?.name && isSame(other.owner, key.owner));
  state.tick = playback.last;
  if (playback.nodes[live.wanted?.node]) select({ node: live.wanted.node });
  else if (index >= 0) select({ key: index });
  live.wanted = null;
}

function keepBreakpoints({ revision, breakpoints: list, ticks }) {
  const { unrestored } = live;
  if (ticks === null) return;
  live.unrestored = null;
  if (unrestored?.revision === revision && unrestored.list.length) {
    for (const breakpoint of unrestored.list) command({ ask: "breakpoint", revision, breakpoint, isSet: true });
  } else {
    sessionStorage.setItem(storageKey(), JSON.stringify({ revision, list }));
  }
}

/** Gives the response, unless the program refuses. */
async function command(question) {
  try {
    return await live.connection.send(question);
  } catch (error) {
    live.refusal = error;
    showCondition();
    await sleep(NOTICE_MS);
    if (live.refusal === error) live.refusal = null;
    showCondition();
  }
}

function goLive() {
  pause();
  live.isLive = true;
  goTo(playback.last);
}

/** For the commands that move the agent, whose result the user wants to see. */
function run(ask) {
  goLive();
  command({ ask });
}

async function download() {
  const name = `${live.name}.json`;
  const response = await command({ ask: "recording" });
  if (!response) return;
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(await response.blob()), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}

const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

function notice() {
  const { trouble, refusal, agent } = live;
  if (trouble?.status === FORBIDDEN) return "Another run of the program has this port now. Open the address that it printed.";
  if (trouble) return trouble.status ? sentence(trouble.message) : "The program does not answer. Trying again…";
  if (refusal) return sentence(refusal.message);
  if (agent === undefined) return "Pick an agent to watch. The others are not recorded.";
  return playback ? "" : "Waiting for the agent's next tick…";
}

/** The words, and the status whose colour they have. `cause` is the breakpoint that was met, if that can be shown. */
function condition(cause) {
  const { news, trouble } = live;
  if (!news) return ["", IDLE];
  if (trouble) return ["Not connected", HALTED];
  if (news.hasGone) return ["The agent has gone", HALTED];
  if (news.isHeld) return [cause ? `Held: ${breakpoints.describe(cause)}` : "Held", FAILURE];
  return ["Running", SUCCESS];
}

function showCondition() {
  const { news, trouble, isLive, name } = live;
  // While the page looks back, the program may have loaded a tree whose nodes have other ids.
  const isSameTree = playback && news?.revision === live.revision;
  const [words, status] = condition(isSameTree && news.cause);
  setText(byId("condition"), words);
  byId("condition").dataset.status = STATUS_NAMES[status];
  setText(byId("notice"), notice());
  setText(byId("name"), name || "Live");
  document.title = name ? `${news?.isHeld ? "Held: " : ""}${name} · live` : "Live";
  if (!playback) return;

  breakpoints.show(isSameTree ? news.breakpoints : [], news.cause);
  setText(byId("hold"), news.isHeld ? "Go on" : "Hold");
  byId("hold").classList.toggle("held", news.isHeld);
  byId("hold").disabled = byId("step").disabled = Boolean(trouble) || news.hasGone;
  const ahead = news.ticks - 1 - playback.last;
  setText(byId("go-live"), isLive || ahead <= 0 ? "Live" : `Live is ${counted(ahead, "tick")} on`);
  byId("go-live").ariaPressed = isLive;
  showPlaying(state.player !== null || (isLive && !news.isHeld && !news.hasGone && !trouble));
}

Object.assign(hooks, {
  // A watch numbers its ticks and keys afresh, so an address keeps neither.
  moment: () => ({ agent: live.agent, node: playback ? state.selection.node : undefined }),
  navigated({ agent, node }) {
    if (agent !== live.agent) watch(agent, { node });
    else if (playback) select(playback.nodes[node] ? { node } : {});
  },
  moved: () => (live.isLive = false),
  playedToEnd: goLive,
  rendered: showCondition,
});

const playOrPause = commands["play"];
commands["play"] = () => {
  if (state.player === null && byId("play").ariaPressed === "true") step(state.tick);
  else if (state.tick === playback.last) goLive();
  else playOrPause();
};

const holdOrGoOn = () => run(live.news.isHeld ? "go_on" : "hold");
const liveCommands = { "hold": holdOrGoOn, "step": () => run("step"), "go-live": goLive, "download": download };
for (const [id, liveCommand] of Object.entries(liveCommands)) byId(id).addEventListener("click", liveCommand);
Object.assign(shortcuts, { "b": holdOrGoOn, "s": liveCommands["step"], "end": goLive });

addEventListener("pagehide", () => live.connection?.close());
// This is also how the page starts, and how it comes back from the browser's cache.
addEventListener("pageshow", () => {
  const { agent, node } = address.read();
  watch(agent, { node });
});
