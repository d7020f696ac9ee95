// The side panels and the path bar. Names and values only ever become text nodes.

const STATUS_WORDS = ["idle", "running", "succeeded", "failed", "halted"];
const EVENT_ROWS = 60;
const MORE_EVENT_ROWS = 1000;
const MAX_ARGS_IN_TRAIL = 24;

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** `children` are elements or strings. */
function element(tag, className, children = [], data = {}) {
  const made = Object.assign(document.createElement(tag), { className });
  Object.assign(made.dataset, data);
  made.append(...children);
  return made;
}

function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** Leaves `target` alone if nothing differs, which keeps the focus and any selected text. */
function setChildren(target, children) {
  const old = target.childNodes;
  if (old.length !== children.length || children.some((child, index) => !child.isEqualNode(old[index]))) target.replaceChildren(...children);
}

class Panels {
  constructor(playback) {
    Object.assign(this, { playback, nodes: playback.nodes, keyRows: [], eventRows: EVENT_ROWS });
    byId("keys").replaceChildren();
  }

  show(tick, selection, failure) {
    const events = this.playback.eventsAt(tick);
    this.showSelection(tick, selection);
    this.showFailure(failure, selection.node);
    this.showReports(events);
    this.showKeys(tick, selection.key);
    this.showEvents(tick, events);
  }

  link(node, text = this.nodes[node].text) {
    return element("code", "", [text], { node });
  }

  place(node) {
    return element("p", "place", [this.nodes[node].place ?? ""]);
  }

  status(status) {
    return element("span", "status", [STATUS_WORDS[status]], { status: STATUS_NAMES[status] });
  }

  /** A node's text, with long arguments cut. */
  brief(node) {
    const { text, args } = this.nodes[node];
    const letters = [...args];
    if (letters.length <= MAX_ARGS_IN_TRAIL) return text;
    return `${text.slice(0, -args.length - 1)}${letters.slice(0, MAX_ARGS_IN_TRAIL - 4).join("")}…)`;
  }

  /** Lists `node` and its ancestors, which in a large tree are out of view. */
  showTrail(node) {
    const trail = [];
    for (let id = node ?? null; id !== null; id = this.nodes[id].parent) {
      trail.unshift(Object.assign(this.link(id, this.brief(id)), { title: this.nodes[id].text }));
    }
    setChildren(byId("trail"), trail);
  }

  showSelection(tick, { node, key }) {
    byId("selection").hidden = node === undefined && key === undefined;
    if (node !== undefined) setChildren(byId("selected"), this.aboutNode(tick, node));
    else if (key !== undefined) setChildren(byId("selected"), this.aboutKey(tick, this.playback.keys[key]));
  }

  aboutNode(tick, node) {
    const track = this.playback.states[node];
    const state = track.at(tick);
    const words = earlierOf(state) ? [this.status(earlierOf(state)), ", then ", this.status(lastOf(state))] : [this.status(state)];
    let since = track.changeBefore(tick + 1);
    // On the tick after a restart only the second badge goes.
    if (state === RUNNING && since !== undefined && lastOf(track.at(since - 1)) === RUNNING) since--;
    if (since < tick) words.push(` since tick ${since}`);
    const score = this.playback.scoreAt(tick, node);
    if (score !== null) words.push(` · scores ${score}`);
    return [element("h2", "", [`${this.nodes[node].role} · node ${node}`]), this.link(node), element("p", "", words), this.place(node)];
  }

  aboutKey(tick, { name, owner, track }) {
    const since = track.changeBefore(tick + 1);
    const when = since === undefined ? "has not changed" : since === tick ? "changed on this tick" : `last changed on tick ${since}`;
    const where = owner ? [element("p", "quiet", [this.origin(owner)])] : [];
    return [element("h2", "", ["key"]), element("code", "", [name]), element("p", "", [when]), ...where];
  }

