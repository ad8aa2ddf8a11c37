import { expect } from "@playwright/test";
import { button, choose, outcome, test, violations } from "./site";

test("an impression raises the advice, heads the report, and can be changed", async ({
  page,
  site,
}) => {
  await page.goto(site.url);
  await choose(page, "even.png");
  await expect(outcome(page, "ok")).toBeVisible();
  const advice = page.locator("[data-advice]");
  const impression = page.getByLabel("Your clinical impression");
  await expect(advice).toContainText("looks most like");
  const before = await advice.textContent();

  await impression.selectOption("suspected_melanoma");
  await expect(advice).toContainText(/within two weeks.*High concern.*suspected melanoma/);
  await impression.selectOption("naevus");
  await page.getByLabel("I am confident").check();
  await expect(advice).toContainText(/clinician has diagnosed.*own opinion/);
  expect(await violations(page)).toEqual([]);
  await impression.selectOption("");
  await expect(advice).toHaveText(before as string);

  await button(page, "Report").click();
  await impression.selectOption("suspected_scc");
  await expect(page.frameLocator(".report").locator("h2")).toContainText([
    "Suspected squamous cell carcinoma",
    "High concern",
  ]);
});

test("a refused photo still gets the advice of its history", async ({ page, site }) => {
  await page.goto(site.url);
  await choose(page, "blank.png");
  await expect(outcome(page, "refused")).toBeVisible();
  await expect(page.locator("[data-advice]")).toHaveCount(0);
  await page.locator("summary", { hasText: "History" }).click();
  for (const name of ["Raised", "Firm", "Not healing"]) {
    await page
      .getByRole("group", { name, exact: true })
      .last()
      .getByRole("button", { name: "Yes" })
      .click();
  }
  await expect(page.locator("[data-advice]")).toContainText(/Refer urgently.*squamous cell/);
});
