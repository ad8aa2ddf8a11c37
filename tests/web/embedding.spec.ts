import { spawn } from "node:child_process";
import { readdirSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, type FrameLocator, type Page } from "@playwright/test";
import * as fc from "fast-check";
import { redeploy } from "./redeploy";
import { DIST, ISOLATED, listen, PHOTOS, ROOT, requireProgram, type Site, test } from "./site";

/** The example portal on an origin of its own, under a strict policy. It notes all that it hears. */
async function openPortal(
  page: Page,
  dermalens: string,
  { edit = (html: string) => html, headers = {} } = {},
) {
  const { origin } = new URL(dermalens);
  const portal = await listen(async ({ url }, response) => {
    const file = url === "/portal.js" ? "portal.js" : "index.html";
    const text = await readFile(join(ROOT, "examples/portal", file), "utf8");
    response.writeHead(200, {
      "Content-Type": file === "portal.js" ? "text/javascript" : "text/html",
      "Content-Security-Policy": `default-src 'none'; script-src 'self' ${origin}; frame-src ${origin}`,
      ...headers,
    });
    response.end(edit(text.replace("http://127.0.0.1:8000/", dermalens)));
  });
  page.on("close", portal.close);
  await page.addInitScript(() => {
    const heard: unknown[] = [];
    addEventListener("message", ({ data }) => heard.push(data));
    Object.assign(window, { heard });
  });
  await page.goto(portal.origin);
  return portal.origin;
}

const heard = (page: Page) => page.evaluate<unknown[]>("heard");
const received = async (page: Page) =>
  JSON.parse(await page.locator("#received:not(:empty)").innerText());
const press = (frame: FrameLocator, name: string) =>
  frame.getByRole("button", { name, exact: true }).click();
async function pressRepeatedly(frame: FrameLocator, name: string, count: number) {
  for (let index = 0; index < count; index += 1) await press(frame, name);
}
/** Whether the frame has asked for the last of the files that it holds against a redeploy. */
const isPinned = ({ requests }: Site) =>
  requests.some(({ url }) => url?.includes("rest-markupsafe"));
const give = (frame: FrameLocator, name: string) =>
  frame.locator("input[type=file]").first().setInputFiles(join(PHOTOS, name));

test("a patient gets no verdict, and the portal learns nothing until Share", async ({
  page,
  site,
  context,
}) => {
  await context.grantPermissions(["camera"]);
  const attributes = 'reference="MRN 7" reference-system=urn:oid:1.2.3 history=immunosuppressed';
  const portal = await openPortal(page, site.url, {
    edit: (html) => html.replace("<derma-lens", `<derma-lens ${attributes}`),
  });
  const frame = page.frameLocator("iframe");
  await expect(page.locator("#state")).toHaveText("Ready");
  await expect(frame.getByRole("button", { name: "Next" })).toHaveCSS(
    "background-color",
    "rgb(107, 63, 160)",
  );
  const before = await heard(page);

  await frame.getByLabel("Palm or sole").check();
  await frame.getByLabel("Left").check();
  await press(frame, "Next");
  const closeUp = frame.getByRole("region", { name: "A close-up" });
  await closeUp.getByRole("button", { name: "Use the camera" }).click();
  await expect(frame.locator(".notice").first()).toContainText(/closer|blurred|shine|sharper/);
  await press(frame, "Take the photo now");
  await expect(frame.locator("[data-status=refused]")).toContainText("go on with this one");

  const endings = new Set();
  for (const name of ["even.png", "irregular.png", "blank.png"]) {
    await press(frame, "Remove this photo");
    await give(frame, name);
    await expect(
      frame.locator(`[data-status=${name === "blank.png" ? "refused" : "ok"}]`),
    ).toBeVisible();
    await press(frame, "Next");
    await frame.getByRole("group", { name: "bleed" }).getByLabel("Yes").check();
    await pressRepeatedly(frame, "Next", 3);
    await expect(frame.getByRole("heading", { name: "Give this to" })).toBeVisible();
    endings.add(await frame.locator("main").innerText());
    await pressRepeatedly(frame, "Back", 4);
  }
  expect(endings.size, "the words are the same whatever the photo").toBe(1);
  expect(await heard(page), "not even a height").toEqual(before);

  await pressRepeatedly(frame, "Next", 4);
  await expect.poll(() => isPinned(site)).toBe(true);
  await redeploy(site);
  await press(frame, "Share with this website");
  await expect(frame.getByRole("dialog")).toContainText(portal);
  await expect(frame.getByRole("dialog").getByRole("img")).toBeVisible();
  await press(frame, "Share");
  const shared = await received(page);
  expect(shared.case).toMatchObject({
    site: "palm_sole",
    side: "left",
    reference: "MRN 7",
    patient: { reference_system: "urn:oid:1.2.3", risk_history: { immunosuppressed: true } },
  });
  expect(shared.case.visits[0]).toMatchObject({
    history: { bleeding: true },
    photos: [{ image: expect.stringContaining("data:image/jpeg"), result: null }],
  });

  await press(frame, "Share with this website");
  await frame.getByLabel("Share the photos too").uncheck();
  await expect(frame.getByRole("dialog")).toContainText("No photo will be shared");
  await press(frame, "Share");
  await expect(page.locator("#received")).not.toContainText("/9j/");
  expect(site.requests.filter(({ url }) => /classifier|MRN/.test(`${url}`))).toEqual([]);
});

