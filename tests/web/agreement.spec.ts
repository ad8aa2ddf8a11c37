import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { analyserIn, fileIn, PHOTOS, program, test } from "./site";

const DATA = process.env.DERMALENS_DATA;

/** Runs in the page, whose canvas fills both outlines. */
function jaccard({ outlines, width, height }) {
  const [first, second] = outlines.map((outline: number[][]) => {
    const canvas = new OffscreenCanvas(800, 800).getContext(
      "2d",
    ) as OffscreenCanvasRenderingContext2D;
    canvas.scale(800 / width, 800 / height);
    canvas.fill(new Path2D(`M${outline.join("L")}Z`));
    return canvas.getImageData(0, 0, 800, 800).data;
  });
  let [both, either] = [0, 0];
  for (let alpha = 3; alpha < first.length; alpha += 4) {
    both += Math.min(first[alpha], second[alpha]);
    either += Math.max(first[alpha], second[alpha]);
  }
  return both / either;
}

for (const [title, folder] of [
  ["drawn photos in every format", PHOTOS],
  ["the real photos in DERMALENS_DATA/originals", DATA && join(DATA, "originals")],
]) {
  test(`browser and command line agree on ${title}`, async ({ page, site }, info) => {
    test.skip(!folder, "DERMALENS_DATA is not set");
    test.slow();
    const out = info.outputPath();
    execFileSync(program("dermalens"), ["analyse", folder, "--out", out], { stdio: "ignore" });
    const analyser = await analyserIn(page, site);
    const worst = { compared: 0, probability: 0, jaccard: 1, otherBands: 0 };

    for (const name of readdirSync(folder)) {
      const native = JSON.parse(readFileSync(join(out, `${name}.json`), "utf8"));
      const photo = await fileIn(page, join(folder, name));
      const web = await analyser.evaluate((analyser, photo) => analyser.analyse(photo), photo);
      expect(web.refusal, name).toEqual(native.refusal);
      if (native.refusal) continue;

      expect.soft(web.image, name).toEqual(native.image);
      const gaps = Object.entries<number>(native.classifier.probabilities).map(([code, share]) =>
        Math.abs(share - web.classifier.probabilities[code]),
      );
      const gap = Math.max(
        ...gaps,
        Math.abs(web.classifier.malignant - native.classifier.malignant),
      );
      const outlines = [web.lesion.outline, native.lesion.outline];
      const overlap = await page.evaluate(jaccard, { outlines, ...native.image });
      expect.soft(gap, name).toBeLessThanOrEqual(0.03);
      expect.soft(overlap, name).toBeGreaterThanOrEqual(0.98);
      worst.compared += 1;
      worst.probability = Math.max(worst.probability, gap);
      worst.jaccard = Math.min(worst.jaccard, overlap);
      worst.otherBands += Number(web.advice.band !== native.advice.band);
    }
    console.log(worst);
    expect(worst.otherBands).toBeLessThanOrEqual(Math.ceil(0.02 * worst.compared));
    expect(worst.compared).toBeGreaterThan(readdirSync(folder).length * 0.8);
  });
}
