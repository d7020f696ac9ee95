// Uses the page as a person would. `guard` is the recording of bt-view/examples/inspect.rs.

const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { MARKUP } = require("./recordings.cjs");
const { changedKeys, file, ids, isInView, nodeBox, onPage, scrub, tick, ticksAfter, withStatus } = require("./support.cjs");

onPage("guard", "scrubbing colours the tree and marks the keys that changed", async (page) => {
  await scrub(page, 10);
  assert.deepEqual(await withStatus(page, "running"), [0, 5, 7, 8, 9, 10]);
  assert.deepEqual(await withStatus(page, "failure"), [1, 2]);
  assert.deepEqual(await withStatus(page, "success"), [6]);
  assert.deepEqual(await withStatus(page, "halted"), [13, 14]);
  assert.deepEqual(await changedKeys(page), [["target", 'Some("wolf")', "None"], ["distance", "4.5", "0.0"]]);
  assert.equal(await page.textContent("#time"), "1.000 s");
  const fills = await page.$$eval(".node > path", (paths) => paths.map((path) => getComputedStyle(path).fill));
  assert.equal(new Set(fills).size, 5);
  await page.screenshot({ path: file("guard-running.png") });

  await scrub(page, 3);
  assert.deepEqual(await withStatus(page, "running"), [0, 13, 14]);
  assert.deepEqual(await changedKeys(page), []);

  const bar = await page.locator("#scrub").boundingBox();
  await page.mouse.move(bar.x + 20, bar.y + 20);
  await page.mouse.down();
  await page.mouse.move(bar.x + bar.width / 2, bar.y + 20, { steps: 3 });
  await page.mouse.up();
  assert.equal(await tick(page), 31);
});

onPage("guard", "a failure is explained", async (page) => {
  assert.ok(await page.isHidden("#why"));
  await page.keyboard.press("End");
  assert.match(await page.textContent("#why"), /Timeout\(2s\) ran out of time.*inspect\.rs:\d+:\d+/);
  await page.screenshot({ path: file("guard-failed.png") });
  await page.click('.node[data-node="2"]');
  assert.match(await page.textContent("#why"), /Check\(hp < 30\) failed/);
});

onPage("guard", "the keyboard steps by ticks and by changes", async (page) => {
  assert.deepEqual(await ticksAfter(page, "ArrowLeft", "ArrowRight", "Shift+ArrowRight", "End", "ArrowRight", "Home"), [0, 1, 11, 62, 62, 0]);
  assert.deepEqual(await ticksAfter(page, "n", "n", "n", "p"), [6, 7, 10, 7]);
  await page.click('.node[data-node="9"]');
  assert.deepEqual(await ticksAfter(page, "n", "n", "n", "n", "n", "n"), [10, 17, 18, 42, 62, 62]);
  await page.keyboard.press("ArrowDown");
  assert.match(await page.textContent("#selection"), /chase.*halted/);
  await page.click('.key:has-text("target")');
  assert.deepEqual(await ticksAfter(page, "p", "p", "p"), [42, 20, 10]);
  await page.keyboard.press("?");
  assert.ok(await page.isVisible("#help"));
});

onPage("guard", "it plays, pauses and stops at the end", async (page) => {
  await page.click("#play");
  await page.waitForFunction(() => document.getElementById("tick").value !== "0");
  await page.keyboard.press("Space");
  const paused = await tick(page);
  await page.waitForTimeout(300);
  assert.equal(await tick(page), paused);
  await page.selectOption("#speed", "600");
  await page.click("#play");
  await page.waitForSelector("#play[aria-pressed=false]");
  assert.equal(await tick(page), 62);
});

onPage("guard", "search finds nodes and keys", async (page) => {
  await page.keyboard.press("/");
  await page.keyboard.type("HP");
  assert.deepEqual(await ids(page, ".match"), [2, 4, 12]);
  assert.equal(await page.textContent("#found"), "3 nodes, 1 key");
  assert.equal(await page.locator(".key:visible").count(), 1);
  for (const [key, id] of [["Enter", 2], ["Enter", 4], ["Shift+Enter", 2], ["Shift+Enter", 12]]) {
    await page.keyboard.press(key);
    assert.match(await page.textContent("#selection h2"), new RegExp(`node ${id}$`));
  }
  await page.emulateMedia({ colorScheme: "dark" });
  await page.screenshot({ path: file("guard-search.png") });
  await page.keyboard.press("Escape");
  assert.deepEqual([await ids(page, ".match"), await page.isHidden("#selection")], [[], true]);
});

