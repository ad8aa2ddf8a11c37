// Runs `job.mjs` in Chromium and in Firefox, which Playwright cannot drive, and prints its lines.
import { spawn, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { engineModule, studyTables } from "../tools/engine.mjs";
import { STAY_LOCAL } from "../tools/firefox.mjs";
import { choose, inNewBrowser, origin, server, shown, site } from "./site.mjs";

const BATCH = 100;
site.extra.set("/dist/engine.js", await engineModule());
site.extra.set("/study.json", JSON.stringify([studyTables(100, 100), studyTables(1000, 100)]));
site.extra.set(
  "/job.html",
  `<!doctype html><script type="module">
    import { Engine, urls } from "/dist/engine.js";
    import * as job from "/bench/job.mjs";
    const tell = (body) => fetch("/", { method: "POST", body });
    try {
      const engine = new Engine(urls);
      await engine.call("analyse_photo", { photo: await (await fetch("/.cache/bench/small.jpg")).blob(), options: {} });
      await tell("From navigation to a first result, embedded: " + Math.round(performance.now()) + " ms");
      const native = await (await fetch("/.cache/bench/native.json")).json();
      for (const part of location.search.slice(1).split(","))
        for await (const line of job[part](engine, native)) await tell(line);
      tell("");
    } catch (error) {
      tell("Failed: " + error);
    }
  </script>`,
);

/** @returns {Promise<void>} */
const printed = () =>
  new Promise((resolve, reject) => {
    site.onPost = (line) => {
      if (line.startsWith("Failed")) reject(new Error(line));
      else if (line) console.log(line);
      else resolve();
    };
  });

const parts = process.argv[2] ?? "analyses,features,workbench";
console.log("Chromium");
await inNewBrowser((page) => Promise.all([printed(), page.goto(`${origin}/job.html?${parts}`)]));
await inNewBrowser(async (page) => {
  await page.goto(`${origin}/dist/`);
  await choose(page, ".cache/bench/small.jpg");
  const start = await shown(page);
  await choose(page, Array(BATCH).fill(".cache/bench/small.jpg"));
  await page.getByText(`${BATCH + 1} of ${BATCH + 1} done`).waitFor();
  const each = ((await shown(page, "body")) - start) / BATCH;
  console.log(`A worklist of ${BATCH} photos: ${each.toFixed(0)} ms each`);
});

if (spawnSync("which", ["firefox-esr"]).status === 0) {
  console.log("Firefox");
  const profile = mkdtempSync(join(tmpdir(), "dermalens-"));
  writeFileSync(join(profile, "user.js"), STAY_LOCAL);
  const values = ["--headless", "--profile", profile, `${origin}/job.html?analyses`];
  const env = { ...process.env, HOME: profile };
  const firefox = spawn("firefox-esr", values, { stdio: "ignore", env });
  firefox.on("exit", () => rmSync(profile, { recursive: true, force: true, maxRetries: 5 }));
  await printed().finally(() => firefox.kill());
}
server.close();
