import { execFileSync } from "node:child_process";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { engineModule, studyTables } from "../../tools/engine.mjs";
import {
  choose,
  fileIn,
  outcome,
  PHOTOS,
  program,
  ROOT,
  type Site,
  test,
  violations,
} from "./site";

const STUDY = join(PHOTOS, "..", "study");
const REFERENCES: Record<string, string> = {
  "flat-field": "white.png",
  "colour-checker": "chart.png",
};

async function startEngine(page: Page, site: Site) {
  const module = await engineModule();
  site.alter = async (file, content) => (file === "engine.js" ? module : content);
  await page.goto(`${site.url}portal.html`);
  return page.evaluateHandle(async (url) => {
    const { Engine, urls } = await import(url);
    return new Engine(urls);
  }, `${site.url}engine.js`);
}

/** What `dermalens train` makes of the same files. */
async function trainNatively(table: string, labels: string, options: string[], out: string) {
  const command = ["train", table, "--truth", labels, ...options, "--out", out];
  execFileSync(program("dermalens"), command, { stdio: "pipe" });
  const { recipes } = JSON.parse(await readFile(join(out, "figures.json"), "utf8"));
  return { recipes, model: await readFile(join(out, "model.onnx")) };
}

test("every method gives the numbers that it gives natively", async ({ page, site }, {
  outputDir,
}) => {
  test.slow();
  const native: Record<string, Record<string, number | null>> = JSON.parse(
    await readFile(join(STUDY, "answers.json"), "utf8"),
  );
  const engine = await startEngine(page, site);
  const photo = await fileIn(page, join(STUDY, "images", "mole-1.png"));
  const values = new Map<string, number | null>();

  // The features share one location of the lesion.
  const row: Record<string, string> = await engine.evaluate(
    (engine, photo) =>
      engine.call("measure_features", { photo, name: "", feature_set: "hand-made" }),
    photo,
  );
  for (const [column, cell] of Object.entries(row)) {
    if (column.includes(" [")) values.set(column.replace(/ \[.*/, ""), cell ? Number(cell) : null);
  }
  for (const method of Object.keys(native)) {
    // A row has Stolz's letters by the pixel rules alone, and `apply` has the analysis's own.
    const isInRow = [...values.keys()].some((name) => name.startsWith(`${method}.`));
    if (isInRow && !method.startsWith("stolz-")) continue;
    const reference = REFERENCES[method] && (await fileIn(page, join(STUDY, REFERENCES[method])));
    const { result, picture } = await engine.evaluate(
      (engine, values) => engine.call("apply_method", values),
      { method, photo, options: {}, reference },
    );
    expect(picture, method).toMatch(/^data:image\/png/);
    for (const { name, value } of result.quantities) values.set(`${method}.${name}`, value);
  }

  const expected = Object.entries(native).flatMap(([method, quantities]) =>
    Object.entries(quantities).map(([name, value]) => [`${method}.${name}`, value] as const),
  );
  expect([...values.keys()].sort()).toEqual(expected.map(([name]) => name).sort());
  const differing = expected.filter(([name, value]) => {
    const gap = Math.abs((values.get(name) ?? 0) - (value ?? 0));
    return gap > 0.005 + 0.02 * Math.abs(value ?? 0);
  });
  expect(differing.map(([name, value]) => `${name}: ${values.get(name)}, ${value}`)).toEqual([]);

  // The two runtimes round the classifier's 8-bit products differently, so single values differ.
  const apply = ["apply", "embedding", join(STUDY, "images", "mole-1.png"), "--out", outputDir];
  execFileSync(program("dermalens"), apply, { stdio: "pipe" });
  const written = await readFile(join(outputDir, "mole-1.png.embedding.json"), "utf8");
  const { result } = await engine.evaluate(
    (engine, photo) => engine.call("apply_method", { method: "embedding", photo, options: {} }),
    photo,
  );
  const [inPage, inLibrary] = [result, JSON.parse(written)].map(({ quantities }): number[] =>
    quantities.map(({ value }: { value: number }) => value),
  ) as [number[], number[]];
  expect(inPage).toHaveLength(1152);
  const gaps = inPage.map((value, index) => value - (inLibrary[index] ?? Number.NaN));
  expect(Math.hypot(...gaps) / Math.hypot(...inLibrary)).toBeLessThan(0.1);
});

test("every method of the workbench runs, and gives the command line's figures", async ({
  page,
  site,
}, { outputDir }) => {
  test.slow();
  const engine = await startEngine(page, site);
  const catalogue = await readFile(join(ROOT, "web/src/generated/catalogue.json"), "utf8");
  const { balancers, selectors, classifiers, validations } = JSON.parse(catalogue).names;
  const crossValidate = (tables: { table: string; labels: string }, settings: object) =>
    engine.evaluate(
      async (engine, { table, labels, settings }) => {
        const values = { table: new Blob([table]), labels: new Blob([labels]), settings };
        return (await engine.call("cross_validate", values)).report as string;
      },
      {
        ...tables,
        settings: { selectors: ["all"], classifiers: ["lda"], keep: 3, folds: 2, ...settings },
      },
    );

  const tables = studyTables(36, 6);
  const [table, labels] = [join(outputDir, "features.csv"), join(outputDir, "labels.csv")];
  await mkdir(outputDir, { recursive: true });
  await Promise.all([writeFile(table, tables.table), writeFile(labels, tables.labels)]);
  const report = await crossValidate(tables, { classifiers });
  const options = ["--selectors=all", `--classifiers=${classifiers}`, "--keep=3", "--folds=2"];
  const { recipes } = await trainNatively(table, labels, options, join(outputDir, "native"));
  for (const classifier of classifiers) {
    const title = `${classifier} on all`;
    const auc = Number(report.match(new RegExp(`<th>${title}<td>([\\d.]+)`))?.[1]);
    expect(auc, title).toBeCloseTo(recipes[title].auc.value, classifier === "boosting" ? 1 : 2);
  }

  expect(await crossValidate(tables, { selectors })).toContain(`lda on ${selectors.at(-1)}`);
  for (const [index, balancer] of balancers.slice(1).entries()) {
    const validation = validations[index] ?? validations[0];
    const summary = `Validation: ${validation}, by group. Balancing: ${balancer}.`;
    expect(await crossValidate(studyTables(15, 3), { balancer, validation })).toContain(summary);
  }
});

test("the Methods view sets a method beside the default, which loads none of them", async ({
  page,
  site,
}) => {
  await page.goto(site.url);
  await choose(page, "irregular.jpg");
  await expect(outcome(page, "ok")).toBeVisible();
  expect(
    site.requests.filter(({ url, keeping }) => !keeping && /rest-|\.whl/.test(url ?? "")),
  ).toEqual([]);

  await page.getByRole("button", { name: "Methods" }).click();
  const panel = (method: string) => page.locator(`[data-method=${method}]`);
  await expect(panel("fusion")).toContainText(/Jaccard against network\s*0\.[89]/);
  await expect(panel("fusion").getByRole("list", { name: "Legend" })).toContainText("Outline");
  await expect(panel("network").getByRole("img")).toBeVisible();
  expect(await violations(page)).toEqual([]);

  const method = page.getByRole("combobox", { name: "Method" });
  await method.selectOption("otsu");
  await expect(page.locator("cite")).toContainText(/Fast density-based lesion detection.*2011/);
  await method.selectOption("interpretable");
  await expect(panel("interpretable").locator("tbody tr")).toHaveCount(12);
  await method.selectOption("own");
  await page.getByLabel("The ONNX file").setInputFiles(join(PHOTOS, "even.png"));
  await expect(page.getByRole("alert")).toContainText("must be an ONNX file from");
  await page.getByRole("button", { name: "Analysis" }).click();
  await expect(outcome(page, "ok")).toBeVisible();
});

test("a study saves the command line's model, outlasts a reload, and its model is remembered", async ({
  page,
  site,
}, { outputDir }) => {
  test.slow();
  const problems: string[] = [];
  page.on("console", (message) => problems.push(message.text()));
  const getButton = (name: string) => page.getByRole("button", { name, exact: true });
  async function download(name: string) {
    const downloading = page.waitForEvent("download");
    await getButton(name).click();
    return (await downloading).path();
  }
  await page.goto(site.url);
  await getButton("Study").click();
  await page.getByLabel("Choose a folder").setInputFiles(join(STUDY, "images"));
  await page.getByLabel("Choose the labels").setInputFiles(join(STUDY, "labels.csv"));
  await page.getByLabel("Balancing").selectOption("smote");
  // The first test measures the hand-made features, which take ten times as long.
  await page.getByRole("checkbox", { name: "embedding", exact: true }).check();
  for (const name of ["hand-made", "mutual-information", "logistic", "knn", "svm"]) {
    await page.getByRole("checkbox", { name, exact: true }).uncheck();
  }
  await page.getByLabel("Keep the features and labels").check();
  expect(await violations(page)).toEqual([]);
  await getButton("Cross-validate").click();

  const report = page.frameLocator(".report");
  await expect(report.getByText("12 images in 12 groups, 6 of them with melanoma")).toBeVisible({
    timeout: 240_000,
  });
  await expect(report.getByRole("img")).toHaveCount(3);
  await expect(report.locator("details", { hasText: "match no image" })).toContainText(
    "<b>lost</b>",
  );
  await expect(report.locator("details", { hasText: "have no row" })).toContainText("stray.heic");
  await expect(report.locator("td").first()).toHaveCSS("text-align", "right");
  expect(problems).toEqual([]);
  expect(site.requests.filter(({ method }) => method !== "GET")).toEqual([]);

  const [features, model] = [await download("Features"), await download("Model")];
  const labels = join(STUDY, "labels.csv");
  const options = ["--balancer=smote", "--selectors=pca", "--classifiers=random-forest"];
  const native = await trainNatively(features, labels, options, outputDir);
  expect((await readFile(model)).equals(native.model)).toBe(true);

  await page.getByLabel("Target").selectOption("cancer");
  await expect(page.locator(".report").or(getButton("Model"))).toHaveCount(0);
  await page.reload();
  await getButton("Study").click();
  await expect(getButton("Cross-validate")).toBeEnabled();
  expect(await readFile(await download("Features"))).toEqual(await readFile(features));
  await page.getByLabel("Keep the features and labels").uncheck();
  await expect
    .poll(() => page.evaluate(async () => (await indexedDB.databases()).map(({ name }) => name)))
    .not.toContain("dermalens-study");

  await choose(page, "irregular.jpg");
  await getButton("Methods").click();
  await page.getByRole("combobox", { name: "Method" }).selectOption("own");
  await page.getByLabel("Choose the ONNX file").setInputFiles(model);
  const score = page.locator("[data-method=own] .headline strong");
  await expect(score).toHaveText(/0\.[5-9]|1\.0/);
  await choose(page, "even.png");
  await expect(outcome(page, "ok")).toBeVisible();
  await getButton("Methods").click();
  await expect(page.getByRole("combobox", { name: "Method" })).toHaveValue("own");
  await expect(score).toHaveText(/0\.[0-4]/);
});