test("the portal hears of a key that is cut short, and of an unknown answer", async ({
  page,
  site,
}) => {
  for (const [attribute, expected] of [
    ["recipient=age1qqqq", "recipient must be a whole age1 public key"],
    ["history=sunburn", "got sunburn"],
  ]) {
    await openPortal(page, site.url, {
      edit: (html) => html.replace("<derma-lens", `<derma-lens ${attribute}`),
    });
    await expect.poll(async () => JSON.stringify(await heard(page))).toContain(expected);
  }
});

test("a whole embedded visit, with storage blocked, makes only GETs of built files", async ({
  page,
  site,
  context,
}) => {
  const requests: string[] = [];
  context.on("request", (request) =>
    requests.push(`${request.method()} ${request.url().split("?")[0]}`),
  );
  await page.addInitScript(() => {
    for (const name of ["indexedDB", "caches", "localStorage"]) {
      Object.defineProperty(window, name, {
        get: () => {
          throw new DOMException("Denied", "SecurityError");
        },
      });
    }
  });
  const portal = await openPortal(page, site.url, {
    edit: (html) => html.replace("<derma-lens", "<derma-lens mode=clinician"),
  });
  const frame = page.frameLocator("iframe");
  await expect(page.locator("#state")).toHaveText("Ready");
  const before = await heard(page);
  await give(frame, "phone.jpg");
  await frame.locator("summary", { hasText: "Findings" }).click();
  await frame.getByRole("group", { name: "Regression" }).getByText("Yes").click();
  await press(frame, "Report");
  await expect(frame.getByRole("button", { name: "Keep" })).toHaveCount(0);
  await frame.getByText("Export").click();
  for (const [name, content] of [
    ["Save the case file", "dermalens-case"],
    ["FHIR", "DiagnosticReport"],
    ["DICOM of this photo", "DICM"],
  ]) {
    const download = page.waitForEvent("download");
    await press(frame, name);
    expect((await readFile(await (await download).path())).includes(content), name).toBe(true);
  }
  expect(await heard(page)).toEqual(before);
  await press(frame, "Share with this website");
  await press(frame, "Share");
  const [photo] = (await received(page)).case.visits[0].photos;
  expect([photo.image, photo.result.findings.regression.source]).toEqual([null, "clinician"]);

  const files = ["", ...readdirSync(DIST, { recursive: true, encoding: "utf8" })];
  const allowed = [
    ...files.map((file) => site.url + file),
    `${portal}/`,
    `${portal}/portal.js`,
  ].map((url) => `GET ${url}`);
  expect(
    requests.filter((each) => !/^GET (blob|data):/.test(each) && !allowed.includes(each)),
  ).toEqual([]);
});

