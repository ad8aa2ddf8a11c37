import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { de } from "../../web/src/patient/languages/de";
import { en } from "../../web/src/patient/languages/en";
import { button, choose, outcome, saved, test, violations } from "./site";

const listTexts = (words: object): string[] =>
  Object.values(words).flatMap((value) => (typeof value === "string" ? value : listTexts(value)));

test("every step is in the chosen language, fits a small phone, and is accessible", async ({
  page,
  site,
}) => {
  const englishTexts = listTexts(en).filter((text) => text.length > 9);
  await page.setViewportSize({ width: 340, height: 700 });
  await page.goto(`${site.url}?mode=patient&lang=de-AT`);
  await expect(page.locator("html")).toHaveAttribute("lang", "de");
  for (const step of ["where", "photo", "about", "list", "you", "end"] as const) {
    await expect(page.getByRole("heading", { name: de[step].title })).toBeVisible();
    if (step === "photo") {
      await choose(page, "cut.jpg");
      await expect(outcome(page, "refused")).toContainText(de.core.damaged_file);
      await choose(page, "even.png");
      await expect(outcome(page, "ok")).toBeVisible();
    }
    if (step === "you") await page.getByLabel(de.you.reference).fill("4711");
    const content = await page.content();
    expect(englishTexts.filter((text) => content.includes(text))).toEqual([]);
    expect(await violations(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
    if (step !== "end") await button(page, de.next).click();
  }
  await page.getByLabel(de.end.passphrase).fill("drei lange Wörter");
  const download = page.waitForEvent("download");
  await button(page, de.end.save).click();
  expect((await download).suggestedFilename()).toContain(de.end.fileName);
  await expect(page.getByText(de.end.saved)).toBeVisible();
  await page.getByLabel(de.end.passphrase).fill("vier lange Wörter");
  await expect(page.getByText(de.end.saved)).toBeHidden();
});

test("only a diary outlives its tab, and it sets a later photo beside the first", async ({
  page,
  site,
  context,
}) => {
  await context.grantPermissions(["camera"]);
  const url = `${site.url}?mode=patient`;
  await page.goto(url);
  await page.getByLabel("Nail").check();
  await button(page, "Next").click();
  await choose(page, "even.png");
  await expect(outcome(page, "ok")).toBeVisible();
  await button(page, "Next").click();
  await button(page, "Next").click();

  const later = await context.newPage();
  await later.addInitScript(() => {
    const { now } = Date;
    const offset = 100 * 86_400_000;
    globalThis.Date = class extends Date {
      constructor(...values: []) {
        super(...((values.length ? values : [now() + offset]) as []));
      }
    } as DateConstructor;
  });
  await button(page, "Keep a diary").click();
  await expect(page.getByText("Your diary is saved")).toBeVisible();
  expect(await readFile(await saved(page, "Remind me in three months"), "utf8")).toContain(
    "SUMMARY:Take new photos",
  );
  await page.close();

  await later.goto(url);
  await button(later, "Take a new photo").click();
  await button(later, "Use the camera").first().click();
  await expect(later.locator("img.ghost")).toHaveJSProperty("naturalWidth", 640);
  await choose(later, "irregular.png");
  await expect(outcome(later, "ok")).toBeVisible();
  await button(later, "Next").click();
  await button(later, "Next").click();
  await expect(later.locator(".series img")).toHaveCount(2);

  later.once("dialog", (dialog) => dialog.accept());
  await button(later, "Erase the diary").click();
  await later.getByLabel("Face").check();
  await expect.poll(() => later.evaluate(() => sessionStorage.length)).toBe(1);
  const stranger = await context.newPage();
  await stranger.goto(url);
  await expect(stranger.getByLabel("Face")).not.toBeChecked();
});
