import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";
import { button, choose, outcome, PHOTOS, pick, saved, test, violations } from "./site";

const PASSPHRASE = "correct horse battery";

const listOverflowingControls = (page: Page) =>
  page.evaluate(() =>
    [...document.querySelectorAll("button, input, select, textarea, summary, a")]
      .filter((control) => {
        const { left, right } = control.getBoundingClientRect();
        return left < 0 || right > document.documentElement.clientWidth;
      })
      .map(({ outerHTML }) => outerHTML),
  );

test("a visit on a phone, from photo to referral letter, takes at most eight taps", async ({
  page,
  site,
  context,
}) => {
  await page.setViewportSize({ width: 390, height: 664 });
  await page.addInitScript(() => {
    addEventListener("pointerdown", () =>
      Object.assign(window, { tapCount: (window.tapCount ?? 0) + 1 }),
    );
  });
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto(site.url);
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Choose a photo").click();
  await (await chooser).setFiles(join(PHOTOS, "irregular.png"));
  await outcome(page, "ok").waitFor();
  for (const selector of [".stage", "[data-advice]"]) {
    await expect(page.locator(selector)).toBeInViewport({ ratio: 1 });
  }
  await expect(page.locator("[data-advice]")).toContainText(/within \w+ weeks.*looks most like/);

  const questions = page.getByRole("region", { name: "Three questions" }).getByRole("group");
  await expect(questions).toHaveCount(3);
  for (const question of await questions.all()) await question.getByText("Yes").click();
  await page.getByLabel("Reference").fill("AB-1");
  await page.getByText("Position on the body").click();
  await page.locator('[data-region="left thigh"]').click();
  await outcome(page, "ok").waitFor();
  expect([await listOverflowingControls(page), await violations(page)]).toEqual([[], []]);
  await button(page, "Write an urgent referral").click();
  await button(page, "Copy the letter").click();
  await expect(page.getByText("The letter is copied.")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /AB-1 \| Left thigh.*urgently.*growing/s,
  );
  expect(await page.evaluate(() => window.tapCount)).toBeLessThanOrEqual(8);

  const paper = await context.newPage();
  for (const [name, title] of [
    ["Referral letter", "lesion referral"],
    ["Reply to the referrer", "Reply to"],
    ["Patient’s leaflet", "About the mark"],
  ]) {
    await button(page, name).click();
    await expect(page.frameLocator(".report").locator("h1")).toContainText(title);
    await paper.setContent(await page.locator(".report").getAttribute("srcdoc"));
    expect((await paper.pdf({ format: "A4" })).toString("latin1"), name).toContain("/Count 1\n");
  }
  for (const view of ["Patient", "Cases"]) {
    await button(page, view).click();
    expect([await listOverflowingControls(page), await violations(page)], view).toEqual([[], []]);
  }
  await page.goBack();
  await expect(page.getByText("Details and risk history")).toBeVisible();
});

test("a patient's lesions, recall and histology survive a backup and a restore", async ({
  page,
  site,
}) => {
  page.on("dialog", (dialog) => dialog.accept());
  const getCard = (title: string): Locator =>
    page.locator(".card", { has: page.getByRole("heading", { name: title, exact: true }) });
  await page.goto(site.url);
  await choose(page, "irregular.png");
  await button(page, "Keep them").click();
  await page.getByLabel("Reference").fill("AB-1234");
  await page.getByLabel("Your decision").selectOption("biopsy");
  await pick(page, "Next lesion", join(PHOTOS, "even.png"));
  await button(page, "Patient").click();
  await page.getByLabel("Name of the lesion").fill("Small one");
  await page.getByLabel("Recall date").fill("2020-02-03");
  await page.getByLabel("Immunosuppression").selectOption("true");
  await pick(page, "Add an overview", join(PHOTOS, "irregular.jpg"));
  await expect(page.locator("button.lesion .band")).toHaveText([/within/, /within/]);

  await button(page, "Cases (2)").click();
  await expect(page.locator(".worklist .open")).toHaveText([
    /Immunosuppression/,
    /Immunosuppression/,
  ]);
  await page.getByText("Back up or restore").click();
  await page.getByLabel("The backup’s passphrase").fill(PASSPHRASE);
  const backup = await saved(page, "Save a backup");
  expect(await readFile(backup, "latin1")).not.toContain("AB-1234");
  await button(page, "Erase everything").click();
  await expect(page.getByText("No case is kept")).toBeVisible();
  for (const expected of ["restored: 1", "restored: 0"]) {
    await pick(page, "Restore a backup", backup);
    await expect(page.getByText(expected)).toBeVisible();
  }

  await page.reload();
  await button(page, "Cases").click();
  await expect(getCard("Recalls")).toContainText("AB-1234, Small oneOverdue since 2020-02-03");
  expect(await readFile(await saved(page, "Save as a calendar"), "utf8")).toContain(
    "DATE:20200203",
  );
  await page.getByLabel("Result, for the visit").selectOption("MEL");
  await button(page, "Record it").click();
  await expect(getCard("Audit").getByRole("row", { name: "High concern" })).toContainText("1 of 1");
  await page.getByLabel("Search by reference").fill("ab 1234 small");
  await expect(page.locator(".worklist .open")).toHaveCount(1);
  await page.locator(".worklist .open").press("Enter");
  await button(page, "Patient").click();
  await expect(page.getByAltText("Overview of")).toHaveJSProperty("naturalWidth", 600);
});
