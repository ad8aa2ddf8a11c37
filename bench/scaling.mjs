// Times a clinic's work at a usual size and at ten times it, with the page's longest task in each.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { choose, inNewBrowser, origin, server, shown } from "./site.mjs";

/** @typedef {import("@playwright/test").Page} Page */

const DIRECTORY = ".cache/bench/cases";
const PASSPHRASE = "correct horse battery";
const HISTOLOGY = { requested_date: "", reported_date: "", diagnosis: "NV", report: "" };
const template = JSON.parse(readFileSync(".cache/bench/small.dermalens", "utf8"));

/** Writes a case file of one patient. Only its first photo keeps its id, and so its stored result. @param {string} id @param {number} lesionCount */
function writeCase(id, lesionCount) {
  const { format, version, reference, sex, patient, other_lesions, ...lesion } = template;
  const [visit] = lesion.visits;
  const [first, ...others] = Array.from({ length: lesionCount }, (_, index) => {
    const suffix = `${id}-${index}`;
    const photos = index ? [{ ...visit.photos[0], id: `photo-${suffix}` }] : visit.photos;
    const visits = [{ ...visit, id: `visit-${suffix}`, photos }];
    return { ...lesion, id: `lesion-${suffix}`, visits, histology: HISTOLOGY };
  });
  const details = { reference: id, patient: { ...patient, id }, other_lesions: others };
  const path = `${DIRECTORY}/${id}.dermalens`;
  writeFileSync(path, JSON.stringify({ ...template, ...first, ...details }));
  return path;
}

/** Writes a case file of one lesion, with a visit each month. @param {number} visitCount */
function writeSeries(visitCount) {
  const [visit] = template.visits;
  const visits = Array.from({ length: visitCount }, (_, index) => ({
    ...visit,
    id: `visit-${index}`,
    date: `2025-${String(index + 1).padStart(2, "0")}-01`,
    photos: [{ ...visit.photos[0], id: `photo-${index}` }],
  }));
  const path = `${DIRECTORY}/series.dermalens`;
  writeFileSync(path, JSON.stringify({ ...template, visits, histology: HISTOLOGY }));
  return path;
}

/** Prints the time of `action`, and the longest that it blocked the page. @param {Page} page */
const createTimer =
  (page) => async (/** @type {string} */ name, /** @type {() => Promise<unknown>} */ action) => {
    await page.waitForTimeout(1000);
    await page.evaluate("longestTask = 0");
    const start = performance.now();
    await action();
    const time = performance.now() - start;
    await page.waitForTimeout(200);
    console.log(
      `  ${name}: ${time.toFixed(0)} ms, longest task ${await page.evaluate("longestTask")} ms`,
    );
  };

/** @param {string} title @param {string[]} files @param {number} rowCount */
const timeWork = (title, files, rowCount) =>
  inNewBrowser(async (page) => {
    const time = createTimer(page);
    const getButton = (/** @type {string | RegExp} */ name) =>
      page.getByRole("button", { name }).first();
    const download = (/** @type {string} */ name) =>
      Promise.all([page.waitForEvent("download"), getButton(name).click()]);
    await page.addInitScript(`longestTask = 0; new PerformanceObserver((list) => {
      for (const { duration } of list.getEntries()) longestTask = Math.max(longestTask, duration);
    }).observe({ type: "longtask" })`);
    await page.goto(`${origin}/dist/`);
    await choose(page, ".cache/bench/small.jpg");
    await shown(page);
    await getButton("Keep them").click();
    console.log(title);
    page.setDefaultTimeout(120_000);
    await time("open and list", async () => {
      await choose(page, files);
      await page.locator(".views button", { hasText: "Cases" }).click();
      await page.getByText(`${rowCount + 1} of ${rowCount + 1} done`).waitFor();
    });
    await time("decide", async () => {
      await page.locator(".worklist .open").nth(1).press("2");
      await page.locator(".worklist .open", { hasText: "Routine referral" }).waitFor();
    });
    await page.locator(".views button", { hasText: "Analysis" }).click();
    await time("show the list and the audit", async () => {
      await page.locator(".views button", { hasText: "Cases" }).click();
      await page.locator(".audit").waitFor();
    });
    let backup = "";
    await time("back up", async () => {
      await page.getByText("Back up or restore").click();
      await page.getByLabel("The backup’s passphrase").fill(PASSPHRASE);
      backup = await (await download("Save a backup"))[0].path();
    });
    await time("restore", async () => {
      await page.locator("[aria-label=Backup] input").setInputFiles(backup);
      await page.getByText("Patients restored").waitFor();
    });
    await time("open a row", async () => {
      await page.locator(".worklist .open", { hasText: "Routine referral" }).press("Enter");
      await shown(page);
    });
    await time("edit and save", async () => {
      await page.getByLabel("Reference").fill("Edited");
      await shown(page, "[data-save-state=saved]");
    });
    await time("show the patient", async () => {
      await page.locator(".views button", { hasText: "Patient" }).click();
      await page.getByText("Details and risk history").waitFor();
    });
    await time("write a letter", async () => {
      await page.locator(".views button", { hasText: "Report" }).click();
      await getButton("Referral letter").click();
      await page.frameLocator(".report").getByText("Skin lesion referral").waitFor();
    });
    await time("save a locked referral", async () => {
      await page.getByText("Refer, or keep locked").click();
      await page.getByLabel("Or a passphrase").fill(PASSPHRASE);
      await download("Save a locked referral");
    });
  });

mkdirSync(DIRECTORY, { recursive: true });
for (const count of [5, 50]) {
  await timeWork(`A patient with ${count} lesions`, [writeCase("patient", count)], count);
}
for (const count of [3, 12]) {
  await timeWork(`A series of ${count} visits`, [writeSeries(count)], 1);
}
for (const count of [60, 600]) {
  const files = Array.from({ length: count }, (_, index) => writeCase(`patient-${index}`, 1));
  await timeWork(`A worklist of ${count} cases`, files, count);
}
server.close();
