// Colours the picture of the tree.

function addShape(parent, tag, attributes = {}) {
  const shape = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return shape;
}

function showBadge(badge, status) {
  if (status === IDLE) badge.removeAttribute("href");
  else badge.setAttribute("href", `#badge-${STATUS_NAMES[status]}`);
}

/** At most about six characters. The selection's panel has all the digits. */
function briefScore(score) {
  const number = Number(score);
  if (score.length <= 6 || !Number.isFinite(number)) return score;
  return Math.abs(number) >= 0.01 && Math.abs(number) < 1e6 ? String(Number(number.toPrecision(4))) : number.toExponential(1);
}

class TreeView {
  /** `picture` is markup, in which Rust has escaped every name. */
  constructor(scene, picture, playback) {
    scene.innerHTML = picture;
    Object.assign(this, { scene, playback, nodes: playback.nodes, shown: [], earlierBadges: [], scores: [] });
    this.groups = [...scene.querySelectorAll(".node")];
    // The root has no edge.
    this.edges = [null, ...scene.querySelectorAll(".edges path")].map((edge) => edge?.getAttribute("d"));
    this.runningPath = addShape(scene.querySelector(".running-edges"), "path");
    this.groups.forEach((group, id) => (group.dataset.node = id));
    this.badges = this.groups.map((_, id) => this.addBadge(id, 0));
    [this.deciderRing, this.selectionRing] = ["ring decider", "ring"].map((name) => addShape(scene, "rect", { class: name, rx: 11 }));
  }

  /** Where the top of a box ends, from its middle. */
  corner(id) {
    const [, , width, height] = this.nodes[id].box;
    return [width / 2 - (["condition", "decorator"].includes(this.nodes[id].role) ? 8 : 2), 2 - height / 2];
  }

  addBadge(id, place) {
    const [x, y] = this.corner(id);
    return addShape(this.groups[id], "use", { x: x - 17 * place, y });
  }

  /** Touches only the nodes whose state differs from the one shown. Gives the last running node, if any. */
  show(tick) {
    let path = "";
    let active;
    this.playback.states.forEach((track, id) => {
      const state = track.at(tick);
      if (lastOf(state) === RUNNING) {
        path += this.edges[id] ?? "";
        active = id;
      }
      if (state !== this.shown[id]) this.showState(id, state);
    });
    if (path !== this.runningPath.getAttribute("d")) this.runningPath.setAttribute("d", path);
    for (const arm of this.playback.scores.keys()) this.showScore(arm, this.playback.scoreAt(tick, arm));
    return active;
  }

  showState(id, state) {
    this.groups[id].dataset.status = STATUS_NAMES[lastOf(state)];
    showBadge(this.badges[id], lastOf(state));
    if (earlierOf(state) !== earlierOf(this.shown[id] ?? IDLE)) {
      const badge = (this.earlierBadges[id] ??= this.addBadge(id, 1));
      badge.dataset.status = STATUS_NAMES[earlierOf(state)];
      showBadge(badge, earlierOf(state));
    }
    this.shown[id] = state;
  }

  /** It sits on the box's lower edge, where neither layout has a neighbour. */
  showScore(arm, score) {
    if (!this.scores[arm]) {
      const [, , width, height] = this.nodes[arm].box;
      const pill = addShape(this.groups[arm], "g", { class: "score", transform: `translate(${width / 2 - 2} ${height / 2})` });
      this.scores[arm] = { pill, box: addShape(pill, "rect", { y: -8, height: 16, rx: 8 }), text: addShape(pill, "text", { y: 4 }) };
    }
    const { pill, box, text } = this.scores[arm];
    pill.toggleAttribute("hidden", score === null);
    const brief = briefScore(score ?? "");
    if (brief === text.textContent) return;
    text.textContent = brief;
    box.setAttribute("width", brief.length * 7 + 10);
    box.setAttribute("x", brief.length * -3.5 - 5);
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

  /** Marks the nodes whose text has `query`, which is in lower case, and gives their ids. */
  search(query) {
    const matches = [];
    this.nodes.forEach((node, id) => {
      const isMatch = query !== "" && node.text.toLowerCase().includes(query);
      this.groups[id].classList.toggle("match", isMatch);
      if (isMatch) matches.push(id);
    });
    this.scene.classList.toggle("searching", query !== "");
    return matches;
  }
}
