// The list of agents.

const LIST_PERIOD_MS = 1000;

class AgentList {
  /** `listener` has `picked(id)`, and `listed(error)`, which has no error if all is well. */
  constructor(listener) {
    Object.assign(this, { listener, agents: [], current: undefined, rows: new Map() });
    const field = byId("agent-search");
    fieldShortcuts[field.id] = {};
    field.addEventListener("input", () => this.refresh());
    field.addEventListener("keydown", async ({ key, isComposing }) => {
      if (key !== "Enter" || isComposing) return;
      await this.refresh();
      if (!this.agents.length) return;
      field.blur();
      listener.picked(this.agents[0].id);
    });
    onPick(byId("agent-list"), "[data-agent]", ({ agent }) => agent !== undefined && listener.picked(Number(agent)));
    this.keepFresh();
  }

  async keepFresh() {
    for (;;) {
      if (!document.hidden) await this.refresh();
      await sleep(LIST_PERIOD_MS);
    }
  }

  async refresh() {
    const search = byId("agent-search").value;
    const found = await ask({ ask: "agents", search }).catch((error) => this.listener.listed(error));
    // An answer to an earlier search may come late.
    if (!found || search !== byId("agent-search").value) return;
    const { agents, matches, total } = found;
    const count = matches === total ? counted(total, "agent") : `${matches.toLocaleString("en")} of ${counted(total, "agent")}`;
    setText(byId("agent-count"), agents.length < matches ? `${count}; the first ${agents.length}` : count);
    this.agents = agents;
    this.show(this.current);
    this.listener.listed();
  }

  /** A row lasts as long as its agent is listed, and so keeps the focus. Both lists are in the order of the ids. */
  show(current) {
    this.current = current;
    const old = this.rows;
    this.rows = new Map(this.agents.map(({ id }) => [id, old.get(id) ?? element("button", "", [], { agent: id })]));
    for (const [id, row] of old) if (!this.rows.has(id)) row.remove();
    const list = byId("agent-list");
    this.agents.forEach(({ id, name, isHeld }, index) => {
      const row = Object.assign(this.rows.get(id), { title: name, ariaCurrent: id === current });
      setChildren(row, [new Text(name), ...(isHeld ? [element("small", "", ["held"])] : [])]);
      if (!row.isConnected) list.insertBefore(row, list.children[index] ?? null);
    });
    if (!old.has(current)) this.rows.get(current)?.scrollIntoView({ block: "nearest" });
  }
}
