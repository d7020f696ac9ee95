// The lanes under the scrubber: the root's status, the failures, and the history of whatever is selected.

const LANE_HEIGHT = 14;
const LANE_GAP = 4;
const [TREE_LANE, FAILURE_LANE, FOCUS_LANE] = [0, 1, 2];
const SNAP_PIXELS = 6;
const MIN_THUMB_PIXELS = 10;

class Timeline {
  constructor(canvas, scrubber) {
    Object.assign(this, { canvas, scrubber });
  }

  /** The last lane shows the states of `focus` if it is a node's, and otherwise when it changes. */
  draw(playback, failures, focus, isNode) {
    const { canvas, scrubber } = this;
    Object.assign(this, { first: playback.first, count: playback.last - playback.first + 1, marked: [failures, focus] });
    Object.assign(scrubber, { min: playback.first, max: playback.last });
    this.style = getComputedStyle(canvas);
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    // The thumb frames one tick. Where it is wider than that, the scrubber overhangs the lanes, so that they line up.
    const tickWidth = canvas.clientWidth / this.count;
    const thumb = Math.max(MIN_THUMB_PIXELS, tickWidth);
    scrubber.style.setProperty("--thumb", `${thumb}px`);
    scrubber.style.setProperty("--overhang", `${(thumb - tickWidth) / 2}px`);
    for (const lane of [TREE_LANE, FAILURE_LANE, FOCUS_LANE]) this.fill(lane, "lane", [[this.first, this.first + this.count]]);

    this.drawStates(TREE_LANE, playback.states[0]);
    this.drawMarks(FAILURE_LANE, "failure", failures);
    if (isNode) this.drawStates(FOCUS_LANE, focus);
    else this.drawMarks(FOCUS_LANE, "accent", focus);
  }

  /** Running is a thin bar, so that results differ from it in more than colour. */
  drawStates(lane, track) {
    const starts = [this.first, ...track.ticks];
    const states = [track.initial, ...track.values];
    const spans = starts.map((start, index) => [start, starts[index + 1] ?? this.first + this.count]);
    // Where many ticks share a pixel, the rarer news goes on top.
    for (const status of [RUNNING, SUCCESS, HALTED, FAILURE]) {
      const shows = (state) => lastOf(state) === status || earlierOf(state) === status;
      const shown = spans.filter(([start, end], index) => shows(states[index]) && start < end);
      this.fill(lane, STATUS_NAMES[status], shown, status === RUNNING ? { inset: 5 } : { least: 2 });
    }
  }

  drawMarks(lane, colour, track) {
    const gap = this.canvas.width / this.count > 5 ? 1 : 0;
    this.fill(lane, colour, track.ticks.map((tick) => [tick, tick + 1]), { gap, least: 2 });
  }

  fill(lane, colour, spans, { gap = 0, inset = 0, least = 1 } = {}) {
    const pen = this.canvas.getContext("2d");
    const x = (tick) => Math.floor(((tick - this.first) * this.canvas.width) / this.count);
    const top = (lane * (LANE_HEIGHT + LANE_GAP) + inset) * devicePixelRatio;
    const height = (LANE_HEIGHT - 2 * inset) * devicePixelRatio;
    pen.beginPath();
    for (const [start, end] of spans) pen.rect(Math.min(x(start), this.canvas.width - least), top, Math.max(least, x(end) - x(start) - gap), height);
    pen.fillStyle = this.style.getPropertyValue(`--${colour}`);
    pen.fill();
  }

  /** The nearest failure within a few pixels of `tick`, or else the nearest change, or else `tick`. */
  snap(tick) {
    const reach = (SNAP_PIXELS * this.count) / this.canvas.clientWidth;
    const distance = (mark) => Math.abs(mark - tick);
    const near = (track) => [track.changeBefore(tick + 1), track.changeAfter(tick)].filter((mark) => distance(mark) <= reach);
    return this.marked.flatMap((track) => near(track).sort((a, b) => distance(a) - distance(b)))[0] ?? tick;
  }
}