  /** What declares a key inside the tree. */
  origin(owner) {
    if (owner.with !== undefined) return `With, node ${owner.with}`;
    const subtree = this.nodes[owner.let].parent;
    return subtree === null ? "let" : `let, in ${this.brief(subtree)}`;
  }

  showFailure(failure, selected) {
    byId("why").hidden = !failure;
    if (!failure) return;
    const { node, text } = failure.note;
    const subject = failure.node === 0 ? "the tree" : failure.node === selected ? "it" : `node ${failure.node}`;
    const heading = element("h2", "", [`Why ${subject} ${failure.kind === ARM_PASSED_OVER ? "was passed over" : "failed"}`]);
    setChildren(byId("why"), [heading, element("p", "", [this.link(node, this.brief(node)), ` ${text}`]), this.place(node)]);
  }

  /** Apart from the other events, which could bury them. One that repeats is listed once. */
  showReports(events) {
    const reports = new Map();
    for (const { kind, note } of events) if (kind === REPORT) reports.set(note, (reports.get(note) ?? 0) + 1);
    const rows = [...reports].slice(0, this.eventRows).map(([{ node, text }, count]) =>
      element("p", "", [this.link(node, this.brief(node)), ` ${text}`, count > 1 ? ` (${counted(count, "time")})` : ""]),
    );
    byId("reports").hidden = !rows.length;
    setChildren(byId("reports"), [element("h2", "", ["Reports"]), ...rows]);
  }

  /** The blackboard's keys come before the tree's own. */
  addKeyRows() {
    const { keys } = this.playback;
    if (this.keyRows.length === keys.length) return;
    for (let key = this.keyRows.length; key < keys.length; key++) {
      const { name, owner } = keys[key];
      const title = element("span", "", [element("span", "name", [name]), owner ? element("small", "", [this.origin(owner)]) : ""]);
      this.keyRows.push(element("button", "key", [title, element("span", "", [element("span", "value"), element("del", "")])], { key }));
    }
    const rows = (areOwn) => this.keyRows.filter((_, key) => Boolean(keys[key].owner) === areOwn);
    byId("keys").replaceChildren(...rows(false), ...rows(true));
  }

  showKeys(tick, selected) {
    this.addKeyRows();
    this.keyRows.forEach((row, key) => {
      const [value, before] = [tick, tick - 1].map((at) => this.playback.keys[key].track.at(at));
      const changed = value !== before;
      setText(row.querySelector(".value"), value ?? "–");
      setText(row.querySelector("del"), (changed && before) || "");
      row.classList.toggle("changed", changed);
      row.ariaPressed = key === selected;
    });
  }

  showEvents(tick, all) {
    if (tick !== this.listedTick) Object.assign(this, { listedTick: tick, eventRows: EVENT_ROWS });
    // A run that starts and ends on one tick needs only its result.
    const lasts = new Map(all.filter((event) => event.kind < REPORT).map((event) => [event.node, event]));
    const events = all.filter((event) => event.kind <= REPORT && (event.kind !== RUNNING || lasts.get(event.node) === event));
    const rows = events.slice(0, this.eventRows).map(({ kind, node, note }) => {
      const what = kind === REPORT ? note.text : kind === RUNNING ? "started" : STATUS_WORDS[kind];
      return element("div", "event", [this.link(node, this.brief(node)), element("span", "", [what])], { node, status: STATUS_NAMES[kind] });
    });
    const rest = events.length - rows.length;
    byId("more-events").hidden = !rest;
    setText(byId("more-events"), rest > MORE_EVENT_ROWS ? `Show more of the other ${rest.toLocaleString("en")}` : `Show ${rest} more`);
    setChildren(byId("events"), rows);
  }

  /** Hides the keys whose name lacks `query`, unless that is all of them. Gives how many have it. */
  search(query) {
    this.addKeyRows();
    const matches = this.playback.keys.map((key) => key.name.toLowerCase().includes(query));
    const count = matches.filter(Boolean).length;
    this.keyRows.forEach((row, key) => (row.hidden = count > 0 && !matches[key]));
    return count;
  }
}
