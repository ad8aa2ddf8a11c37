/** Keeping records in a real browser. `tests/state` has the rest of the state's behaviour. */
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { Encrypter } from "age-encryption";
import { button, choose, outcome, ROOT, saved, test, violations } from "./site";

const PASSPHRASE = "correct horse battery";

const waitUntilSaved = (page: Page) => page.locator("[data-save-state=saved]").waitFor();

async function isTriageStored() {
  const waitFor = (request) =>
    new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
  const database = await waitFor(indexedDB.open("dermalens"));
  const [{ rows }] = await waitFor(
    database.transaction("summaries").objectStore("summaries").getAll(),
  );
  return rows[0].site === "nail" && rows[0].side === "left" && Boolean(rows[0].triage);
}

/** The database as release 0.1.0 wrote it: version 1, with one store of out-of-line keys. */
function writeVersion1({ plain, locked }) {
  const label = { kind: "case", side: null, date: "2024-05-06" };
  const toBlob = (bytes: number[]) => new Blob([Uint8Array.from(bytes)]);
  const entries = {
    "1-2-3-4": { ...label, reference: "Old-1", site: "limb", locked: false, file: toBlob(plain) },
    "5-6-7-8": { ...label, reference: "", site: null, locked: true, file: toBlob(locked) },
    "profile Room 2": { kind: "profile", name: "Room 2", pixels: [600, 450], mm_per_pixel: 0.02 },
  };
  const request = indexedDB.open("dermalens");
  request.onupgradeneeded = () => {
    const store = request.result.createObjectStore("kept");
    for (const [key, value] of Object.entries(entries)) store.put(value, key);
  };
  return new Promise((resolve) => {
    request.onsuccess = () => resolve(request.result.close());
  });
}

test("what the first release kept opens whole, and its edits are saved", async ({ page, site }) => {
  const plain = await readFile(join(ROOT, "tests/record/format-1.dermalens"));
  const [expected] = JSON.parse(`${plain}`).visits;
  const encrypter = new Encrypter();
  encrypter.setPassphrase(PASSPHRASE);
  encrypter.setScryptWorkFactor(10);
  await page.goto(`${site.url}portal.html`);
  await page.evaluate(writeVersion1, {
    plain: [...plain],
    locked: [...(await encrypter.encrypt(plain))],
  });

  async function open(title: string) {
    await page.getByRole("button", { name: "Cases" }).click();
    await page.getByRole("button", { name: title }).first().press("Enter");
    if (title === "Locked case") {
      await page.getByLabel("Passphrase or clinic key").fill(PASSPHRASE);
      await button(page, "Unlock").click();
    }
    await expect(page.getByText("As it was stored")).toBeVisible();
  }

  await page.goto(site.url);
  for (const title of ["Old-1", "Locked case"]) {
    await open(title);
    await page.getByLabel("Reference").fill(`Edited ${title.length}`);
    await button(page, "Report").click();
    const { visits } = JSON.parse(await readFile(await saved(page, "Save the case file"), "utf8"));
    const [{ image, options, result }] = expected.photos;
    expect(visits[0]).toMatchObject({
      ...expected,
      photos: [
        { image, options, result: { classifier: result.classifier, findings: result.findings } },
      ],
    });
    await waitUntilSaved(page);
  }

  await page.reload();
  await open("Edited 5");
  await open("Locked case");
  await expect(page.getByLabel("Reference")).toHaveValue("Edited 11");
  await button(page, "Next patient").click();
  await expect(page.locator("body")).not.toContainText("Edited 11");
  await choose(page, "irregular.png");
  await page.getByText("Photo and scale", { exact: true }).click();
  await expect(button(page, "Use the scale of Room 2")).toBeVisible();
});

test("two tabs share one record, and it is listed after Back without Python", async ({
  page,
  site,
  context,
}) => {
  await page.goto(site.url);
  await choose(page, "even.png");
  await outcome(page, "ok").waitFor();
  expect(await violations(page)).toEqual([]);
  await button(page, "Keep them").click();
  await page.getByLabel("Reference").fill("Shared");
  await waitUntilSaved(page);

  const other = await context.newPage();
  await other.goto(site.url);
  await button(other, "Cases (1)").click();
  await other.getByRole("button", { name: "Shared" }).press("Enter");
  await other.getByLabel("Side").selectOption("left");
  await page.getByLabel("Site").selectOption("nail");
  await expect(other.getByLabel("Site")).toHaveValue("nail");
  await expect(page.getByLabel("Side")).toHaveValue("left");
  await expect(page.locator("[data-advice]")).toContainText("nail");
  await other.close();
  await expect.poll(() => page.evaluate(isTriageStored)).toBe(true);

  site.alter = async (file, content) => (file.startsWith("assets/") ? undefined : content);
  await page.addInitScript(() => Object.assign(window, { WebAssembly: undefined }));
  await page.goto(`${site.url}portal.html`);
  await page.goBack();
  await page.reload();
  await button(page, "Cases (1)").click();
  await page.getByRole("button", { name: /Shared Nail, Left.*within/ }).press("Enter");
  await expect(page.locator("[data-advice]")).toContainText("nail");
  await page.getByLabel("Site").selectOption("trunk");
  await expect(outcome(page, "error")).toBeVisible();
  await expect(page.locator("[data-advice]"), "no outdated advice").toHaveCount(0);
  await waitUntilSaved(page);
});

test("a fatal error in Pyodide replaces the worker", async ({ page, site }) => {
  await page.goto(site.url);
  await choose(page, "even.png");
  await outcome(page, "ok").waitFor();
  const workers = page.workers();
  // Pyodide's file system reads the clock, and an exception through Python's frames is fatal.
  for (const worker of workers) {
    await worker.evaluate(() => {
      const { now } = Date;
      Date.now = () => {
        Date.now = now;
        throw new Error("Simulated.");
      };
    });
  }
  await button(page, "Report").click();
  await expect(page.frameLocator(".report").locator("h1")).toHaveText("Skin lesion report");
  expect(page.workers().filter((worker) => workers.includes(worker))).toEqual([]);
});

test("a case is saved to a file while Python cannot start", async ({ page, site }) => {
  site.alter = async (file, content) => (file.includes("packages-") ? undefined : content);
  await page.goto(site.url);
  await choose(page, "irregular.jpg");
  await outcome(page, "error").waitFor();
  await button(page, "Report").click();
  await page.getByLabel("Plan").fill("Excise");
  const { visits } = JSON.parse(await readFile(await saved(page, "Save the case file"), "utf8"));
  expect(visits[0].plan).toBe("Excise");
  expect(visits[0].photos[0].image).toMatch(/^data:image\/jpeg;base64,.{1000}/);
});
