// What each node and key was at each tick. Only changes are stored, so any tick is a search away.

// A node's statuses, and then the other kinds of event. Any other event's kind is the status that it gives.
const [IDLE, RUNNING, SUCCESS, FAILURE, HALTED, REPORT, ARM_FAILED, ARM_PASSED_OVER] = [0, 1, 2, 3, 4, 5, 6, 7];
const STATUS_NAMES = ["idle", "running", "success", "failure", "halted", "report"];

// A node's state on a tick holds its last status, and above that how an earlier run ended on the same tick.
const EARLIER_SHIFT = 3;
const lastOf = (state) => state & ((1 << EARLIER_SHIFT) - 1);
const earlierOf = (state) => state >> EARLIER_SHIFT;
// Of several earlier ends, the one that shows is the first here.
const ENDS = [FAILURE, HALTED, SUCCESS];

/** A value that changes over the ticks. */
class Track {
  constructor(initial = null) {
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

  /** For a track that only says when something happened. */
  mark(tick) {
    this.set(tick, tick);
  }

  /** How many changes there have been, up to and with `tick`. */
  countTo(tick) {
    let low = 0;
    let high = this.ticks.length;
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

  dropBefore(tick) {
    const count = this.countTo(tick - 1);
    if (!count) return;
    this.ticks.splice(0, count);
    this.initial = this.values.splice(0, count).at(-1);
  }
}

/** Ticks have the recording's own numbers, from `first` to `last`. `data.rs` writes the updates. */
class Playback {
  constructor({ tree, firstTick }) {
    Object.assign(this, { nodes: tree.nodes, first: firstTick, ticks: [], keys: [] });
    // A ReactiveSwitch repeats a case's test while its body runs.
    this.bodies = new Map(this.nodes.map((node, id) => [node.parent, id]));
    // Each node's state on the last tick, and the nodes whose state lasts only for that tick.
    this.latest = new Uint8Array(this.nodes.length);
    this.fleeting = [];
    tree.running.forEach((id) => this.apply(id, RUNNING, new Set()));
    this.states = Array.from(this.latest, (state) => new Track(state));
    this.scores = new Map();
    this.anyChange = new Track();
    // A failure that repeats that of the tick before is no news, and is in none of these.
    this.failures = this.nodes.map(() => new Track());
    this.anyFailure = new Track();
    this.latestFailures = new Set();
  }

  get last() {
    return this.first + Math.max(this.ticks.length - 1, 0);
  }

  append({ firstTick, keys, events, notes, changes, scores, micros }) {
    this.keys.push(...keys.map((key) => ({ ...key, track: new Track(key.value) })));
    events.forEach((numbers, index) => {
      const tick = this.first + this.ticks.push({ numbers, notes, micros: micros[index] }) - 1;
      for (const [key, value] of changes[index]) this.keys[key].track.set(tick, value);
      for (const [arm, score] of scores[index]) {
        if (!this.scores.has(arm)) this.scores.set(arm, new Track());
        this.scores.get(arm).set(tick, score);
      }
      const happened = this.eventsAt(tick);
      this.trackFailures(tick, happened);
      this.trackStates(tick, happened);
    });
    this.dropBefore(firstTick);
  }

  dropBefore(tick) {
    if (tick === this.first) return;
    this.ticks.splice(0, tick - this.first);
    this.first = tick;
    const tracks = [this.states, this.failures, this.keys.map((key) => key.track), ...this.scores.values(), this.anyChange, this.anyFailure];
    tracks.flat().forEach((track) => track.dropBefore(tick));
  }

  /** An arm has no events of its own, and shows the latest of its children's. */
  apply(id, status, touched) {
    const { parent, role } = this.nodes[id];
    const before = [lastOf(this.latest[id]), earlierOf(this.latest[id])];
    // A case has not ended when its test succeeds.
    const earlier = ENDS.find((end) => before.includes(end) && !(role === "arm" && end === SUCCESS)) ?? IDLE;
    this.latest[id] = status | (earlier << EARLIER_SHIFT);
    touched.add(id);
    if (this.nodes[parent]?.role !== "arm") return;
    this.apply(parent, lastOf(this.latest[this.bodies.get(parent)]) === RUNNING ? RUNNING : status, touched);
  }

  trackStates(tick, events) {
    const { latest } = this;
    const touched = new Set(this.fleeting);
    // A result shows for one tick.
    for (const id of touched) latest[id] = lastOf(latest[id]) === RUNNING ? RUNNING : IDLE;
    for (const { kind, node } of events) if (kind < REPORT) this.apply(node, kind, touched);
    for (const id of touched) {
      if (earlierOf(latest[id]) === lastOf(latest[id])) latest[id] = lastOf(latest[id]);
      if (this.states[id].set(tick, latest[id])) this.anyChange.mark(tick);
    }
    this.fleeting = [...touched].filter((id) => latest[id] > RUNNING);
  }

  trackFailures(tick, events) {
    const failures = new Set();
    for (const event of events) {
      if (event.kind !== FAILURE && event.kind < REPORT) continue;
      const failure = `${event.node} ${event.note.node} ${event.note.text}`;
      failures.add(failure);
      if (this.latestFailures.has(failure)) continue;
      this.failures[event.node].mark(tick);
      if (event.kind === REPORT || this.isSetback(tick, event)) this.anyFailure.mark(tick);
    }
    this.latestFailures = failures;
  }

  /** Conditions fail all the time, as that is how a tree chooses. So do the branches that they guard. */
  isSetback(tick, { kind, node }) {
    if (kind !== FAILURE) return false;
    return node === 0 || this.nodes[node].role === "action" || lastOf(this.states[node].at(tick - 1)) === RUNNING;
  }

  eventsAt(tick) {
    const { numbers = [], notes } = this.ticks[tick - this.first] ?? {};
    const events = [];
    for (let at = 0; at < numbers.length; at += 3) {
      events.push({ kind: numbers[at], node: numbers[at + 1], note: notes[numbers[at + 2]] });
    }
    return events;
  }

  /** The failure to explain: that of `node` if it has one on this tick, or else the tree's, or else the first setback. */
  failureAt(tick, node) {
    const failures = this.eventsAt(tick).filter((event) => event.kind === FAILURE || event.kind > REPORT);
    const of = (id) => failures.findLast((event) => event.node === id);
    return of(node) ?? of(0) ?? failures.find((event) => this.isSetback(tick, event));
  }

  /** An arm's latest score, while its `Best` is at work. */
  scoreAt(tick, arm) {
    const best = this.states[this.nodes[arm].parent];
    return best?.at(tick) ? (this.scores.get(arm)?.at(tick) ?? null) : null;
  }
}
