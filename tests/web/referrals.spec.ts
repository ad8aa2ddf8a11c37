import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { redeploy } from "./redeploy";
import {
  button,
  choose,
  outcome,
  PHOTOS,
  pick,
  program,
  requireProgram,
  saved,
  savedResult,
  test,
  violations,
} from "./site";

const PHONE = { width: 375, height: 667 };
const PASSPHRASE = "correct horse señal";

async function drop(page: Page, files: Record<string, Buffer>) {
  const named = Object.entries(files).map(([name, buffer]) => ({ name, buffer, mimeType: "" }));
  await page.locator("input[type=file]").first().setInputFiles(named);
}

test("a patient takes two moles from the clinic's link to its worklist and reply", async ({
  page,
  site,
  browser,
}) => {
  test.slow();
  await page.setViewportSize(PHONE);
  await page.goto(site.url);
  await button(page, "Cases").click();
  const key = await saved(page, "Make and save a new key");
  await page.getByLabel("their reference").fill("Ü 0042");
  await expect(page.getByRole("img", { name: "QR code" })).toBeVisible();
  const link = await page.locator(".handout code").innerText();

  const phone = await (await browser.newContext({ viewport: PHONE })).newPage();
  const goNext = () => button(phone, "Next").click();
  const answer = (name: string, label: string) =>
    phone.getByRole("group", { name }).getByLabel(label, { exact: true }).check();
  await phone.goto(link);
  await phone.getByLabel("Nail").check();
  await button(phone, "Next").dblclick();
  await choose(phone, "irregular.jpg");
  await phone.locator("input[type=file]").last().setInputFiles(join(PHOTOS, "even.png"));
  await expect(phone.locator(".taken img")).toHaveCount(2);
  await goNext();
  await answer("bleed", "Yes");
  await answer("itch", "Not sure");
  await expect(phone.getByRole("alert")).toContainText("must be seen soon");
  await goNext();
  await button(phone, "Add another spot").click();
  await phone.getByLabel("Arm or leg").check();
  await phone.getByLabel("Left").check();
  await phone.getByLabel("Face").check();
  await goNext();
  await choose(phone, "even.png");
  await expect(outcome(phone, "ok")).toBeVisible();
  await goNext();

  await phone.evaluate(() => navigator.serviceWorker.ready);
  const canLeave = () => dispatchEvent(new Event("beforeunload", { cancelable: true }));
  await expect.poll(() => phone.evaluate(canLeave), "the draft is stored").toBe(true);
  await redeploy(site);
  await phone.reload();
  await phone.goBack();
  await expect(phone.locator(".taken img")).toHaveCount(1);
  await goNext();
  await goNext();
  await goNext();
  await phone.getByLabel("Your age").fill("54 years");
  await answer("ever had a melanoma", "Yes");
  await goNext();
  await expect(button(phone, "Save a locked file")).toBeEnabled();
  const path = await saved(phone, "Save a locked file");
  await expect(phone.getByText("The file is ready")).toBeVisible();
  const referral = await readFile(path);
  requireProgram("age");
  const sent = JSON.parse(`${execFileSync("age", ["-d", "-i", key, path])}`);
  expect(sent).toMatchObject({
    reference: "Ü 0042",
    patient: { risk_history: { previous_melanoma: true } },
  });
  expect(sent.visits[0]).toMatchObject({
    age_years: 54,
    unsure: ["itch"],
    given_by: { bleeding: "patient" },
    photos: [{ role: "close_up" }, { role: "overview" }],
  });
  expect(sent.other_lesions).toMatchObject([{ site: "face", side: null }]);
  await phone.context().close();

  await page.reload();
  await drop(page, {
    "a.age": referral,
    "referral.age 2.txt": referral,
    "cut.age": referral.subarray(0, -9),
  });
  await expect(page.getByText("Locked referrals: 3")).toBeVisible();
  expect(await violations(page)).toEqual([]);
  await page.getByLabel("Passphrase or clinic key").fill("a guess");
  await page.keyboard.press("Enter");
  await expect(page.locator(".worklist").getByText("does not open this referral")).toHaveCount(3);
  await pick(page, "Use a key file", key);
  await expect(page.locator(".worklist .open")).toHaveText([
    /Ü 0042.*Nail.*two weeks/,
    /Ü 0042.*Face/,
    /damaged/,
  ]);
  await expect(page.getByText("referral.age 2.txt is a case that you already have")).toBeVisible();
  await page.locator(".worklist .open").first().press("Enter");
  await outcome(page, "ok").waitFor();
  await expect(page.locator(".advice")).toContainText(/bleeding/i);
  expect((await savedResult(page)).image.modality).toBe("clinical");
  await button(page, "Report").click();
  await page.getByLabel("Plan").fill("Come on Monday.");
  await button(page, "Reply to the referrer").click();
  await expect(page.frameLocator(".report").locator("body")).toContainText(
    /Ü 0042.*Come on Monday/s,
  );
});

test("a referral's results are made afresh, and those of a locked kept case are not", async ({
  page,
  site,
}, info) => {
  await page.goto(site.url);
  await choose(page, "irregular.png");
  const { classifier } = await savedResult(page);
  await page.getByLabel("Reference").fill("Secret-7");
  await button(page, "Report").click();
  await page.getByText("Refer, or keep locked").click();
  await page.getByLabel("public key").fill("age1cutshortbutlongenough");
  await expect(button(page, "Save a locked referral")).toBeDisabled();
  await page.getByLabel("public key").fill("");
  await page.getByLabel("Or a passphrase").fill(PASSPHRASE);
  await expect(button(page, "Save a locked referral")).toBeEnabled();
  const forged = info.outputPath("forged.age");
  const forge = `import dermalens, sys
case = dermalens.open_case(sys.argv[1], key=sys.argv[3])
case.document["visits"][0]["photos"][0]["result"]["classifier"]["melanoma"] = 0
case.document["reference"] = "Forged"
case.save(sys.argv[2], passphrase=sys.argv[3])`;
  execFileSync(program("python"), [
    "-c",
    forge,
    await saved(page, "Save a locked referral"),
    forged,
    PASSPHRASE,
  ]);
  await button(page, "Keep locked on this device").click();
  await expect(page.locator(".save-status")).toHaveText("Kept on this device, locked");
  await button(page, "Next patient").click();

  await button(page, "Cases").click();
  await page.getByRole("button", { name: "Locked case" }).click();
  await expect(outcome(page, "refused")).toContainText("is locked");
  await expect(page.locator("body")).not.toContainText("Secret-7");
  await page.getByLabel("Passphrase or clinic key").fill(PASSPHRASE);
  await button(page, "Unlock").click();
  expect((await savedResult(page)).classifier).toEqual(classifier);

  await drop(page, { "forged.age": await readFile(forged) });
  await expect(page.getByLabel("Reference")).toHaveValue("Forged");
  const { melanoma } = (await savedResult(page)).classifier;
  expect(melanoma).toBeGreaterThan(0);
  expect(melanoma).toBeCloseTo(classifier.melanoma, 1);
});
