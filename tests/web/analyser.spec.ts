import { join } from "node:path";
import { expect } from "@playwright/test";
import { build } from "esbuild";
import { analyserIn, fileIn, ISOLATED, PHOTOS, ROOT, test } from "./site";

test("calls queue, take options, report stages, and can be cancelled", async ({ page, site }) => {
  const analyser = await analyserIn(page, site);
  const photo = await fileIn(page, join(PHOTOS, "even.png"));
  const seen = await analyser.evaluate(async (analyser, photo) => {
    const stages: string[] = [];
    const cancel = new AbortController();
    const calls = [
      analyser.analyse(photo, { signal: cancel.signal, onStage: () => cancel.abort() }),
      analyser.analyse(photo, { mm_per_pixel: Number.NaN }),
      analyser.analyse(photo, { mmPerPixel: 0.02 }),
      analyser.analyse("photo.jpg"),
      analyser.analyse(new Blob([])),
      analyser.analyse(photo, { mm_per_pixel: 0.02, onStage: (each: string) => stages.push(each) }),
    ];
    const answers = await Promise.all(
      calls.map((call) =>
        call.then((result) => result.refusal?.code ?? result.image.mm_per_pixel, String),
      ),
    );
    analyser.close();
    return { stages, answers, closed: await analyser.analyse(photo).catch(String) };
  }, photo);

  expect(seen).toEqual({
    stages: ["reading", "outlining", "measuring", "classifying"],
    answers: [
      expect.stringContaining("AbortError"),
      expect.stringMatching(/RangeError: mm_per_pixel must .*NaN/),
      expect.stringMatching(/RangeError: options are .*got mmPerPixel/),
      expect.stringContaining("TypeError"),
      "empty_file",
      0.02,
    ],
    closed: expect.stringContaining("closed"),
  });
  await expect.poll(() => page.workers()).toEqual([]);
});

test("an isolated page computes on threads that inherit its policy, with the same result", async ({
  page,
  site,
}) => {
  await page.addInitScript(() =>
    Object.defineProperty(navigator, "hardwareConcurrency", { value: 4 }),
  );
  async function analysePhoto() {
    const analyser = await analyserIn(page, site);
    const photo = await fileIn(page, join(PHOTOS, "even.png"));
    const result = await analyser.evaluate((analyser, photo) => analyser.analyse(photo), photo);
    const protocols = page.workers().map((worker) => new URL(worker.url()).protocol);
    await analyser.evaluate((analyser) => analyser.close());
    await expect.poll(() => page.workers(), { timeout: 15_000 }).toEqual([]);
    return { result, protocols };
  }

  const unisolated = await analysePhoto();
  site.headers = ISOLATED;
  const isolated = await analysePhoto();

  expect(unisolated.protocols).toEqual(Array(2).fill("blob:"));
  expect(isolated.protocols).toEqual(Array(4).fill("blob:"));
  expect(isolated.result).toEqual(unisolated.result);
});

test("what the trimmed Python lacks is fetched when it is imported", async ({ page, site }) => {
  const python = [
    "import statistics, email.mime.text, scipy.special, numpy.polynomial, PIL.ImageStat",
    "statistics.mean([1, 3]) + float(scipy.special.gamma(5)) + float(numpy.polynomial.Polynomial([0, 1])(100))",
  ].join("\n");
  const contents = `
    import { Downloader } from "./download";
    import { startPython } from "./interpreter";
    const urls = new Proxy({}, { get: (_, file) => ${JSON.stringify(`${site.url}assets/`)} + file });
    const downloader = new Downloader(urls);
    const files = ["stdlib", "packages"].map((name) => downloader.fetchContent(name));
    startPython(urls, downloader.fetchModule("interpreter"), ...files)
      .then((api) => api.runPython(${JSON.stringify(python)}))
      .then(postMessage, (error) => postMessage(String(error)));`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: join(ROOT, "web/src/workers") },
    bundle: true,
    format: "esm",
    external: ["node:*", "ws"],
    write: false,
    logLevel: "error",
  });
  site.alter = async (file, content) => (file === "probe.js" ? outputFiles[0].text : content);
  await page.goto(`${site.url}portal.html`);
  const answer = await page.evaluate(
    () =>
      new Promise((resolve) => {
        new Worker("probe.js", { type: "module" }).onmessage = ({ data }) => resolve(data);
      }),
  );
  expect(answer).toBe(2 + 24 + 100);
  expect(site.requests.filter(({ url }) => url?.includes("rest-"))).toHaveLength(4);
});