test("two on a page keep apart, ignore other senders, and end their workers when removed", async ({
  page,
  site,
}) => {
  await openPortal(page, site.url, {
    edit: (html) => html.replace("<pre", "<derma-lens lang=es></derma-lens><pre"),
  });
  await expect(page.frameLocator("iframe >> nth=1").getByText("Siguiente")).toBeVisible();
  await expect
    .poll(
      async () =>
        (await heard(page)).filter((data) => JSON.stringify(data).includes("ready")).length,
    )
    .toBe(2);
  const problems: string[] = [];
  page.on("pageerror", ({ message }) => problems.push(message));
  const kind = fc.oneof(fc.constantFrom("share", "height", "waiting", "error"), fc.jsonValue());
  const message = fc.oneof(fc.jsonValue(), fc.record({ dermalens: kind, pixels: fc.jsonValue() }));
  const junk: unknown[] = await fc.sample(message, { seed: 1, numRuns: 300 });
  await page
    .locator("iframe")
    .first()
    .evaluate(
      (frame: HTMLIFrameElement, all) =>
        all.map((data) => frame.contentWindow?.postMessage(data, "*")),
      junk,
    );
  await page.frames()[2].evaluate((all) => all.map((data) => parent.postMessage(data, "*")), junk);
  await page.frames()[2].evaluate(() => parent.postMessage({ dermalens: "share", shared: 1 }, "*"));
  await page.evaluate(() => postMessage({ dermalens: "share", shared: 2 }, "*"));
  await expect.poll(async () => (await heard(page)).at(-1)).toMatchObject({ shared: 2 });
  await expect(page.locator("#received")).toBeEmpty();
  expect(problems).toEqual([]);

  expect(page.workers()).toHaveLength(4);
  const first = await page.locator("derma-lens").first().elementHandle();
  await page.locator("derma-lens").evaluateAll((all) => all.map((each) => each.remove()));
  await expect.poll(() => page.workers().length).toBe(0);
  await first?.evaluate(
    (lens) =>
      new Promise((ready) => document.body.appendChild(lens).addEventListener("ready", ready)),
  );
});

test("a deployer can list the parents, and turn storage off", async ({ page, site }) => {
  const parents: string[] = [];
  site.alter = async (file, content) =>
    file === "config.json" ? JSON.stringify({ parents, storage: false }) : content;
  const portal = await openPortal(page, site.url);
  await expect(page.locator("#state")).toContainText("is not among the parents");
  await expect(page.frameLocator("iframe").getByRole("button")).toHaveCount(0);
  parents.push(portal);
  await page.reload();
  await expect(page.locator("#state")).toHaveText("Ready");

  await page.goto(site.url);
  await page.getByRole("button", { name: "synthetic example" }).click();
  await page.getByRole("button", { name: "Report" }).click();
  await expect(page.getByRole("button", { name: "Save the case file" })).toBeVisible();
  await expect(page.getByRole("button", { name: "Keep" })).toHaveCount(0);
  expect(
    await page.evaluate(async () => [await caches.keys(), await indexedDB.databases()]),
  ).toEqual([[], []]);
});

test("behind the documented nginx file, it works in an isolated portal", async ({ page }, {
  outputDir,
}) => {
  requireProgram("nginx");
  const free = await listen(() => undefined);
  free.close();
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (name) => `${name}_temp_path tmp;`,
  );
  const server = `listen ${new URL(free.origin).host}; root "${DIST}"; include "${ROOT}examples/nginx.conf";`;
  await mkdir(outputDir, { recursive: true });
  await writeFile(
    join(outputDir, "nginx.conf"),
    `daemon off; master_process off; pid pid; events {} http { access_log off; ${paths.join(" ")} server { ${server} } }`,
  );
  const nginx = spawn("nginx", ["-p", outputDir, "-c", "nginx.conf", "-e", "stderr"], {
    stdio: "inherit",
  });
  try {
    await expect.poll(() => fetch(free.origin).then(({ status }) => status, String)).toBe(200);
    const asModule = (html: string) =>
      html.replace('embed.js" defer', 'dermalens.js" type="module"');
    await openPortal(page, `${free.origin}/`, { headers: ISOLATED, edit: asModule });
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
    const frame = page.frameLocator("iframe");
    await press(frame, "Next");
    await give(frame, "even.png");
    await expect(frame.locator("[data-status=ok]")).toBeVisible();
  } finally {
    nginx.kill();
  }
});
