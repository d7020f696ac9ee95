// The browser, and ways to look at the page that the tests share.

const assert = require("node:assert/strict");
const { join } = require("node:path");
const { after, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const file = (name) => join(process.env.PAGES, name);
let browser;

before(async () => {
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
});
after(() => browser.close());

/** Also fails if the page logs anything that is not `expected`, or asks for anything but its own address. */
async function usePage(url, body, expected = /^$/) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 680 }, offline: url.startsWith("file:") });
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => expected.test(message.text()) || problems.push(message.text()));
  page.on("request", (request) => request.url().split("#")[0] === url.split("#")[0] || problems.push(request.url()));
  try {
    await page.goto(url);
    await body(page);
  } finally {
    await page.close();
    assert.deepEqual(problems, []);
  }
}

/** A test on the page of the recording `name`. */
function onPage(name, title, body) {
  test(title, (context) => usePage(pathToFileURL(file(`${name}.html`)).href, (page) => body(page, context)));
}

const tick = async (page) => Number(await page.inputValue("#tick"));
const scrub = (page, to) => page.fill("#scrub", String(to));
const ids = (page, filter) => page.$$eval(`.node${filter}`, (nodes) => nodes.map((node) => Number(node.dataset.node)));
const withStatus = (page, status) => ids(page, `[data-status=${status}]`);
const node = (page, id) => page.locator(`.node[data-node="${id}"]`);
const nodeBox = (page, id) => node(page, id).locator("> path").boundingBox();
const changedKeys = (page) => page.$$eval(".key.changed", (rows) => rows.map((row) => [...row.querySelectorAll(".name, .value, del")].map((part) => part.textContent)));
/** Waits until the element has the text. */
const shows = (page, selector, hasText) => page.locator(selector, { hasText }).waitFor();

async function ticksAfter(page, ...keys) {
  const ticks = [];
  for (const key of keys) {
    await page.keyboard.press(key);
    ticks.push(await tick(page));
  }
  return ticks;
}

async function isInView(page, id) {
  const [box, stage] = [await nodeBox(page, id), await page.locator("#stage").boundingBox()];
  return box.x >= stage.x && box.y >= stage.y && box.x + box.width <= stage.x + stage.width && box.y + box.height <= stage.y + stage.height;
}

/** Runs in the page. WCAG 2.2 asks 4.5 to 1 of text (1.4.3), and 3 to 1 of the lines of controls and diagrams (1.4.11). */
function faintParts() {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  // Of colours that are painted one over the other.
  const luminance = (layers) => {
    for (const layer of layers) Object.assign(pen, { fillStyle: layer }).fillRect(0, 0, 1, 1);
    const linear = [...pen.getImageData(0, 0, 1, 1).data].map((byte) => byte / 255).map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2];
  };
  const grounds = (element) => (element ? [...grounds(element.parentElement), getComputedStyle(element).backgroundColor] : []);
  const faint = [];
  const judge = (element, colour, under, least) => {
    const [dark, light] = [luminance(under), luminance([...under, colour])].sort((a, b) => a - b);
    const ratio = (light + 0.05) / (dark + 0.05);
    if (ratio < least) faint.push(`${ratio.toFixed(2)}: ${element.outerHTML.slice(0, 80)}`);
  };
  for (const element of document.body.querySelectorAll(":not(:disabled)")) {
    if (!element.checkVisibility({ visibilityProperty: true })) continue;
    const [style, under] = [getComputedStyle(element), grounds(element)];
    if ([style.opacity, style.fillOpacity, style.strokeOpacity].some((opacity) => opacity !== "1")) faint.push(`see-through: ${element.tagName}`);
    if (element.matches("text")) judge(element, style.fill, [...under, getComputedStyle(element.parentNode.querySelector("path, rect")).fill], 4.5);
    else if ([...element.childNodes].some((child) => child instanceof Text && child.data.trim())) judge(element, style.color, under, 4.5);
    if (element.matches("[placeholder]")) judge(element, getComputedStyle(element, "::placeholder").color, under, 4.5);
    if (element.matches(".node > path, #scene > g > path, .ring")) judge(element, style.stroke, under, 3);
    if (element.matches("select, input:not(#scrub)")) judge(element, style.borderTopColor, under, 3);
    if (!element.matches("canvas")) continue;
    for (const name of ["running", "success", "failure", "halted", "accent"]) judge(element, style.getPropertyValue(`--${name}`), [style.getPropertyValue("--lane")], 3);
  }
  return faint;
}

async function assertContrast(page) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    assert.deepEqual(await page.evaluate(faintParts), [], colorScheme);
  }
}

module.exports = { assertContrast, changedKeys, file, ids, isInView, node, nodeBox, onPage, scrub, shows, tick, ticksAfter, usePage, withStatus };
