/** The main job in the browsers that Playwright cannot drive. A page runs it, and reports back. */
import { spawn } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { STAY_LOCAL } from "../../tools/firefox.mjs";
import { PHOTOS, requireProgram, SUB_PATH, test } from "./site";

async function mainJob() {
  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.src = "./?mode=clinician";
  async function found(selector: string) {
    for (;;) {
      const element = frame.contentDocument?.querySelector(selector);
      if (element) return element;
      await new Promise((resolve) => setTimeout(resolve, 200));
    }
  }
  const transfer = new DataTransfer();
  transfer.items.add(new File([await (await fetch("photo.jpg")).blob()], "photo.jpg"));
  const input = (await found("input[type=file]")) as HTMLInputElement;
  input.files = transfer.files;
  input.dispatchEvent(new Event("change"));
  const ended = await found("[data-status]:not([data-status=working])");
  let text = `${ended.getAttribute("data-status")} ${ended.querySelector(".card")?.textContent}`;
  if (text.startsWith("ok")) {
    ((await found(".views button:nth-child(3)")) as HTMLElement).click();
    text += (await found(".report")).getAttribute("srcdoc")?.match(/<h1>.*<\/h1>/);
  }
  await fetch(`outcome/${encodeURIComponent(text)}`);
}

const miniBrowser = () =>
  readdirSync("/usr/lib")
    .filter((name) => name.endsWith("-linux-gnu"))
    .flatMap((name) =>
      readdirSync(`/usr/lib/${name}`)
        .filter((each) => each.startsWith("webkit2gtk"))
        .map((each) => `/usr/lib/${name}/${each}/MiniBrowser`),
    )[0];

const BROWSERS: [string, string, (profile: string) => string[]][] = [
  ["Firefox", "firefox-esr", (profile) => ["firefox-esr", "--headless", "--profile", profile]],
  ["WebKit", "WebKitWebDriver", () => ["xvfb-run", "-a", miniBrowser()]],
];

for (const [name, needed, commandOf] of BROWSERS) {
  test(`${name} analyses a photo and makes its report`, async ({ site }, { outputDir }) => {
    requireProgram(needed);
    test.slow();
    const extra: Record<string, Buffer | string> = {
      "job.html": `<!doctype html><body><script>(${mainJob})()</script>`,
      "photo.jpg": await readFile(join(PHOTOS, "irregular.jpg")),
    };
    site.alter = async (file, content) => extra[file] ?? content;
    mkdirSync(outputDir, { recursive: true });
    writeFileSync(join(outputDir, "user.js"), STAY_LOCAL);
    const [command, ...values] = commandOf(outputDir);
    const browser = spawn(command, [...values, `${site.url}job.html`], {
      detached: true,
      stdio: "ignore",
      env: { ...process.env, HOME: outputDir },
    });
    const reported = () =>
      site.requests.find(({ url }) => url?.startsWith(`${SUB_PATH}outcome/`))?.url;
    try {
      await expect.poll(reported, { timeout: 240_000 }).toBeDefined();
      expect(decodeURIComponent(`${reported()}`)).toMatch(
        /outcome\/ok .*concern.*Skin lesion report/,
      );
    } finally {
      if (browser.pid) process.kill(-browser.pid);
    }
  });
}
