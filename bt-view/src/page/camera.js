// Pan and zoom.

const READABLE_SCALE = 0.75;
const MIN_SCALE = 0.02;
const MAX_FIT_SCALE = 1.3;
const MAX_SCALE = 4;
// Room for the buttons and the trail that lie over the stage.
const STAGE_MARGIN = 48;
const TRAIL_HEIGHT = 30;
// How many pixels the pointer may move in a click.
const CLICK_WOBBLE = 4;

class Camera {
  /** `onPan` is called when the user moves the view. */
  constructor(stage, scene, onPan) {
    // `fitted` is the argument of the latest fit, until the view is moved.
    Object.assign(this, { stage, scene, onPan, width: 1, height: 1, x: 0, y: 0, scale: 1, dragged: false, fitted: null });
    this.resize();
    this.pointers = new Map();
    stage.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    stage.addEventListener("pointerdown", (event) => {
      this.pointers.set(event.pointerId, event);
      this.dragged = false;
    });
    addEventListener("pointermove", (event) => this.drag(event));
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, (event) => this.pointers.delete(event.pointerId));
  }

  /** Starts on a tree of this size. */
  frame([width, height]) {
    Object.assign(this, { width, height, fitted: READABLE_SCALE });
    this.resize();
  }

  /** The stage's box is kept, because asking for it after each change to the tree would force a layout. */
  resize() {
    this.view = this.stage.getBoundingClientRect();
    if (this.fitted !== null) this.fit(this.fitted);
  }

  wheel(event) {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    // A pinch on a touchpad comes as a wheel with Ctrl.
    if (event.ctrlKey || event.metaKey) {
      const step = Math.max(-30, Math.min(30, event.deltaY * unit));
      this.zoom(Math.exp(-step / 100), event.clientX - this.view.left, event.clientY - this.view.top);
    } else {
      this.pan(-event.deltaX * unit, -event.deltaY * unit);
    }
  }

  drag(event) {
    const before = this.pointers.get(event.pointerId);
    if (!before) return;
    const [dx, dy] = [event.clientX - before.clientX, event.clientY - before.clientY];
    if (!this.dragged && Math.hypot(dx, dy) < CLICK_WOBBLE) return;
    this.dragged = true;
    this.pointers.set(event.pointerId, event);
    const other = [...this.pointers.values()].find((pointer) => pointer !== event);
    if (!other) return this.pan(dx, dy);
    const spread = (finger) => Math.hypot(finger.clientX - other.clientX, finger.clientY - other.clientY) || 1;
    this.zoom(spread(event) / spread(before), other.clientX - this.view.left, other.clientY - this.view.top);
  }

  pan(dx, dy) {
    this.onPan();
    this.moveTo(this.x + dx, this.y + dy, this.scale);
  }

  /** The point `x`, `y` of the stage stays where it is. */
  zoom(factor, x = this.view.width / 2, y = this.view.height / 2) {
    const scale = Math.max(Math.min(MIN_SCALE, this.scale), Math.min(MAX_SCALE, this.scale * factor));
    const ratio = scale / this.scale;
    this.moveTo(x - (x - this.x) * ratio, y - (y - this.y) * ratio, scale);
  }

  /** Whether the tree is too large to be read all at once. */
  isCramped() {
    return this.width * READABLE_SCALE > this.view.width || this.height * READABLE_SCALE > this.view.height - STAGE_MARGIN;
  }

  /** Shows the whole tree, or its top left corner if that would take a scale below `least`. */
  fit(least = 0.001) {
    const top = this.isCramped() ? TRAIL_HEIGHT : 0;
    const [width, height] = [this.view.width, this.view.height - STAGE_MARGIN - top];
    const scale = Math.max(least, Math.min(MAX_FIT_SCALE, width / this.width, height / this.height));
    this.moveTo(Math.max(0, (width - this.width * scale) / 2), top + Math.max(0, (height - this.height * scale) / 2), scale);
    this.fitted = least;
  }

  /** Brings a box into view, if it is not. */
  reveal([x, y, width, height], least = 0) {
    if (this.scale < least) this.zoom(least / this.scale);
    const [left, right] = [-1, 1].map((side) => this.x + (x + (side * width) / 2) * this.scale);
    const [top, bottom] = [-1, 1].map((side) => this.y + (y + (side * height) / 2) * this.scale);
    const dx = left < 0 ? STAGE_MARGIN - left : right > this.view.width ? this.view.width - STAGE_MARGIN - right : 0;
    const dy = top < (this.isCramped() ? TRAIL_HEIGHT : 0) || bottom > this.view.height - STAGE_MARGIN ? (this.view.height - top - bottom) / 2 : 0;
    if (dx || dy) this.moveTo(this.x + dx, this.y + dy, this.scale);
  }

  moveTo(x, y, scale) {
    Object.assign(this, { x, y, scale, fitted: null });
    this.scene.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  }
}
