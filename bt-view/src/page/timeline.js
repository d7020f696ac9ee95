// The two lanes under the scrubber: the root's status, and the history of whatever is selected.

const [LANE_HEIGHT, LANE_GAP] = [16, 4];

class Timeline {
  constructor(canvas, scrubber, playback) {
    Object.assign(this, { canvas, scrubber, playback, count: playback.last + 1 });
    scrubber.max = playback.last;
  }

  /** The second lane shows the statuses of `track` if it is a node's, and otherwise when it changes. */
  draw(track, isNode) {
    const { canvas } = this;
    const style = getComputedStyle(canvas);
    const colour = (name) => style.getPropertyValue(`--${name}`);
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    // With the thumb one tick wide, it lines up with the lanes.
    this.scrubber.style.setProperty("--thumb", `${Math.max(4, canvas.clientWidth / this.count)}px`);
    for (const lane of [0, 1]) this.fill(lane, colour("line"), [[0, this.count]]);

    for (const [lane, node] of [this.playback.nodes[0], isNode && track].entries()) {
      if (!node) continue;
      // Where many ticks share a pixel, the rarer news goes on top.
      this.fill(lane, colour("running-lane"), this.spans(node, RUNNING));
      for (const status of [SUCCESS, HALTED, FAILURE]) this.fill(lane, colour(STATUS_NAMES[status]), this.spans(node, status));
    }
    const gap = canvas.width / this.count > 5 ? 1 : 0;
    if (!isNode) this.fill(1, colour("accent"), track.ticks.map((tick) => [tick, tick + 1]), { gap, opacity: 0.6 });
  }

  spans(track, status) {
    const [starts, values] = [[0, ...track.ticks], [track.initial, ...track.values]];
    const spans = starts.map((start, index) => [start, starts[index + 1] ?? this.count]);
    return spans.filter(([start, end], index) => values[index] === status && start < end);
  }

  fill(lane, colour, spans, { gap = 0, opacity = 1 } = {}) {
    const pen = this.canvas.getContext("2d");
    const x = (tick) => Math.floor((tick * this.canvas.width) / this.count);
    const [top, height] = [lane * (LANE_HEIGHT + LANE_GAP), LANE_HEIGHT].map((pixels) => pixels * devicePixelRatio);
    pen.beginPath();
    for (const [start, end] of spans) pen.rect(x(start), top, Math.max(1, x(end) - x(start) - gap), height);
    Object.assign(pen, { fillStyle: colour, globalAlpha: opacity }).fill();
  }
}
