/** A tab of the page without its components, on a stand-in for the core that can die. */
import { setImmediate } from "node:timers/promises";
import { createCommands } from "../../web/src/state/commands";
import { Workspace } from "../../web/src/state/workspace";

/** Here a result, and the advice, spell out the entries that they were computed from. */
export const describeInputs = (lesion, visit, photo) =>
  JSON.stringify([
    photo.id,
    lesion.site,
    Object.entries(visit.history).sort(),
    photo.options.pattern,
  ]);

function reviewLesion({ case: lesion, image_ids }) {
  const reviewPhoto = (visit, photo) => {
    const input_hash = describeInputs(lesion, visit, photo);
    const is_due = photo.result_input_hash !== input_hash;
    const task = image_ids.includes(photo.id)
      ? { options: { input_hash }, input_hash, is_due }
      : null;
    return [photo.id, { task, is_current: !is_due }];
  };
  const reviewVisit = (visit) => [
    visit.id,
    { advice: visit.photos.map((photo) => photo.result?.inputs), caveats: [], comparisons: [] },
  ];
  return {
    photos: Object.fromEntries(
      lesion.visits.flatMap((v) => v.photos.map((p) => reviewPhoto(v, p))),
    ),
    visits: Object.fromEntries(lesion.visits.map(reviewVisit)),
    visit_order: lesion.visits.map(({ id }) => id),
    triage: { rank: 1, band: "high", headline: `${lesion.site}`, risk_text: "" },
  };
}

const ENTRY_POINTS = {
  review_lesion: reviewLesion,
  analyse_photo: ({ options }) => ({
    result: { status: "ok", inputs: options.input_hash },
    layers: {},
  }),
  copy_photo: ({ photo }) => ({ jpeg: photo, original: null }),
  open_case: async ({ file }) => JSON.parse(await file.text()),
  create_thumbnail: () => "",
  clear_cache: () => null,
};

export class FakeEngine {
  isDead = false;
  calls: string[] = [];

  async call(name, values) {
    this.calls.push(name);
    await setImmediate();
    if (this.isDead) throw new Error("The worker died.");
    return ENTRY_POINTS[name](values);
  }

  callNow = this.call;
  another = () => this;
  close() {}
}

export function createStorage(): Storage {
  const items = new Map();
  return {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key),
  } as Storage;
}

export async function openTab(storage: Storage, answer = true) {
  const [engine, questions] = [new FakeEngine(), [] as string[]];
  const workspace = new Workspace({
    engine,
    isStorageAllowed: Promise.resolve(true),
    getLocalStorage: () => storage,
    confirm: (question) => questions.push(question) > 0 && answer,
  });
  await workspace.ready;
  return { workspace, engine, questions, commands: createCommands(workspace) };
}
export type Tab = Awaited<ReturnType<typeof openTab>>;

export async function runTicks(count: number) {
  for (let tick = 0; tick < count; tick++) await setImmediate();
}

/** Until no tab has called the core or changed a record for many ticks. */
export async function waitUntilQuiet(...tabs: Tab[]) {
  const getState = () =>
    tabs.flatMap(({ workspace: { store, autosave }, engine }) => [
      ...[store.records.peek(), autosave.links.peek(), autosave.summaries.peek()],
      engine.calls.length,
    ]);
  for (let round = 0; round < 500; round++) {
    const before = getState();
    await runTicks(80);
    if (getState().every((each, index) => each === before[index])) return;
  }
  throw new Error("The tabs keep changing.");
}

export const createPhotoFile = (name = "mole.jpg") =>
  new File([name], name, { type: "image/jpeg" });
