import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { choose, DIST, fileIn, outcome, PHOTOS, savedResult, test, violations } from "./site";

test("a photo chosen before the runtime is ready waits, and is then shown whole", async ({
  page,
  site,
}) => {
  const problems: string[] = [];
  page.on("console", (message) => problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  site.alter = async (file, content) =>
    file.includes("packages") ? held.then(() => content) : content;

  await page.goto(site.url);
  await choose(page, "irregular.jpg");
  await expect(page.getByText(/Downloading the analysis: \d+ of \d+ MB/)).toBeVisible();
  release();
  await expect(outcome(page, "ok")).toBeVisible();

  const result = await savedResult(page);
  await expect(page.locator(".advice")).toContainText(result.advice.action);
  await expect(page.locator(".total .headline strong")).toHaveText(result.abcd.tds.toFixed(1));
  await expect(page.locator(".bar")).toHaveCount(8);
  await expect(page.getByText("not a certified medical device")).toBeVisible();
  expect(problems).toEqual([]);

  await test.step("each layer can be shown and hidden", async () => {
    const isDrawn = (name: string) => result.findings[name].localised;
    const layers = {
      "Symmetry axes": [".mark.symmetric, .mark.asymmetric", 2],
      "Border eighths": [".mark.abrupt, .mark.gradual", 8],
      Colours: [".layer.colours", 1],
      Structures: [".layer", result.abcd.structures.filter(isDrawn).length],
      "Removed hair": [".layer.hair", 1],
      "Heat map": [".layer.heat", 1],
    } as const;
    for (const [name, [selector, count]] of Object.entries(layers)) {
      for (const expected of [count, 0]) {
        await page.getByRole("button", { name, exact: true }).click();
        await expect(page.locator(selector)).toHaveCount(expected);
      }
    }
  });

  await test.step("a finding has a definition and a diagram, and its score is in a fold", async () => {
    const title = page.locator("summary strong", { hasText: /^Findings$/ });
    await title.click();
    const veil = page.locator(".answer", { hasText: "Blue-white veil" });
    await expect(veil).toContainText("Confluent blue pigment");
    await expect(veil.locator(".diagram path")).toHaveCount(3);
    await expect(veil).not.toContainText("AUC");
    await title.click();
  });

  await test.step("the outline zooms and pans with the photo", async () => {
    const box = async () =>
      (await page.locator(".mark.outline").boundingBox()) ?? { x: 0, width: 0 };
    const fitted = await box();
    await page.getByRole("button", { name: "Zoom in" }).click();
    await expect.poll(async () => (await box()).width / fitted.width).toBeCloseTo(1.5, 1);
    const zoomed = await box();
    await page.mouse.move(400, 350);
    await page.mouse.down();
    await page.mouse.move(450, 350);
    await page.mouse.up();
    await expect.poll(async () => (await box()).x - zoomed.x).toBeCloseTo(50, 0);
    await page.getByRole("application").press("0");
    await expect.poll(box).toEqual(fitted);
  });

  await test.step("details change the result, and do not outlive their photo", async () => {
    await page.getByText("Photo and scale", { exact: true }).click();
    await page.getByLabel("Scale, mm per pixel").fill("0,02");
    await page.keyboard.press("Enter");
    await expect(
      page.getByText(`${(result.lesion.diameter_px * 0.02).toFixed(1)} mm`, { exact: true }),
    ).toBeVisible();
    await page.getByLabel("Site").selectOption("Palm or sole");
    await expect(page.getByText("It does not apply at this site")).toBeVisible();
    await choose(page, "even.png");
    await expect(page.getByText("No scale, so no mm")).toBeVisible();
    await expect(page.getByLabel("Site")).toHaveValue("");
  });
});

test("the outline and ABCD show while the classifier is still on its way", async ({
  page,
  site,
}) => {
  site.alter = async (file, content) =>
    file.includes("classifier") ? new Promise(() => {}) : content;
  await page.goto(site.url);
  await choose(page, "irregular.png");
  await expect(page.getByText("Total score")).toBeVisible();
  await expect(page.getByText("Downloading the classifier")).toBeVisible();
  await expect(outcome(page, "working")).toBeVisible();
  await choose(page, "blank.png");
  await expect(outcome(page, "refused")).toBeVisible();
});

test("photos arrive by example, drop, paste and picker, and the last one wins", async ({
  page,
  site,
}) => {
  await page.goto(site.url);
  await page.getByRole("button", { name: "Try a synthetic example" }).click();
  await expect(outcome(page, "ok")).toBeVisible();
  await expect(page.locator(".caption")).toContainText("Synthetic example");

  const markup = "<img src=x>.png";
  await (await fileIn(page, join(PHOTOS, "blank.png"), markup)).evaluate((file) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(file);
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await expect(outcome(page, "refused")).toContainText("This image is blank");
  await expect(page.locator(".caption")).toHaveText(markup);
  await expect(page.locator(".bar")).toHaveCount(0);

  await (await fileIn(page, join(PHOTOS, "phone.jpg"))).evaluate((file) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(file);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await expect(page.locator(".caption")).toContainText("3000 × 4000");

  await choose(page, "irregular.png");
  await choose(page, "even.tiff");
  await expect(outcome(page, "ok")).toBeVisible();
  expect((await savedResult(page)).image.width).toBe(640);
  const shownWidth = () =>
    page.locator("svg.photo image").evaluate(async (image: SVGImageElement) => {
      const shown = Object.assign(new Image(), { src: image.href.baseVal });
      return shown.decode().then(() => shown.width, String);
    });
  await expect.poll(shownWidth, "a TIFF is shown too").toBe(640);
});

for (const [what, fault, message] of [
  ["damaged", "pyodide.asm", /pyodide\.asm.*damaged/],
  ["missing", "classifier", /Could not download classifier.*404/],
  ["missing", "python-", /did not load/],
] as const) {
  test(`a ${what} ${fault} file is named, and trying again recovers`, async ({ page, site }) => {
    const intact = site.alter;
    site.alter = async (file, content) => {
      if (!file.includes(fault)) return content;
      return what === "damaged" ? content?.fill(0, 9000, 9100) : undefined;
    };
    await page.goto(site.url);
    await choose(page, "even.png");
    await expect(outcome(page, "error")).toContainText(message);
    site.alter = intact;
    await page.getByRole("button", { name: "Try again" }).click();
    await expect(outcome(page, "ok")).toBeVisible();
  });
}

test("it fits a phone and a desktop, light and dark, with no accessibility fault", async ({
  page,
  site,
}) => {
  async function inspect() {
    for (const [width, colorScheme] of [
      [360, "dark"],
      [1400, "light"],
    ] as const) {
      await page.setViewportSize({ width, height: 800 });
      await page.emulateMedia({ colorScheme });
      expect(await violations(page)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    }
  }
  await page.goto(site.url);
  await expect(page.getByText("Ready to analyse")).toBeVisible();
  await inspect();
  await choose(page, "irregular.png");
  await expect(outcome(page, "ok")).toBeVisible();
  await inspect();
  await page.goto(`${site.url}model-card.html`);
  await expect(page.getByText("non-commercial").first()).toBeVisible();
});

test("a worker that dies is replaced, and the open case survives", async ({ page, site }) => {
  await page.goto(site.url);
  await choose(page, "turned.heic");
  await page.getByLabel("Reference").fill("AB-1");
  const before = await savedResult(page);
  for (const worker of page.workers()) await worker.evaluate(() => setTimeout(close)).catch(String);
  await page.getByLabel("Site").selectOption("Trunk");
  const after = await savedResult(page);
  expect([after.provenance.options.site, after.lesion]).toEqual(["trunk", before.lesion]);
  await expect(page.getByLabel("Reference")).toHaveValue("AB-1");
});

test("without WebAssembly, or opened as a file, it says so", async ({ page, site }) => {
  await page.goto(pathToFileURL(join(DIST, "index.html")).href);
  await expect(page.getByText("rather than as a file")).toBeVisible();
  await page.addInitScript("delete globalThis.WebAssembly");
  await page.goto(site.url);
  await expect(page.getByRole("alert")).toContainText("WebAssembly turned off");
});
