// The side panels. Names and values only ever become text nodes.

const STATUS_WORDS = ["idle", "running", "succeeded", "failed", "halted"];
const MAX_EVENT_ROWS = 60;

const byId = (id) => document.getElementById(id);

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

class Panels {
  constructor(playback) {
    this.playback = playback;
    this.data = playback.data;
    this.keyRows = this.data.keys.map(({ name }, key) =>
      element("button", "key", [element("span", "name", [name]), element("span", "", [element("span", "value"), element("del", "")])], { key }),
    );
    byId("keys").append(...(this.keyRows.length ? this.keyRows : [element("p", "quiet", ["None were recorded."])]));
  }

  show(tick, selection, failure) {
    this.showSelection(tick, selection.node);
    this.showFailure(failure);
    this.showKeys(tick, selection.key);
    this.showEvents(tick);
  }

  label(node) {
    return element("code", "", [this.data.nodes[node].label], { node });
  }

  place(node) {
    return element("p", "place", [this.data.nodes[node].place ?? ""]);
  }

  /** Lists `node` and its ancestors, which in a large tree are out of view. */
  showTrail(node) {
    if (node === this.trailEnd) return;
    this.trailEnd = node;
    const trail = [];
    for (let id = node ?? null; id !== null; id = this.data.nodes[id].parent) trail.unshift(this.label(id));
    byId("trail").replaceChildren(...trail);
  }

  showSelection(tick, node) {
    byId("selection").hidden = node === undefined;
    if (node === undefined) return;
    const track = this.playback.nodes[node];
    const [status, since] = [track.at(tick), track.changeBefore(tick + 1)];
    const word = element("span", "status", [STATUS_WORDS[status]], { status: STATUS_NAMES[status] });
    const when = since === undefined || since === tick ? "" : ` since tick ${this.data.firstTick + since}`;
    const heading = element("h2", "", [`${this.data.nodes[node].role} · node ${node}`]);
    byId("selection").replaceChildren(heading, this.label(node), element("p", "", [word, when]), this.place(node));
  }

  showFailure(failure) {
    byId("why").hidden = !failure;
    if (!failure) return;
    const { node, text } = failure.note;
    const heading = element("h2", "", [failure.node === 0 ? "Why the tree failed" : "Why it failed"]);
    byId("why").replaceChildren(heading, element("p", "", [this.label(node), ` ${text}`]), this.place(node));
  }

  showKeys(tick, selected) {
    this.keyRows.forEach((row, key) => {
      const [value, before] = [tick, tick - 1].map((at) => this.playback.keys[key].at(at));
      const changed = value !== before && before !== null;
      setText(row.querySelector(".value"), value ?? "–");
      setText(row.querySelector("del"), changed ? before : "");
      row.classList.toggle("changed", changed);
      row.ariaPressed = key === selected;
    });
  }

  showEvents(tick) {
    // A run that starts and ends on one tick needs only its result.
    const isNews = ({ kind, node }) => kind !== RUNNING || this.playback.nodes[node].at(tick) === RUNNING;
    const events = this.playback.eventsAt(tick).filter(isNews);
    const rows = events.slice(-MAX_EVENT_ROWS).map(({ kind, node, note }) => {
      const what = kind === REPORT ? note.text : kind === RUNNING ? "started" : STATUS_WORDS[kind];
      return element("div", "event", [this.label(node), element("span", "", [what])], { node, status: STATUS_NAMES[kind] });
    });
    if (events.length > rows.length) rows.unshift(element("p", "quiet", [`After ${events.length - rows.length} more:`]));
    if (!rows.length) rows.push(element("p", "quiet", ["No node started or ended."]));
    byId("events").replaceChildren(...rows);
  }

  /** Hides the keys whose name lacks `query`, unless that is all of them. Gives how many have it. */
  search(query) {
    const matches = this.data.keys.map((key) => key.name.toLowerCase().includes(query));
    const count = matches.filter(Boolean).length;
    this.keyRows.forEach((row, key) => (row.hidden = count > 0 && !matches[key]));
    return count;
  }
}
