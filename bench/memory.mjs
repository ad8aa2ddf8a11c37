// The page's memory over many analyses, and for one very large photo. It reads Linux's /proc.
import { readFileSync } from "node:fs";
import { choose, inNewBrowser, origin, renderers, server, shown } from "./site.mjs";

const [large = "huge.jpg", analyses = "500"] = process.argv.slice(2);

/** @param {number} id */
const privateKilobytes = (id) =>
  Number(readFileSync(`/proc/${id}/status`, "utf8").match(/RssAnon:\s*(\d+)/)?.[1]);

await inNewBrowser(async (page) => {
  await page.goto(`${origin}/dist/`);
  const ids = await renderers(page); // the largest holds the page and its workers
  const megabytes = () => Math.round(Math.max(...ids.map(privateKilobytes)) * 1.024e-3);
  const analyse = (/** @type {string} */ name) =>
    choose(page, `.cache/bench/${name}`).then(() => shown(page));

  async function watchLarge() {
    let peak = 0;
    const watch = setInterval(() => {
      peak = Math.max(megabytes(), peak);
    }, 50);
    const start = performance.now();
    await analyse(large);
    const time = performance.now() - start;
    await page.waitForTimeout(10_000); // its preview follows
    clearInterval(watch);
    console.log(`Then ${large}: ${time.toFixed(0)} ms, and a peak of ${peak} MB`);
  }

  for (let count = 1; count <= Number(analyses); count++) {
    await analyse("small.jpg");
    if ([1, 20].includes(count) || count % 100 === 0)
      console.log(`After ${count}: ${megabytes()} MB`);
    if (count === 1) {
      await page.waitForTimeout(10_000); // the browser optimises WebAssembly meanwhile
      console.log(`Ten seconds later: ${megabytes()} MB`);
    }
    if (count === 1 || count === Number(analyses)) await watchLarge();
  }
});
server.close();
