// Debugs bt-view/examples/live.rs, which each test starts for itself.

const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { createInterface } = require("node:readline");
const { test } = require("node:test");
const { runInThisContext } = require("node:vm");
const { assertContrast, changedKeys, file, node, shows, tick, usePage } = require("./support.cjs");

// A request that is under way when the page leaves its agent is refused, and the browser logs that.
function onProgram(title, body, expectedLog = /status of 410/) {
  test(title, async () => {
    const program = spawn(join(process.env.BUILT, "examples/live"), { stdio: ["ignore", "pipe", "inherit"] });
    try {
      const [url] = await once(createInterface(program.stdout), "line");
      assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/\w{32}\/$/);
      await usePage(url, (page) => body(page, program), expectedLog);
    } finally {
      program.kill();
    }
  });
}

const passes = (page, past) => page.waitForFunction((past) => document.getElementById("tick").valueAsNumber > past, past);
const pick = (page, name) => page.click(`#agent-list button:text-is("${name}")`);

onProgram("an agent is found, followed, looked back on and downloaded", async (page) => {
  await shows(page, "#agent-count", "24 agents");
  await page.screenshot({ path: file("live-start.png") });
  await page.fill("#agent-search", "cleo");
  await shows(page, "#agent-count", "4 of 24 agents");
  await pick(page, "Cleo 2");
  await passes(page, 5);
  assert.equal(await page.title(), "Cleo 2 · live");

  await page.keyboard.press("Home");
  await shows(page, "#go-live", /Live is \d\d+ ticks on/);
  assert.equal(await tick(page), 0);
  const last = Number(await page.getAttribute("#scrub", "max"));
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  assert.equal(download.suggestedFilename(), "Cleo 2.json");
  await download.saveAs(file("cleo.json"));
  assert.equal(JSON.parse(readFileSync(file("cleo.json"))).ticks.length, last + 1);
  execFileSync(join(process.env.BUILT, "bt"), ["view", file("cleo.json")]);

  await page.click("#go-live");
  await passes(page, last + 10);
  await pick(page, "Cleo 3");
  await shows(page, "h1", "Cleo 3");
  await page.goBack();
  await shows(page, "h1", "Cleo 2");
});

onProgram("it breaks, steps and goes on, and keeps its breakpoints when the page is reloaded", async (page) => {
  await pick(page, "Bram 4");
  await page.click('.key:has-text("fatigue")');
  await page.click('[data-when="changes"]');
  await shows(page, "#condition", "Held: fatigue changes");
  await page.waitForSelector('.key.changed:has-text("fatigue")');
  await shows(page, "#agent-list", "Bram 4held");
  const held = await tick(page);
  await page.keyboard.press("s");
  await passes(page, held);
  await shows(page, "#condition", "Held");
  assert.equal(await tick(page), held + 1);
  assert.ok((await changedKeys(page)).some(([name]) => name === "hunger"));

  await page.click(".breakpoint button");
  await node(page, 2).click();
  await page.click('[data-when="fails"]');
  await shows(page, "#breakpoint-list", /^Check\(wolf_is_near\) fails×$/);
  await page.click("#hold");
  await shows(page, "#condition", "Held: Check(wolf_is_near) fails");
  await page.reload();
  await shows(page, "#condition", "Held: Check(wolf_is_near) fails");
  await shows(page, "#why", "Check(wolf_is_near) failed");
  assert.equal(await node(page, 2).locator(".stop").count(), 1);
  await assertContrast(page);
  await page.screenshot({ path: file("live-held.png") });
});

onProgram("closing a page lets its agent go", async (page) => {
  await pick(page, "Ada 1");
  await passes(page, 0);
  await usePage(page.url().replace("agent=0", "agent=1"), async (other) => {
    await other.click("#hold");
    await shows(page, "#agent-list", "Bram 1held");
  });
  await page.waitForSelector("#agent-list small", { state: "detached" });
  await passes(page, await tick(page));
});

onProgram(
  "the page connects again, and keeps its ticks when the program ends",
  async (page, program) => {
    await pick(page, "Ada 1");
    await passes(page, 0);
    await page.context().setOffline(true);
    await shows(page, "#notice", "does not answer");
    const before = await tick(page);
    await page.context().setOffline(false);
    await passes(page, before);
    assert.ok(await page.isHidden("#notice"));

    program.kill();
    await shows(page, "#condition", "Not connected");
    await page.keyboard.press("Home");
    assert.equal(await tick(page), 0);
  },
  /^Failed to load resource: net::/,
);

test("ticks that come one at a time, while the oldest go, read as they do in a whole recording", () => {
  const Playback = runInThisContext(`${readFileSync(join(__dirname, "../../bt-view/src/page/history.js"))}; Playback`);
  const whole = JSON.parse(readFileSync(file("guard.html"), "utf8").match(/type="application\/json">(.*)<\/script>/)[1]);
  const [expected, rolling] = [new Playback(whole), new Playback(whole)];
  expected.append(whole);
  const seen = (playback, tick) => [playback.eventsAt(tick), [...playback.states, ...playback.keys.map((key) => key.track)].map((track) => track.at(tick))];
  for (let tick = 0; tick <= expected.last; tick++) {
    const instalment = Object.fromEntries(["events", "changes", "scores", "micros"].map((part) => [part, [whole[part][tick]]]));
    const firstTick = Math.max(0, tick - 4);
    rolling.append({ ...instalment, firstTick, keys: tick ? [] : whole.keys, notes: whole.notes });
    assert.deepEqual([rolling.last, seen(rolling, firstTick), seen(rolling, tick)], [tick, seen(expected, firstTick), seen(expected, tick)]);
    assert.ok(rolling.states.every((track) => track.ticks.length <= 5));
  }
});
