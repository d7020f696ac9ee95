// Keeps the moment that is shown in the address, as `#tick=12&node=3`.

// Browsers refuse a page that rewrites its address on every frame.
const SETTLE_MS = 400;

class Address {
  /** `moment` gives the numbers to keep, by name. */
  constructor(moment) {
    Object.assign(this, { moment, gesture: null, unwritten: null, timer: null });
    for (const type of ["keyup", "pointerup"]) addEventListener(type, () => this.settle());
    addEventListener("popstate", () => Object.assign(this, { gesture: null, unwritten: null }));
  }

  read() {
    const pairs = [...new URLSearchParams(location.hash.slice(1))];
    return Object.fromEntries(pairs.filter(([, value]) => /^\d+$/.test(value)).map(([name, value]) => [name, Number(value)]));
  }

  /** Moves in a row with one `gesture`, such as dragging, are one step of Back. Any other move is a step by itself. */
  remember(gesture = null) {
    const pairs = Object.entries(this.moment()).filter(([, value]) => value !== undefined);
    const hash = `#${new URLSearchParams(pairs)}`;
    if (gesture !== null && gesture === this.gesture) {
      this.unwritten = hash;
      this.timer ??= setTimeout(() => this.settle(), SETTLE_MS);
      return;
    }
    this.settle();
    if (hash === (location.hash || "#")) return;
    this.gesture = gesture;
    history.pushState(null, "", hash);
  }

  settle() {
    clearTimeout(this.timer);
    if (this.unwritten !== null) history.replaceState(null, "", this.unwritten);
    Object.assign(this, { unwritten: null, timer: null });
  }
}
