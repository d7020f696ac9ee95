// Shows an agent's breakpoints, and sets them. The program has the true list.

const WHEN_WORDS = { starts: "starts", fails: "fails", is_halted: "is halted", changes: "changes" };

// Each has its fields in the program's order, so their JSON can be compared.
const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

class Breakpoints {
  /** `set(breakpoint, isSet)` asks the program. */
  constructor(set) {
    this.list = [];
    this.buttons = [...document.querySelectorAll("#break-when button")];
    for (const button of this.buttons) {
      button.addEventListener("click", () => set(this.onSelection(button.dataset.when), button.ariaPressed !== "true"));
    }
    onPick(byId("breakpoint-list"), "[data-remove]", ({ remove }) => remove && set(JSON.parse(remove), false));
  }

  /** Null if what is selected has no such breakpoint. */
  onSelection(when) {
    const { node, key } = state.selection;
    if (when !== "changes") return node === undefined ? null : { when, node };
    return key === undefined ? null : { when, key: playback.keys[key].name, owner: playback.keys[key].owner };
  }

  describe({ when, node, key }) {
    return `${key ?? panels.brief(node)} ${WHEN_WORDS[when]}`;
  }

  show(list, cause) {
    for (const button of this.buttons) {
      const breakpoint = this.onSelection(button.dataset.when);
      button.hidden = !breakpoint;
      button.ariaPressed = list.some((other) => isSame(other, breakpoint));
    }
    setChildren(byId("breakpoint-list"), list.map((breakpoint) => this.row(breakpoint, isSame(breakpoint, cause))));
    if (tree === this.markedTree && isSame(list, this.list)) return;
    Object.assign(this, { list, markedTree: tree });
    document.querySelectorAll(".stop").forEach((dot) => dot.remove());
    for (const node of new Set(list.map((breakpoint) => breakpoint.node).filter((node) => node !== undefined))) {
      const [x, y] = tree.corner(node);
      addShape(tree.groups[node], "circle", { class: "stop", cx: -x, cy: y, r: 6 });
    }
  }

  row(breakpoint, isMet) {
    const { when, node, key } = breakpoint;
    const subject = key === undefined ? panels.link(node, panels.brief(node)) : element("code", "", [key]);
    const remove = element("button", "", ["×"], { remove: JSON.stringify(breakpoint) });
    remove.title = remove.ariaLabel = `Do not break when ${this.describe(breakpoint)}`;
    return element("div", isMet ? "breakpoint met" : "breakpoint", [element("span", "", [subject, ` ${WHEN_WORDS[when]}`]), remove]);
  }
}
