import { execFileSync } from "node:child_process";
import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";
import {
  button,
  choose,
  outcome,
  PHOTOS,
  pick,
  program,
  saved,
  savedResult,
  test,
  violations,
} from "./site";

const VISITS = join(PHOTOS, "..", "visits");
const REFERENCE = "<b>Ñ-0042</b>";

const fold = (page: Page, title: string) => page.locator("summary", { hasText: title }).first();
const answer = (page: Page, finding: string, name: string) =>
  page.getByRole("group", { name: finding, exact: true }).getByRole("button", { name });

/** Gets to a control with the Tab key alone, and presses keys on it. */
function keysOf(page: Page) {
  return async (control: Locator, ...keys: string[]) => {
    await control.waitFor();
    for (let presses = 0; !(await control.evaluate((it) => it.matches(":focus"))); presses++) {
      expect(presses, `${control} can be reached`).toBeLessThan(200);
      await page.keyboard.press("Tab");
    }
    for (const key of keys) await page.keyboard.press(key);
  };
}

test("two visits, from photo to filed report, by keyboard", async ({ page, site, context }, {
  outputDir,
}) => {
  test.slow();
  const problems: string[] = [];
  page.on("console", (message) => problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const press = keysOf(page);
  const report = page.frameLocator(".report");
  await page.goto(site.url);
  await pick(page, "Choose a photo", join(VISITS, "first.png"));
  const first = await savedResult(page);

  await test.step("the patient and the history", async () => {
    await press(page.getByLabel("Reference"));
    await page.keyboard.insertText(REFERENCE);
    await press(page.getByLabel("Site").first(), "t");
    await press(page.getByLabel("Side"), "l");
    await page.getByLabel("Date", { exact: true }).fill("2020-03-01");
    await press(fold(page, "History"), "Enter");
    await press(answer(page, "Bleeding or oozing", "Yes").last(), "Space");
    await expect(page.locator(".advice")).toContainText("History: bleeding");
    await page.keyboard.press("Space");
    await expect(page.locator(".advice")).not.toContainText("History: bleeding");
  });

  await test.step("the outline is redrawn and restored, and a ruler gives the scale", async () => {
    const far = (key: string) => Array(10).fill(key);
    await press(button(page, "Redraw"), "Enter");
    await expect(page.getByRole("application")).toBeFocused();
    await press(
      page.getByRole("application"),
      "Space",
      ...far("ArrowLeft"),
      "Space",
      ...far("ArrowUp"),
      "Space",
      "Enter",
    );
    expect((await savedResult(page)).lesion.area_px / (128 ** 2 / 2)).toBeCloseTo(1, 1);
    await press(button(page, "Undo"), "Enter");
    expect((await savedResult(page)).lesion).toEqual(first.lesion);

    await press(button(page, "Ruler"), "Enter");
    await press(page.getByRole("application"), "Space", ...far("ArrowRight"), "Space");
    await press(page.getByLabel("Millimetres between"), "4", "Enter", "Escape");
    expect((await savedResult(page)).image.mm_per_pixel).toBeCloseTo(4 / 128, 5);
  });

  await test.step("a confirmed finding moves its checklists and the advice", async () => {
    await press(fold(page, "Findings"), "Enter");
    await press(answer(page, "Blue-white veil", "Yes"), "Enter");
    await expect(page.locator(".advice")).toContainText("2011 is positive on the recorded history");
    await press(fold(page, "Checklists"), "Enter");
    await expect(page.getByText("It applies only on palms and soles.")).toBeVisible();
    await press(fold(page, "Menzies"), "Enter");
    await expect(fold(page, "Menzies")).toContainText(/[1-9] to \d/);
    await press(fold(page, "Confirm or correct"), "Enter");
    await press(fold(page, "Photo and scale"), "Enter");
    expect(await violations(page)).toEqual([]);
  });

  await test.step("it is kept, and the next patient starts with nothing", async () => {
    await press(button(page, "Report"), "Enter");
    await press(page.getByLabel("Plan"));
    await page.keyboard.insertText("Review");
    await press(button(page, "Keep on this device"), "Enter");
    await expect(page.locator(".save-status")).toHaveText("Kept on this device");
    await press(button(page, "Next patient"), "Enter");
    await expect(page.locator("body")).not.toContainText("0042");
  });

  await test.step("it opens as it was stored, and a second visit shows the growth", async () => {
    await page.reload();
    await press(button(page, "Cases (1)"), "Enter");
    await press(page.getByRole("button", { name: "0042" }), "Enter");
    expect((await savedResult(page)).findings.blue_white_veil.source).toBe("clinician");
    await pick(page, "Add a visit", join(VISITS, "grown.png"));
    await expect(page.locator(".advice")).toContainText(/Its area has grown by (2[5-9]|3[0-5])%/);
    const advice = await page.locator("[data-advice]").innerText();
    await press(button(page, "Follow-up"), "Enter");
    await expect(page.locator("[data-advice]")).toHaveText(advice, { useInnerText: true });
    await expect(page.locator(".comparison img")).toHaveCount(3);
    await expect(page.locator(".strip img[src], .overlaid img")).toHaveCount(4);
    await expect(page.locator(".size-plot circle")).toHaveCount(2);
    expect(await violations(page)).toEqual([]);
  });

  await test.step("what was typed last is printed, copied and saved", async () => {
    await press(button(page, "Report"), "Enter");
    await expect(report.locator("header")).toContainText(`${REFERENCE} Site: Trunk, Left`, {
      useInnerText: true,
    });
    await page.locator(".report").evaluate((frame: HTMLIFrameElement) => {
      const spy = () =>
        Object.assign(frame.contentWindow ?? {}, {
          print: () =>
            frame.setAttribute("data-printed", `${frame.contentDocument?.body.textContent}`),
        });
      frame.addEventListener("load", spy, { capture: true });
      spy();
    });
    await page.getByLabel("Diagnosis", { exact: true }).fill("Growing naevus");
    await button(page, "Print or PDF").press("Enter");
    await expect(page.locator(".report")).toHaveAttribute("data-printed", /Growing naevus/);
    await press(button(page, "Copy the summary"), "Enter");
    await expect(page.getByRole("status")).toHaveText("The summary is copied.");
    expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("Growing naevus");
    expect(await violations(page)).toEqual([]);

    const file = join(outputDir, "case.dermalens");
    await cp(await saved(page, "Save the case file"), file);
    execFileSync(program("dermalens"), ["report", file, "--out", outputDir]);
    const html = await readFile(`${file}.html`, "utf8");
    expect(html).toBe(await page.locator(".report").getAttribute("srcdoc"));
    const paper = await context.newPage();
    await paper.setContent(html);
    expect(await violations(paper)).toEqual([]);
    expect((await paper.pdf({ format: "A4" })).toString("latin1")).toContain("/Count 1\n");
  });

  await test.step("one control erases everything", async () => {
    page.once("dialog", (dialog) => dialog.accept());
    await button(page, "Cases").click();
    await button(page, "Erase everything").click();
    await expect(page.getByText("No case is kept")).toBeVisible();
  });
  expect(problems).toEqual([]);
});

test("mouse and finger brush, a calliper reads DICOM's scale, and a profile carries it over", async ({
  page,
  site,
}) => {
  await page.goto(site.url);
  await choose(page, "spaced");
  const before = await savedResult(page);
  const photo = await page.locator("svg.photo image").first().boundingBox();
  const at = (x: number, y: number) =>
    [
      (photo?.x ?? 0) + (x / 600) * (photo?.width ?? 0),
      (photo?.y ?? 0) + (y / 450) * (photo?.height ?? 0),
    ] as const;

  await button(page, "Brush").click();
  await page.mouse.move(...at(300, 225));
  await page.mouse.down();
  await page.mouse.move(...at(560, 225), { steps: 5 });
  await page.mouse.up();
  const { outline } = (await savedResult(page)).lesion;
  expect(Math.abs(Math.max(...outline.map(([x]) => x)) - 575)).toBeLessThan(5);
  await page.getByRole("application").press("Control+z");
  expect((await savedResult(page)).lesion).toEqual(before.lesion);

  const touch = await page.context().newCDPSession(page);
  await button(page, "Erase").click();
  for (const [type, x] of [
    ["touchStart", 280],
    ["touchMove", 320],
    ["touchMove", 560],
    ["touchEnd", 0],
  ] as const) {
    const [left, top] = at(x, 225);
    await touch.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: x ? [{ x: left, y: top }] : [],
    });
  }
  await expect(button(page, "Undo")).toBeEnabled();
  expect((await savedResult(page)).lesion.area_px).toBeLessThan(before.lesion.area_px - 2000);

  await button(page, "Calliper").click();
  await page.mouse.click(...at(100, 300));
  await page.mouse.click(...at(400, 300));
  await expect(page.locator(".hint")).toHaveText("6.0 mm");

  await fold(page, "Photo and scale").click();
  await page.getByLabel("Name of this device").fill("Room 2");
  await button(page, "Keep its scale").click();
  await expect(page.getByText("Room 2 is kept")).toBeVisible();
  await choose(page, "irregular.png");
  await fold(page, "Photo and scale").click();
  await button(page, "Use the scale of Room 2").click();
  expect((await savedResult(page)).image.mm_per_pixel).toBe(0.02);
  await expect(button(page, "Cases (2)"), "the corrected case is not lost").toBeVisible();
});

