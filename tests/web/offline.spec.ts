import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { computeIntegrity, redeploy } from "./redeploy";
import { button, choose, DIST, listCachedUrls, outcome, saved, test } from "./site";

test("after one visit it analyses and saves with the server gone, and can keep the rest", async ({
  page,
  site,
  context,
}) => {
  await page.goto(site.url);
  await button(page, "Cases").click();
  await expect(page.getByText("Analysis, cases and reports work offline")).toBeVisible();
  const browser = await context.newCDPSession(page);
  const { installabilityErrors } = await browser.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
  await button(page, "Download the rest").click();
  await expect(page.getByText("Everything works offline")).toBeVisible();

  site.stop();
  await browser.send("Network.clearBrowserCache");
  await page.reload();
  const modules = (await listCachedUrls(page)).filter((url) => /pyodide\.asm|ort-wasm/.test(url));
  const getType = async (url: string) => (await fetch(url)).headers.get("Content-Type");
  expect(await Promise.all(modules.map((url) => page.evaluate(getType, url)))).toEqual([
    "application/wasm",
    "application/wasm",
  ]);
  await choose(page, "spaced");
  await expect(outcome(page, "ok")).toBeVisible();
  await button(page, "Report").click();
  await expect(button(page, "Save the case file")).toBeEnabled();
  expect(await readFile(await saved(page, "Save the case file"), "utf8")).toContain(
    "dermalens-case",
  );
});

test("a new release waits for the old tabs, comes whole or not at all, and spares other caches", async ({
  page,
  site,
  context,
}) => {
  await page.goto(site.url);
  await page.evaluate(() => caches.open("a portal's"));
  await button(page, "Cases").click();
  await expect(page.getByText("work offline")).toBeVisible();
  const oldUrls = await listCachedUrls(page);

  await redeploy(site);
  const serveRelease = site.alter;
  let uploaded = false;
  site.alter = async (file, content) =>
    file.includes("outline") && !uploaded ? "<!doctype html>" : serveRelease(file, content);
  const update = () =>
    page.evaluate(async () => {
      const registration = await navigator.serviceWorker.ready;
      await registration.update();
      const worker = registration.installing;
      return new Promise((resolve) =>
        worker?.addEventListener("statechange", () => resolve(worker.state)),
      );
    });
  expect(await update(), "half an upload").toBe("redundant");
  await page.reload();
  uploaded = true;
  expect(await update()).toBe("installed");

  const second = await context.newPage();
  await second.goto(site.url);
  await expect(second).toHaveTitle("Dermalens");
  await second.close();
  await page.goto("about:blank");
  await expect(async () => {
    await page.goto("about:blank");
    await page.waitForTimeout(1000);
    await page.goto(site.url);
    expect(await page.title()).toBe("New Dermalens");
  }).toPass();
  const isAsset = (url: string) => url.includes("/assets/");
  expect((await listCachedUrls(page)).filter(isAsset).sort()).toEqual(
    oldUrls
      .filter(isAsset)
      .map((url) => url.replace(/\.(\w+)$/, ".next.$1"))
      .sort(),
  );
  expect(await page.evaluate(() => caches.has("a portal's"))).toBe(true);
});

test("a server that fails or hangs leaves the page offline-ready, and saving", async ({
  page,
  site,
}) => {
  await page.goto(site.url);
  await button(page, "Cases").click();
  await expect(page.getByText("work offline")).toBeVisible();
  const failures = [async () => "<h1>Bad gateway</h1>", () => new Promise<undefined>(() => {})];
  for (const fail of failures) {
    site.alter = fail;
    await page.reload();
    await button(page, "Cases").click();
    await expect(page.getByText("work offline")).toBeVisible();
  }
  await choose(page, "even.png");
  await button(page, "Keep them").click();
  await expect(page.locator(".save-status")).toHaveText("Kept on this device");
});

test("the hashes and the bill of materials describe the site", async () => {
  const json = async (name: string) => JSON.parse(await readFile(join(DIST, name), "utf8"));
  const hashes = await json("integrity.json");
  expect(Object.keys(hashes)).toEqual(
    expect.arrayContaining(["embed.js", "service.js", "privacy.html"]),
  );
  for (const [file, hash] of Object.entries(hashes))
    expect(computeIntegrity(await readFile(join(DIST, file)))).toBe(hash);
  const names = (await json("sbom.json")).components.map(({ name }) => name);
  expect(names).toEqual(
    expect.arrayContaining(["pyodide", "age-encryption", "numpy", "classifier"]),
  );
});
