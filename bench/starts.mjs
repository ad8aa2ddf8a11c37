// Times the first result in Chromium, beside stock Pyodide importing the usual packages.
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { median } from "./job.mjs";
import { choose, inNewBrowser, origin, renderers, server, shown, site } from "./site.mjs";

/** @typedef {import("@playwright/test").Page} Page */

const STARTS = 5;
const STOCK = /^(numpy|scipy|pillow|scikit_learn|joblib|threadpoolctl)-/;
const wheels = readdirSync(".cache/wheels").filter((name) => STOCK.test(name));
site.extra.set(
  "/stock.html",
  `<!doctype html><body><script type="module">
    const pyodide = await (await import("/node_modules/pyodide/pyodide.mjs")).loadPyodide();
    await pyodide.loadPackage(${JSON.stringify(wheels.map((name) => `/.cache/wheels/${name}`))});
    pyodide.runPython("import numpy, scipy.ndimage, sklearn, PIL.Image");
    document.body.dataset.status = "ok";
  </script>`,
);

/** @param {Page} page */
async function stockStart(page) {
  await page.goto(`${origin}/stock.html`, { waitUntil: "commit" });
  return shown(page);
}

/** @param {Page} page */
async function firstResult(page) {
  await page.goto(`${origin}/dist/`);
  await choose(page, ".cache/bench/small.jpg");
  return shown(page);
}

/** A new tab, once `first` has kept its files and closed. @param {Page} first */
async function reopen(first) {
  await first.getByRole("button", { name: "Cases" }).click();
  await first.getByText("reports work offline").waitFor();
  await setTimeout(5000); // a visit's length: the browser saves optimised code after a delay
  const page = await first.context().newPage();
  await first.close();
  await setTimeout(2000);
  site.sent.clear();
  return page;
}

/** DevTools' throttling does not reach workers, so the whole process is paused instead. */
const slowed = (/** @type {typeof firstResult} */ visit) => async (/** @type {Page} */ page) => {
  const ids = await renderers(page);
  let over = false;
  const signal = (/** @type {string} */ name) => ids.map((id) => process.kill(id, name));
  const pausing = (async () => {
    while (!over) {
      signal("SIGSTOP");
      await setTimeout(30);
      signal("SIGCONT");
      await setTimeout(10);
    }
  })();
  const time = await visit(page);
  over = true;
  return pausing.then(() => time);
};

/** @param {RegExp} pattern */
function gzippedBytes(pattern) {
  const sizes = [...site.sent].map(([path, bytes]) => {
    if (!pattern.test(path)) return 0;
    return path.endsWith(".bin") ? bytes : gzipSync(readFileSync(`.${path}`)).length;
  });
  return sizes.reduce((sum, size) => sum + size);
}

site.sent.clear();
// The remainders and the encryption worker follow in the background, and no result waits for them.
await inNewBrowser(async (page) => {
  await page.addInitScript("delete Navigator.prototype.serviceWorker");
  await firstResult(page);
});
console.log(`To choose a photo: ${(gzippedBytes(/^\/dist\/[^/]*$/) / 1e3).toFixed(0)} kB`);
console.log(
  `For outline and ABCD: ${(gzippedBytes(/^\/dist\/(?!assets\/(classifier|rest|encryption))/) / 1e6).toFixed(1)} MB`,
);
console.log(
  `For the verdict too: ${(gzippedBytes(/^\/dist\/(?!assets\/(rest|encryption))/) / 1e6).toFixed(1)} MB`,
);

/** @type {[number[], number[], number[], number[]]} */
const [stock, first, second, third] = [[], [], [], []];
for (let run = 0; run < STARTS; run++) {
  stock.push(await inNewBrowser(stockStart));
  await inNewBrowser(async (page) => {
    first.push(await firstResult(page));
    const secondTab = await reopen(page);
    second.push(await firstResult(secondTab));
    third.push(await firstResult(await reopen(secondTab)));
  });
}
/** @param {string} name @param {number} time @param {number} baseline */
const print = (name, time, baseline) =>
  console.log(
    `${name}: ${time.toFixed(0)} ms, ${(time / baseline).toFixed(2)} of stock's ${baseline.toFixed(0)}`,
  );
print("First result", median(first), median(stock));
print("Second visit", median(second), median(stock));
print("Third visit", median(third), median(stock));
console.log(`A return visit asks the server for: ${[...site.sent.keys()].join(" ")}`);

/** The waits for a photo that is chosen ten seconds after the page opened, and for later ones. */
async function timeWaits(/** @type {Page} */ page) {
  await page.goto(`${origin}/dist/`);
  await setTimeout(10_000);
  await page.evaluate(() =>
    addEventListener("change", () => performance.mark("chosen"), { capture: true }),
  );
  const waits = [];
  for (let index = 0; index < 6; index++) {
    await choose(page, `.cache/bench/small-${index}.jpg`);
    await shown(page, "[data-status=working]");
    const end = await shown(page);
    const start = await page.evaluate(
      () => performance.getEntriesByName("chosen").at(-1)?.startTime,
    );
    waits.push(end - Number(start));
    await setTimeout(1000);
  }
  return waits;
}
const [firstWait = 0, ...laterWaits] = await inNewBrowser(timeWaits);
console.log(
  `A photo chosen after ten seconds: ${firstWait.toFixed(0)} ms, and later ones ${median(laterWaits).toFixed(0)} ms`,
);

site.bytesPerSecond = 20e6 / 8;
const slowStock = await inNewBrowser(slowed(stockStart));
print("At 20 Mbit/s and a quarter of the CPU", await inNewBrowser(slowed(firstResult)), slowStock);
server.close();
