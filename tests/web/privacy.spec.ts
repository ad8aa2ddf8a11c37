import { readdirSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { analyserIn, choose, DIST, listCachedUrls, listen, outcome, test } from "./site";

test("every request is a same-origin GET of a built file, and nothing else is stored", async ({
  page,
  context,
  site,
}) => {
  const requests: string[] = [];
  context.on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
  await page.goto(site.url);
  for (const [name, status] of [
    ["phone.jpg", "ok"],
    ["cut.jpg", "refused"],
    ["even.tiff", "ok"],
  ]) {
    await choose(page, name);
    await expect(outcome(page, status)).toBeVisible();
  }

  const { origin } = new URL(site.url);
  const files = ["", ...readdirSync(DIST, { recursive: true, encoding: "utf8" })];
  const allowed = files.map((file) => `GET ${site.url}${file.replaceAll("\\", "/")}`);
  const sent = requests.filter((request) => !/^GET (blob|data):/.test(request));
  const received = site.requests.map(({ method, url }) => `${method} ${origin}${url}`);
  expect(sent.join(), "the workers' requests are seen").toContain("classifier");
  expect([...sent, ...received].filter((request) => !allowed.includes(request))).toEqual([]);
  const needed = site.requests.filter(({ keeping }) => !keeping).map(({ url }) => url);
  expect(needed.join(), "the first archives are enough").not.toContain("rest-");

  const stored = await page.evaluate(async () => [
    ...Object.keys({ ...localStorage, ...sessionStorage }),
    ...(await indexedDB.databases()),
  ]);
  expect([...stored, ...(await context.cookies())]).toEqual([]);
  const cached = (await listCachedUrls(page)).map((url) => `GET ${url.split("?")[0]}`);
  expect(cached.filter((request) => !allowed.includes(request))).toEqual([]);
});

/** Makes each worker ask a second origin for something, and counts what gets there. */
async function requestsThatEscape(page: Page): Promise<number> {
  let arrived = 0;
  const other = await listen((_, response) => {
    arrived += 1;
    response.writeHead(200, { "Access-Control-Allow-Origin": "*" }).end();
  });
  expect(page.workers()).toHaveLength(2);
  for (const worker of page.workers()) {
    await worker.evaluate(
      (url) => Promise.allSettled([fetch(url, { method: "POST", body: "pixels" }), import(url)]),
      `${other.origin}/`,
    );
  }
  other.close();
  return arrived;
}

test("the page's policy stops both workers from reaching a second origin", async ({
  page,
  site,
}) => {
  await page.goto(site.url);
  await expect(page.getByText("Ready to analyse")).toBeVisible();
  expect(await requestsThatEscape(page)).toBe(0);

  await analyserIn(page, site);
  expect(await requestsThatEscape(page), "without the policy they do arrive").toBe(4);
});
