/** A plain static server for dist/, under a sub-path, that notes every request. */
import { type SpawnOptions, spawn, spawnSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { test as base, type Page } from "@playwright/test";
import axe from "axe-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DIST = join(ROOT, "dist");
export const PHOTOS = join(ROOT, ".cache", "photos");
export const SUB_PATH = "/clinic/skin%20tools/";

export const ISOLATED = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

export const program = (name: string) =>
  join(ROOT, ".venv", process.platform === "win32" ? "Scripts" : "bin", name);

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export async function listen(listener: RequestListener) {
  const server = createServer(listener);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

export interface Site {
  url: string;
  /** `keeping` marks the service worker's own. */
  requests: { method?: string; url?: string; keeping?: boolean }[];
  headers: Record<string, string>;
  stop(): void;
  /** May delay or replace a file, supply one that is not built, or withhold one. */
  alter(file: string, content?: Buffer): Promise<Buffer | string | undefined>;
}

export const test = base.extend<{ site: Site }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it
  site: async ({}, use) => {
    const site: Site = {
      url: "",
      requests: [],
      headers: {},
      stop: () => server.close(),
      alter: async (_, content) => content,
    };
    const server = await listen(async ({ method, url = "", headers }, response) => {
      site.requests.push({
        method,
        url: url.split("?")[0],
        keeping: headers.referer?.endsWith("/service.js"),
      });
      const file = url.startsWith(SUB_PATH)
        ? url.slice(SUB_PATH.length).split("?")[0] || "index.html"
        : "?";
      const built = await readFile(join(DIST, file)).catch(() => undefined);
      const content = file === "portal.html" ? "<!doctype html>" : await site.alter(file, built);
      const type = TYPES[extname(file)] ?? "application/octet-stream";
      response
        .writeHead(content ? 200 : 404, { "Content-Type": type, ...site.headers })
        .end(content);
    });
    site.url = server.origin + SUB_PATH;
    await use(site);
    server.close();
  },
});

export const choose = (page: Page, name: string) =>
  page.locator("input[type=file]").first().setInputFiles(join(PHOTOS, name));

export const outcome = (page: Page, status: string) => page.locator(`[data-status=${status}]`);

/** A `File` in the page. */
export async function fileIn(page: Page, path: string, name = "photo") {
  const base64 = (await readFile(path)).toString("base64");
  return page.evaluateHandle(
    ([text, name]) => new File([Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))], name),
    [base64, name],
  );
}

/** Opens an empty page, as a portal would have, and creates an analyser in it. */
export async function analyserIn(page: Page, site: Site) {
  await page.goto(`${site.url}portal.html`);
  return page.evaluateHandle(
    async (module) => (await import(module)).createAnalyser(),
    `${site.url}dermalens.js`,
  );
}

export const listCachedUrls = (page: Page) =>
  page.evaluate(async () => {
    const lists = (await caches.keys()).map(async (name) => (await caches.open(name)).keys());
    return (await Promise.all(lists)).flat().map(({ url }) => url);
  });

export async function violations(page: Page) {
  await page.evaluate(axe.source);
  const report = await page.evaluate<axe.AxeResults>("axe.run({ preload: false })");
  return report.violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target)}`);
}

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

/** The path of what a button saves. */
export async function saved(page: Page, name: string) {
  const download = page.waitForEvent("download");
  await button(page, name).press("Enter");
  return (await download).path();
}

export async function savedResult(page: Page) {
  await outcome(page, "ok").waitFor();
  return JSON.parse(await readFile(await saved(page, "Save the result as JSON"), "utf8"));
}

export async function pick(page: Page, name: string, path: string) {
  const chooser = page.waitForEvent("filechooser");
  await button(page, name).press("Enter");
  await (await chooser).setFiles(path);
}

/** In CI, a missing program fails the test. Elsewhere it is skipped. */
export function requireProgram(name: string) {
  const isMissing = spawnSync("which", [name]).status !== 0;
  if (isMissing && process.env.CI) throw new Error(`${name} is not installed.`);
  base.skip(isMissing, `${name} is not installed`);
}

/** Runs a server until the test ends. Resolves with the address that it prints. */
export async function served(command: string, values: string[], options: SpawnOptions = {}) {
  const child = spawn(command, values, { ...options, stdio: ["ignore", "pipe", "inherit"] });
  let printed = "";
  const url = await new Promise<string>((resolve, reject) => {
    child.on("exit", () => reject(new Error(`${command} ended: ${printed}`)));
    child.stdout?.on("data", (text) => {
      printed += stripVTControlCharacters(`${text}`);
      const found = printed.match(/http:\/\/127\.0\.0\.1:\d+\//);
      if (found) resolve(found[0]);
    });
  });
  return { url, stop: () => child.kill() };
}