test("a failed save says so and loses nothing", async ({ page, site }) => {
  await page.addInitScript(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("The quota has been exceeded.", "QuotaExceededError");
    };
  });
  await page.goto(site.url);
  await choose(page, "even.png");
  await pick(page, "Add a photo", join(PHOTOS, "irregular.png"));
  await button(page, "Report").click();
  await page.getByLabel("Notes").fill("Seen today");
  await button(page, "Keep on this device").click();
  await expect(page.getByRole("alert")).toContainText("A case was not saved");
  await button(page, "Cases").click();
  await button(page, "Clear the list").click(); // its question is dismissed
  await button(page, "Report").click();
  const { visits } = JSON.parse(await readFile(await saved(page, "Save the case file"), "utf8"));
  expect([visits[0].notes, visits[0].photos.length]).toEqual(["Seen today", 2]);
});

test("many files make a worklist, with what software could not judge on top", async ({
  page,
  site,
}) => {
  const file = async (name: string, as = name) => ({
    name: as,
    mimeType: "application/octet-stream",
    buffer: await readFile(join(PHOTOS, name)),
  });
  await page.goto(site.url);
  await page
    .locator("input[type=file]")
    .first()
    .setInputFiles([
      await file("even.png", "=even.png"),
      await file("irregular.png"),
      await file("blank.png", "broken.dermalens"),
      await file("blank.png", ".DS_Store"),
    ]);
  await button(page, "Cancel").click();
  await button(page, "Analyse the rest").click();
  await expect(page.getByText("3 of 3 done")).toBeVisible();
  const rows = page.locator(".worklist .open");
  await expect(rows).toHaveText([/irregular.*two weeks/, /=even.*four weeks/, /broken.*damaged/]);
  await expect(page.getByText(".DS_Store is a system file")).toBeVisible();
  expect(await violations(page)).toEqual([]);

  await rows.first().press("ArrowDown");
  await expect(page.locator(".preview h2").first()).toHaveText("=even.png");
  await page.keyboard.press("2");
  await page.keyboard.press("1");
  await expect(page.getByText("broken.dermalens is not open")).toBeVisible();
  const table = await readFile(await saved(page, "Save as CSV"), "utf8");
  expect(table).toContain("Routine referral,'=even.png,ok");
  expect(table).toContain(",,irregular.png,ok");
  await rows.nth(1).press("Enter");
  await expect(outcome(page, "ok")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(rows.nth(1)).toBeFocused();
  await page.keyboard.press("Enter");
  await button(page, "Next patient").click();
  await expect(rows).toHaveCount(3);
});

test("a batch gets more workers while it lasts, and each photo its own result", async ({
  page,
  site,
}) => {
  await page.addInitScript(() =>
    Object.defineProperties(navigator, {
      hardwareConcurrency: { value: 16 },
      deviceMemory: { value: 4 },
    }),
  );
  const kinds = ["irregular.png", "blank.png"];
  const buffers = await Promise.all(kinds.map((name) => readFile(join(PHOTOS, name))));
  const files = Array.from({ length: 50 }, (_, number) => ({
    name: `${number}-${kinds[number % 2]}`,
    mimeType: "image/png",
    buffer: buffers[number % 2],
  }));
  let started = 0;
  page.on("worker", () => started++);
  await page.goto(site.url);
  await page.locator("input[type=file]").first().setInputFiles(files);
  await page.locator(".worklist .open", { hasText: "48-irregular" }).press("Enter");
  await expect(outcome(page, "ok")).toBeVisible();
  await page.getByRole("button", { name: "Cases" }).click();
  await expect(page.getByText("50 of 50 done")).toBeVisible();
  await expect(page.locator(".worklist .open")).toHaveText([
    /irregular\.png.*within/,
    ...Array(24).fill(/irregular\.png.*within.*The same photo is in/),
    ...Array(25).fill(/blank\.png.*is blank/),
  ]);
  expect(started, "memory allows two engines of two workers").toBe(4);
  await expect.poll(() => page.workers().length).toBe(2);
});

test("two overview photos show the new mole", async ({ page, site }) => {
  await page.goto(site.url);
  await button(page, "Follow-up").click();
  await pick(page, "Earlier overview", join(VISITS, "back.jpg"));
  await pick(page, "Later overview", join(VISITS, "back-later.jpg"));
  await expect(page.getByRole("status")).toContainText("Moles matched: 24. New: 1. Gone: 0.");
});
