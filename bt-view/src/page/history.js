// What each node and key was at each tick. Only changes are stored, so any tick is a search away.

// A node's statuses. The kind of an event is the status that it gives, or REPORT.
const [IDLE, RUNNING, SUCCESS, FAILURE, HALTED, REPORT] = [0, 1, 2, 3, 4, 5];
const STATUS_NAMES = ["idle", "running", "success", "failure", "halted", "report"];

/** A value that changes over the ticks. */
class Track {
  constructor(initial) {
    this.initial = initial;
    this.ticks = [];
    this.values = [];
  }

  /** Ticks must come in order. Says whether the value is new. */
  set(tick, value) {
    if (value === (this.values.length ? this.values.at(-1) : this.initial)) return false;
    this.ticks.push(tick);
    this.values.push(value);
    return true;
  }

  /** How many changes there have been, up to and with `tick`. */
  countTo(tick) {
    let [low, high] = [0, this.ticks.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.ticks[middle] <= tick) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  at(tick) {
    const count = this.countTo(tick);
    return count ? this.values[count - 1] : this.initial;
  }

  changeAfter(tick) {
    return this.ticks[this.countTo(tick)];
  }

  changeBefore(tick) {
    return this.ticks[this.countTo(tick - 1) - 1];
  }
}

class Playback {
  constructor(data) {
    this.data = data;
    this.last = Math.max(data.events.length - 1, 0);
    this.keys = data.keys.map((key) => new Track(key.value));
    data.changes.forEach((changes, tick) => changes.forEach(([key, value]) => this.keys[key].set(tick, value)));
    // Changes whenever any node's status does.
    this.anyNode = new Track(null);
    this.trackNodes();
  }

  trackNodes() {
    const { nodes, running, events } = this.data;
    const statuses = new Uint8Array(nodes.length);
    // An arm has no events of its own, and shows the latest of its children's.
    const mark = (id, status, touched) => {
      const parent = nodes[id].parent;
      statuses[id] = status;
      touched.push(id);
      if (nodes[parent]?.role === "arm") mark(parent, bodyRuns(parent) ? RUNNING : status, touched);
    };
    // A ReactiveSwitch repeats a case's test while its body runs.
    const bodies = new Map(nodes.map((node, id) => [node.parent, id]));
    const bodyRuns = (arm) => statuses[bodies.get(arm)] === RUNNING;

    running.forEach((id) => mark(id, RUNNING, []));
    this.nodes = Array.from(statuses, (status) => new Track(status));
    let ended = [];
    for (let tick = 0; tick < events.length; tick++) {
      // A result shows for one tick.
      const touched = ended;
      for (const id of ended) statuses[id] = IDLE;
      let changed = false;
      for (const { kind, node } of this.eventsAt(tick)) {
        if (kind !== REPORT) mark(node, kind, touched);
      }
      for (const id of touched) changed = this.nodes[id].set(tick, statuses[id]) || changed;
      if (changed) this.anyNode.set(tick, tick);
      ended = [...new Set(touched)].filter((id) => statuses[id] > RUNNING);
    }
  }

  eventsAt(tick) {
    const [numbers, events] = [this.data.events[tick] ?? [], []];
    for (let at = 0; at < numbers.length; at += 3) {
      events.push({ kind: numbers[at], node: numbers[at + 1], note: this.data.notes[numbers[at + 2]] });
    }
    return events;
  }

  /** The failure to explain: that of `node` if it failed on this tick, or else the tree's. */
  failureAt(tick, node) {
    const failures = this.eventsAt(tick).filter((event) => event.kind === FAILURE);
    return failures.findLast((event) => event.node === node) ?? failures.findLast((event) => event.node === 0);
  }
}
