// Times the list of 2,000 kept lesions, with Python switched off and reads of photos counted.
import { choose, inNewBrowser, origin, server, shown } from "./site.mjs";

const RECORD_COUNT = 2000;

/** Runs in the page: stores copies of the one kept record. @param {[number, boolean]} settings */
async function multiplyRecord([count, isListed]) {
  /** @template Value @param {IDBRequest<Value>} request @returns {Promise<Value>} */
  const waitFor = (request) =>
    new Promise((resolve, reject) => {
      Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject });
    });
  const database = await waitFor(indexedDB.open("dermalens"));
  const transaction = database.transaction(["records", "summaries", "images"], "readwrite");
  const records = transaction.objectStore("records");
  const summaries = transaction.objectStore("summaries");
  const images = transaction.objectStore("images");
  const [[record], [summary], [image]] = await Promise.all([
    waitFor(records.getAll(null, 1)),
    waitFor(summaries.getAll(null, 1)),
    waitFor(images.getAll(null, 1)),
  ]);
  for (const store of [records, summaries, images]) store.clear();
  for (let index = 0; index < count; index++) {
    const id = `${index}`;
    records.put({ ...record, id, patient: { ...record.patient, id } });
    summaries.put({ ...summary, id, isListed, rows: [{ ...summary.rows[0], title: `P-${id}` }] });
    images.put(image, [id, `${Object.keys(record.imageIndex)[0]}`]);
  }
  await new Promise((resolve) => transaction.addEventListener("complete", resolve));
}

/** Runs before the page: opens Cases as soon as it can, and notes each store that is read. */
function instrumentPage() {
  const storeNames = new Set();
  Object.assign(window, { WebAssembly: undefined, storeNames });
  const { objectStore } = IDBTransaction.prototype;
  IDBTransaction.prototype.objectStore = function (name) {
    storeNames.add(name);
    return objectStore.call(this, name);
  };
  new MutationObserver((_, observer) => {
    const buttons = [...document.querySelectorAll(".views button")];
    const cases = buttons.find(({ textContent }) => textContent?.startsWith("Cases"));
    if (!(cases instanceof HTMLElement)) return;
    observer.disconnect();
    cases.click();
  }).observe(document, { childList: true, subtree: true });
}

for (const [title, isListed] of /** @type {const} */ ([
  ["worklist", true],
  ["archive", false],
])) {
  await inNewBrowser(async (page) => {
    await page.goto(`${origin}/dist/`);
    await choose(page, ".cache/bench/small.jpg");
    await shown(page);
    await page.getByRole("button", { name: "Keep them" }).click();
    await shown(page, "[data-save-state=saved]");
    await page.goto(`${origin}/empty.html`);
    await page.evaluate(
      multiplyRecord,
      /** @type {[number, boolean]} */ ([RECORD_COUNT, isListed]),
    );
    await page.addInitScript(instrumentPage);
    await page.goto(`${origin}/dist/`);
    const time = await shown(page, `.research li:nth-child(${RECORD_COUNT})`);
    const names = await page.evaluate(() => [...Reflect.get(window, "storeNames")].join(", "));
    console.log(
      `${RECORD_COUNT} lesions in the ${title}: ${time.toFixed(0)} ms from navigation, reading only: ${names}`,
    );
  });
}
server.close();
