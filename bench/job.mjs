// Runs in any browser: times the engine's calls, and tells each figure as a line of text.

/** @typedef {import("../web/src/engine/engine").Engine} Engine */
/** @typedef {{textbook: number, methods: string[], photos: number}} Native */

const ROUNDS = 3;

/** @param {number[]} times */
export const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1] ?? Number.NaN;

/** @param {string} name */
async function file(name) {
  const response = await fetch(`/.cache/bench/${name}`);
  return response.ok ? response.blob() : new Blob();
}

/** @param {(round: number) => Promise<unknown>} work */
async function timed(work, rounds = ROUNDS) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    await work(round);
    times.push(performance.now() - start);
  }
  return median(times);
}

/** @param {Engine} engine @param {Blob} photo @param {string} key */
async function timeAnalysis(engine, photo, key) {
  /** @param {import("../web/src/generated/core").OptionsDocument} options */
  const analyse = (options, cache_key = "") =>
    engine.call("analyse_photo", { photo, options, cache_key });
  const embedded = await timed(() => analyse({}));
  const onPage = await timed((round) => analyse({}, key + round));
  const { result } = await analyse({}, key);
  if (result.status !== "ok") throw new Error(result.refusal.message);
  const points = result.lesion.outline.slice(0, 1);
  const finding = await timed((round) => analyse({ findings: { regression: round % 2 } }, key));
  const outline = await timed((round) =>
    analyse({ strokes: [{ points, radius: 15 + round, add: true }] }, key),
  );
  return { embedded, onPage, finding, outline };
}

/** @param {Engine} engine @param {Native} native */
export async function* analyses(engine, { textbook, photos }) {
  /** @type {Awaited<ReturnType<typeof timeAnalysis>>[]} */
  const all = [];
  for (let number = 0; number < photos; number++) {
    all.push(await timeAnalysis(engine, await file(`small-${number}.jpg`), `${number} `));
  }
  const of = (/** @type {keyof (typeof all)[0]} */ part) => median(all.map((each) => each[part]));
  /** @param {string} name @param {number} time @param {number} other @param {string} what */
  const line = (name, time, other, what) =>
    `${name}: ${time.toFixed(0)} ms, ${(time / other).toFixed(2)} of ${what}`;
  yield line("Whole analysis, embedded", of("embedded"), textbook, "the native textbook pipeline");
  yield line("With the page's layers", of("onPage"), textbook, "the native textbook pipeline");
  yield line("Rescoring a finding", of("finding"), of("onPage"), "a whole analysis");
  yield line("Rescoring an outline", of("outline"), of("onPage"), "a whole analysis");
  const [small, large] = [await file("small.jpg"), await file("large.jpg")];
  const same = await timed(() => engine.call("analyse_photo", { photo: small, options: {} }), 9);
  const time = await timed(() => engine.call("analyse_photo", { photo: large, options: {} }), 9);
  yield line(`12 megapixels, ${(large.size / 1e6).toFixed(1)} MB`, time, same, "600 x 450");
}

/** @param {Engine} engine @param {string} size @param {string[]} methods */
async function featuresAt(engine, size, methods) {
  const [photo, later] = [await file(`${size}.jpg`), await file(`${size}-later.jpg`)];
  const kept = await file(`${size}.dermalens`);
  const [visit] = JSON.parse(await kept.text()).visits;
  const ofVisit = { file: kept, visit_id: visit.id };
  const pair = { before: photo, after: later };
  /** @type {Record<string, () => Promise<unknown>>} */
  const works = {};
  for (const method of methods) {
    const reference = await file(`${size}-${method}.jpg`);
    const values = { method, photo, options: {}, reference: reference.size ? reference : null };
    works[method] = () => engine.call("apply_method", values);
  }
  return Object.assign(works, {
    "the photo to show": () => engine.call("copy_photo", { photo }),
    "follow-up": () =>
      engine.call("compare_lesions", { ...pair, before_options: {}, after_options: {} }),
    overview: () => engine.call("compare_overviews", pair),
    "opening a case": () => engine.call("open_case", { file: kept }),
    report: () => engine.call("create_report", ofVisit),
    FHIR: () => engine.call("export_fhir", { file: kept, visit_ids: [visit.id], with_media: true }),
    DICOM: () => engine.call("export_dicom", { ...ofVisit, photo_id: visit.photos[0].id }),
  });
}

/** @param {Engine} engine @param {Native} native */
export async function* features(engine, { methods }) {
  const large = await featuresAt(engine, "large", methods);
  yield "At first use, with what it loads; then at 600 x 450, and at 12 megapixels:";
  for (const [name, work] of Object.entries(await featuresAt(engine, "small", methods))) {
    const times = [await timed(work, 1), await timed(work, 1), await timed(large[name] ?? work, 1)];
    yield `  ${name}: ${times.map(Math.round).join(", ")} ms`;
  }
}

/** @param {Engine} engine */
export async function* workbench(engine) {
  /** @type {{table: string, labels: string}[]} */
  const studies = await (await fetch("/study.json")).json();
  const catalogue = await (await fetch("/web/src/generated/catalogue.json")).json();
  const { names } = catalogue;
  /** @param {object} chosen @param {{table: string, labels: string}} study */
  const run = (chosen, { table, labels }) => {
    const settings = {
      ...catalogue.settings,
      selectors: ["pca"],
      classifiers: ["logistic"],
      ...chosen,
    };
    const values = { table: new Blob([table]), labels: new Blob([labels]), settings };
    return timed(() => engine.call("cross_validate", values), 1);
  };
  yield "A whole cross-validation with its report, on 100 features of 100 and of 1,000 lesions:";
  /** @type {[string, object][]} */
  const choices = [
    ["first use, with what it loads", {}],
    ...names.balancers.map((/** @type {string} */ it) => [it, { balancer: it }]),
    ...names.selectors.map((/** @type {string} */ it) => [it, { selectors: [it] }]),
    ...names.classifiers.map((/** @type {string} */ it) => [it, { classifiers: [it] }]),
    ...names.validations.map((/** @type {string} */ it) => [it, { validation: it }]),
  ];
  for (const [name, chosen] of choices) {
    const times = [];
    for (const study of studies) times.push(await run(chosen, study));
    yield `  ${name}: ${times.map(Math.round).join(", ")} ms`;
  }
}
