// Looks for a fault in a recording, as a person would. `recordings.cjs` says what happens in `raid`.

const assert = require("node:assert/strict");
const { assertContrast, changedKeys, file, ids, isInView, node, nodeBox, onPage, scrub, shows, tick, ticksAfter, withStatus } = require("./support.cjs");

const isLit = async (page, id) => (await page.getAttribute(id, "aria-pressed")) === "true";

/** Whether nothing covers the element, and no scrolling hides it. */
const isOnScreen = (page, selector) =>
  page.$eval(selector, (element) => {
    const { left, top, bottom } = element.getBoundingClientRect();
    return [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint(left + 2, y)));
  });

onPage("guard", "the address keeps the moment, and Back and Forward move between moments", async (page) => {
  const moment = async () => [await tick(page), (await page.isVisible("#selection")) && (await page.textContent("#selection h2"))];
  await page.keyboard.press("t");
  await page.keyboard.type("42\n");
  await node(page, 9).click();
  assert.deepEqual(await ticksAfter(page, "ArrowRight", "ArrowRight", "ArrowRight"), [43, 44, 45]);
  assert.ok(page.url().endsWith("#tick=45&node=9"));
  await page.reload();
  assert.deepEqual(await moment(), [45, "decorator · node 9"]);
  for (const [move, expected] of [["goBack", [42, "decorator · node 9"]], ["goBack", [42, false]], ["goBack", [0, false]], ["goForward", [42, false]]]) {
    await page[move]();
    assert.deepEqual(await moment(), expected);
  }
  await page.goto(page.url().replace(/#.*/, "#tick=999&node=999&key=length"));
  assert.deepEqual(await moment(), [62, false]);
});

onPage("large", "Follow is lit only while the view follows", async (page) => {
  await page.fill("#search", "post: 49");
  await page.keyboard.press("Shift+Enter");
  assert.ok(await isInView(page, (await ids(page, ".match")).at(-1)));
  assert.equal(await isLit(page, "#follow"), false);
  await page.click("#follow");
  await scrub(page, 17);
  assert.ok((await isLit(page, "#follow")) && (await isInView(page, (await withStatus(page, "running")).at(-1))));
});

onPage("guard", "the menu of speeds leaves the shortcuts alone", async (page) => {
  await page.focus("#speed");
  await page.selectOption("#speed", "2");
  assert.deepEqual(await ticksAfter(page, "ArrowRight", "ArrowDown"), [1, 1]);
  await page.keyboard.press("Space");
  assert.deepEqual([await isLit(page, "#play"), await page.inputValue("#speed")], [true, "2"]);
  await page.keyboard.press("]");
  assert.equal(await page.inputValue("#speed"), "10");
});

onPage("raid", "a node that fails and starts again on one tick shows both", async (page) => {
  await scrub(page, 1_000);
  await node(page, 2).click();
  const badges = () => node(page, 2).locator("use[href]").evaluateAll((uses) => uses.map((use) => use.getAttribute("href")));
  assert.deepEqual(await badges(), ["#badge-running", "#badge-failure"]);
  assert.match(await page.textContent("#selection"), /failed, then running/);
  assert.deepEqual(await page.locator(".event span").allTextContents(), ["failed", "started"]);
  await page.screenshot({ path: file("raid-restart.png") });
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await badges(), ["#badge-running"]);
});

onPage("raid", "a key, a button and the scrubber find the next failure", async (page) => {
  assert.deepEqual(await ticksAfter(page, "x", "x", "x", "Shift+X"), [1_000, 3_333, 3_333, 1_000]);
  assert.match(await page.textContent("#why"), /Why node 2 failed.*Locked/);
  await page.click("#next-failure");
  assert.equal(await tick(page), 3_333);

  const bar = await page.locator("#scrub").boundingBox();
  const clickNear = async () => {
    await page.mouse.click(bar.x + bar.width / 5 + 5, bar.y + 30);
    return tick(page);
  };
  assert.equal(await clickNear(), 1_000);
  await page.keyboard.press("Home");
  await page.keyboard.down("Shift");
  assert.ok((await clickNear()) > 1_000);
});

onPage("raid", "many keys and events hide no reason and no assertion", async (page) => {
  await scrub(page, 3_333);
  await page.locator(".key").last().scrollIntoViewIfNeeded();
  await node(page, 4).click();
  assert.match(await page.textContent("#reports"), /assertion failed: the gate is shut/);
  assert.ok((await isOnScreen(page, "#why")) && (await isOnScreen(page, "#reports")));
  await assertContrast(page);
  await page.screenshot({ path: file("raid-assertion.png") });
  assert.equal(await page.locator(".event").count(), 60);
  await page.click("#more-events");
  assert.equal(await page.locator(".event").count(), 203);
});

onPage("guard", "a red Case has a reason", async (page) => {
  await scrub(page, 3);
  assert.ok((await withStatus(page, "failure")).includes(1));
  await node(page, 1).click();
  assert.match(await page.textContent("#why"), /Why it was passed over.*Check\(hp < 30\) failed/);
});

onPage("version-1", "a key's first value is a change", async (page) => {
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await changedKeys(page), [["load", "0", ""]]);
});

onPage("version-1-values", "it shows the tree's own keys, scores, labels and errors", async (page) => {
  assert.deepEqual(await page.locator(".key small").allTextContents(), ["let", "With, node 2"]);
  assert.deepEqual(await page.locator(".score").allTextContents(), ["0.75", "NaN"]);
  await node(page, 4).click();
  assert.match(await page.textContent("#why"), /Score\(greed\) was chosen, with 0.75 against NaN/);
  await page.keyboard.press("End");
  assert.deepEqual(await page.locator(".score").allTextContents(), ["0.25", "NaN"]);
  assert.match(await page.textContent("#why"), /'enter: Open\(door\) failed with the error `Locked { key: 7 }`/);
  await assertContrast(page);
});

onPage("guard", "a click counts though a tick comes between the press and the release", async (page) => {
  for (const [target, expected] of [['.event[data-node="14"]', /node 14$/], ['.node[data-node="6"] > use', /node 6$/]]) {
    await scrub(page, 10);
    await page.hover(target);
    await page.mouse.down();
    await scrub(page, 30);
    await page.mouse.up();
    assert.match(await page.textContent("#selection h2"), expected);
  }
});

onPage("guard", "a tree that was fitted still fits in a smaller window", async (page) => {
  await page.click("#fit");
  const before = await nodeBox(page, 0);
  await page.setViewportSize({ width: 800, height: 450 });
  await page.waitForFunction((width) => document.querySelector(".node > path").getBoundingClientRect().width < width - 1, before.width);
  for (const id of await ids(page, "")) assert.ok(await isInView(page, id), `node ${id}`);
});

onPage("raid", "long arguments leave room in the path bar", async (page) => {
  await page.setViewportSize({ width: 1100, height: 380 });
  await shows(page, "#trail", "Open");
  assert.deepEqual(await page.locator("#trail code").allTextContents(), ["Parallel", "Retry(3)", "Open(door: 1, door: 1, do…)"]);
  assert.ok(await page.$$eval("#trail code", (parts) => parts.every((part) => part.scrollWidth <= part.clientWidth)));
});

onPage("guard", "text and lines have the contrast of WCAG AA", async (page) => {
  await scrub(page, 10);
  await node(page, 9).click();
  await assertContrast(page);
  await page.fill("#search", "t");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await assertContrast(page);
});
