// Colours the picture of the tree.

function addShape(parent, tag, attributes = {}) {
  const shape = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return shape;
}

class TreeView {
  constructor(scene, playback) {
    this.scene = scene;
    this.playback = playback;
    this.nodes = playback.data.nodes;
    this.groups = [...scene.querySelectorAll(".node")];
    // The root has no edge.
    this.edges = [null, ...scene.querySelectorAll(".edges path")].map((edge) => edge?.getAttribute("d"));
    this.runningPath = addShape(scene.querySelector(".running-edges"), "path");
    this.badges = this.groups.map((group, id) => {
      const [, , width, height] = this.nodes[id].box;
      const inset = ["condition", "decorator"].includes(this.nodes[id].role) ? 8 : 2;
      group.dataset.node = id;
      return addShape(group, "use", { x: width / 2 - inset, y: 2 - height / 2 });
    });
    [this.deciderRing, this.selectionRing] = ["ring decider", "ring"].map((name) => addShape(scene, "rect", { class: name, rx: 11 }));
    this.shown = [];
  }

  /** Touches only the nodes whose status differs from the one shown. Gives the last running node, if any. */
  show(tick) {
    let [path, active] = ["", undefined];
    this.playback.nodes.forEach((track, id) => {
      const status = track.at(tick);
      if (status === RUNNING) [path, active] = [path + (this.edges[id] ?? ""), id];
      if (status === this.shown[id]) return;
      this.shown[id] = status;
      this.groups[id].dataset.status = STATUS_NAMES[status];
      if (status === IDLE) this.badges[id].removeAttribute("href");
      else this.badges[id].setAttribute("href", `#badge-${STATUS_NAMES[status]}`);
    });
    if (path !== this.runningPath.getAttribute("d")) this.runningPath.setAttribute("d", path);
    return active;
  }

  /** Either id may be undefined. */
  ring(selected, decider) {
    for (const [ring, id] of [[this.selectionRing, selected], [this.deciderRing, decider === selected ? undefined : decider]]) {
      ring.toggleAttribute("hidden", id === undefined);
      if (id === undefined) continue;
      const [x, y, width, height] = this.nodes[id].box;
      const sides = { x: x - width / 2 - 6, y: y - height / 2 - 7, width: width + 14, height: height + 13 };
      for (const [name, value] of Object.entries(sides)) ring.setAttribute(name, value);
    }
  }

  /** Dims the nodes whose label lacks `query`, which is in lower case, and gives the others' ids. */
  search(query) {
    const matches = [];
    this.nodes.forEach((node, id) => {
      const isMatch = query !== "" && node.label.toLowerCase().includes(query);
      this.groups[id].classList.toggle("match", isMatch);
      if (isMatch) matches.push(id);
    });
    this.scene.classList.toggle("searching", query !== "");
    return matches;
  }
}