onPage("guard", "it pans and zooms", async (page) => {
  const start = await nodeBox(page, 0);
  await page.mouse.move(start.x + 9, start.y + 9);
  await page.mouse.down();
  await page.mouse.move(start.x + 109, start.y + 59, { steps: 4 });
  await page.mouse.up();
  const moved = await nodeBox(page, 0);
  assert.deepEqual([moved.x - start.x, moved.y - start.y].map(Math.round), [100, 50]);
  assert.ok(await page.isHidden("#selection"), "a drag is not a click");
  await page.keyboard.press("+");
  const zoomed = await nodeBox(page, 0);
  assert.ok(Math.abs(zoomed.width / start.width - 1.25) < 0.01);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, 100);
  await page.keyboard.up("Control");
  await page.waitForFunction((width) => document.querySelector(".node > path").getBoundingClientRect().width < width, start.width - 5);
  await page.keyboard.press("f");
  assert.deepEqual(await nodeBox(page, 0), start);
});

onPage("markup", "markup stays text, and labels fit their boxes", async (page) => {
  await page.click('.node[data-node="1"]');
  await page.fill("#search", "<");
  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert.deepEqual(await Promise.all(["img", "script", "b"].map((tag) => page.locator(tag).count())), [0, 2, 0]);
  assert.equal(await page.title(), `${MARKUP[2]} · recording`);
  for (const part of [".node .name", ".node .args", ".key .name", ".key .value"]) {
    assert.deepEqual(await page.locator(part).allTextContents(), MARKUP);
  }
  assert.ok((await page.textContent("#why")).includes(`had a fault: ${MARKUP[1]}`));
  const margins = await page.$$eval(".node text", (texts) =>
    texts.map((text) => text.parentNode.querySelector("path").getBBox().width - text.getBBox().width),
  );
  assert.ok(margins.every((margin) => margin > 16 && margin < 80), `${margins}`);
  await page.screenshot({ path: file("markup.png") });
});

onPage("version-1", "a recording that starts in mid-run shows what was running", async (page) => {
  assert.deepEqual([await tick(page), await withStatus(page, "running")], [40, [0, 1, 3, 4, 5]]);
  await page.keyboard.press("End");
  assert.match(await page.textContent("#events"), /assertion failed: lost it/);
  assert.deepEqual(await changedKeys(page), [["target", "–", "Some(7)"]]);
});

onPage("empty", "a recording with no ticks opens", async (page) => {
  assert.deepEqual(await ticksAfter(page, "End", "n", "Space"), [0, 0, 0]);
  assert.deepEqual(await withStatus(page, "idle"), [0]);
});

onPage("large", "500 nodes and 10,000 ticks", async (page, context) => {
  const opened = await page.evaluate(() => performance.getEntriesByType("navigation")[0].domContentLoadedEventEnd);
  const { ticks } = JSON.parse(readFileSync(file("large.json")));
  for (const to of [9_999, 17, 5_000]) {
    const running = new Set();
    for (const [[kind, id]] of ticks.slice(0, to + 1).flatMap((tick) => tick.events).map(Object.entries)) {
      running[kind === "enter" ? "add" : "delete"](id);
    }
    await scrub(page, to);
    assert.deepEqual(await withStatus(page, "running"), [...running].sort((a, b) => a - b));
    assert.equal(await page.textContent(".key .value"), `${to}`);
    if (running.size) assert.ok(await isInView(page, Math.max(...running)), "the view follows the running leaf");
    assert.deepEqual(await page.$$eval("#trail code", (path) => path.map((node) => Number(node.dataset.node))), await withStatus(page, "running"));
  }
  await page.screenshot({ path: file("large.png") });

  // Time is only reported. What is asserted is the work, which does not depend on the machine.
  const { touched, work, frames } = await page.evaluate(async () => {
    const [scrubber, watcher, work, frames] = [document.getElementById("scrub"), new MutationObserver(() => {}), [], []];
    watcher.observe(document.querySelector(".nodes"), { subtree: true, attributes: true, childList: true });
    let touched = 0;
    for (let jump = 1; jump <= 120; jump++) {
      frames.push(await new Promise(requestAnimationFrame));
      const start = performance.now();
      scrubber.value = (jump * 3_697) % 10_000;
      scrubber.dispatchEvent(new Event("input"));
      document.body.getBoundingClientRect();
      work.push(performance.now() - start);
      touched = Math.max(touched, watcher.takeRecords().length);
    }
    return { touched, work, frames: frames.slice(1).map((time, index) => time - frames[index]) };
  });
  const median = (times) => times.sort((a, b) => a - b)[times.length >> 1].toFixed(1);
  context.diagnostic(`opens in ${opened.toFixed(0)} ms; a jump takes ${median(work)} ms, and its frame ${median(frames)} ms (medians)`);
  assert.ok(touched > 0 && touched < 250, `one jump made ${touched} changes to the tree's boxes`);
});
