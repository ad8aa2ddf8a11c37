// Serves the clone to a new browser, at full speed or over a slow line.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { launchOptions } from "../tools/chromium.mjs";

/** @typedef {import("@playwright/test").Page} Page */

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};
const CHUNK = 65_536;

export const site = {
  /** Shared by all requests. A limited line also gzips text, as a real server would. */
  bytesPerSecond: Infinity,
  /** @type {Map<string, number>} The bytes sent for each path. */
  sent: new Map(),
  /** @type {Map<string, string | Uint8Array>} Files that are not on disk. */
  extra: new Map([["/empty.html", "<!doctype html><body>"]]),
  onPost: (/** @type {string} */ _body) => {},
};
let lineFreeAt = 0;

export const server = createServer(async (request, response) => {
  if (request.method === "POST") {
    site.onPost((await request.toArray()).join(""));
    return void response.end();
  }
  const path = new URL(request.url ?? "", "file:").pathname.replace(/\/$/, "/index.html");
  const file = site.extra.get(path) ?? (await readFile(`.${path}`).catch(() => undefined));
  if (!file) return void response.writeHead(404).end();
  const [type, limited] = [TYPES[extname(path)], site.bytesPerSecond < Infinity];
  const content = limited && type ? gzipSync(file) : Buffer.from(file);
  site.sent.set(path, content.length);
  response.setHeader("Content-Type", type ?? "application/octet-stream");
  // Cross-origin isolated, as by `dermalens serve`, so that the networks can use threads.
  response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
  response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
  if (!limited) return void response.end(content);
  if (type) response.setHeader("Content-Encoding", "gzip");
  for (let start = 0; start < content.length; start += CHUNK) {
    const chunk = content.subarray(start, start + CHUNK);
    lineFreeAt =
      Math.max(lineFreeAt, performance.now() - 5) + (1000 * chunk.length) / site.bytesPerSecond;
    await setTimeout(Math.max(0, lineFreeAt - performance.now()));
    response.write(chunk);
  }
  response.end();
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
export const origin = `http://127.0.0.1:${/** @type {{port: number}} */ (server.address()).port}`;

/** @template Value @param {(page: Page) => Promise<Value>} visit */
export async function inNewBrowser(visit) {
  const browser = await chromium.launch(launchOptions);
  const page = await (await browser.newContext()).newPage();
  await page.goto(`${origin}/empty.html`);
  await setTimeout(1000); // the browser's own start is not the page's
  page.setDefaultTimeout(300_000);
  return visit(page).finally(() => browser.close());
}

/** The ids of the processes that hold pages and their workers. @param {Page} page */
export async function renderers(page) {
  const session = await page.context().browser()?.newBrowserCDPSession();
  const processes = (await session?.send("SystemInfo.getProcessInfo"))?.processInfo ?? [];
  await session?.detach();
  return processes.filter(({ type }) => type === "renderer").map(({ id }) => id);
}

/** Resolves with the page's clock when it shows that status. @param {Page} page */
export async function shown(page, selector = "[data-status=ok]") {
  const now = (/** @type {string} */ it) => document.querySelector(it) && performance.now();
  return Number(await (await page.waitForFunction(now, selector, { polling: 20 })).jsonValue());
}

/** @param {Page} page @param {string | string[]} paths */
export const choose = (page, paths) =>
  page.locator("input[type=file]").first().setInputFiles(paths);
