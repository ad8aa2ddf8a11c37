/** Two tabs on one record, under random edits, reloads and worker deaths. */
import { IDBFactory } from "fake-indexeddb";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { listPhotos } from "../../web/src/state/record";
import {
  createPhotoFile,
  createStorage,
  describeInputs,
  openTab,
  runTicks,
  type Tab,
  waitUntilQuiet,
} from "./tab";

const KINDS = [
  ...["type", "answer", "site", "pattern", "addVisit", "addPhoto"],
  ...["undoRedo", "reload", "kill", "revive", "clear"],
];
const steps = fc.array(
  fc.record({
    kind: fc.constantFrom(...KINDS),
    tabIndex: fc.nat(1),
    choice: fc.nat(2),
    tickCount: fc.oneof(fc.constant(0), fc.nat(40)),
  }),
  { minLength: 10, maxLength: 40 },
);

// Each tab has its own fields and questions, so that every entry must survive the other's writes.
const TEXT_FIELDS = ["plan", "notes"];
const QUESTIONS = [
  ["itch", "new", "raised"],
  ["growing", "firm", "bleeding"],
];

function expectNothingOutdated({ workspace }: Tab) {
  const { lesion, visit, photo, result, visitReview, error } = workspace.current.value ?? {};
  if (result) expect(result.inputs).toBe(describeInputs(lesion, visit, photo));
  if (visitReview && !error) {
    expect(visitReview.advice).toEqual(visit.photos.map((p) => describeInputs(lesion, visit, p)));
  }
}

class Scenario {
  tabs: Tab[] = [];
  storage = createStorage();
  recordId = "";
  /** By visit id and field. */
  entries = new Map<string, unknown>();
  imageNames = ["first"];

  async start() {
    globalThis.indexedDB = new IDBFactory();
    const first = await openTab(this.storage);
    first.commands.openFiles([createPhotoFile("first")]);
    first.commands.answerKeepQuestion(true);
    this.recordId = first.workspace.selection.value.recordId;
    await waitUntilQuiet(first);
    this.tabs = [first, await this.openRecord()];
  }

  async openRecord() {
    const tab = await openTab(this.storage);
    await tab.commands.select({ recordId: this.recordId });
    return tab;
  }

  /** The page asks before it is left while a record is at risk, so the user waits. */
  async reload(index: number) {
    const { workspace } = this.tabs[index];
    while (workspace.isAtRisk(workspace.current.value.record)) await runTicks(1);
    workspace.dispose();
    this.tabs[index] = await this.openRecord();
  }

  async run({ kind, tabIndex, choice }, index: number) {
    const { commands, workspace, engine } = this.tabs[tabIndex];
    const { visit } = workspace.current.value;
    const enter = (name: string, value: unknown) => this.entries.set(`${visit.id} ${name}`, value);
    const addImage = (add) =>
      add(createPhotoFile(this.imageNames[this.imageNames.push(`${index}`) - 1]));
    const actions = {
      type() {
        commands.editVisit({ [TEXT_FIELDS[tabIndex]]: `${index}` });
        enter(TEXT_FIELDS[tabIndex], `${index}`);
      },
      answer() {
        const answer = [true, false, undefined][index % 3];
        commands.answerHistory(QUESTIONS[tabIndex][choice], answer);
        enter(QUESTIONS[tabIndex][choice], answer);
      },
      site: () => commands.editLesion({ site: ["nail", "trunk", null][choice] }),
      pattern: () => commands.correctPhoto({ pattern: `${index}` }),
      addVisit: () => addImage(commands.addVisit),
      addPhoto: () => visit.photos.length < 4 && addImage(commands.addPhoto),
      undoRedo: () => [commands.undo(), commands.redo()],
      reload: () => this.reload(tabIndex),
      kill: () => Object.assign(engine, { isDead: true }),
      revive: () => [Object.assign(engine, { isDead: false }), commands.retryJobs()],
      clear: () =>
        commands.clearWorklist().then(() => commands.select({ recordId: this.recordId })),
    };
    await actions[kind]();
  }

  async expectNothingLost({ workspace }: Tab) {
    const { record, lesion } = workspace.current.value;
    for (const [key, expected] of this.entries) {
      const [id, name] = key.split(" ");
      const visit = lesion.visits.find((each) => each.id === id);
      expect({ ...visit, ...visit.history }[name], key).toBe(expected);
    }
    const images = listPhotos(record.patient).map(({ id }) => record.images[id]);
    const names = await Promise.all(images.map(({ file, copy }) => (file ?? copy.jpeg).text()));
    expect(names.sort()).toEqual(this.imageNames.toSorted());
  }
}

test("nothing that was entered is lost, and nothing outdated is shown", async () => {
  const property = fc.asyncProperty(steps, async (plan) => {
    const scenario = new Scenario();
    try {
      await scenario.start();
      for (const [index, step] of plan.entries()) {
        await scenario.run(step, index);
        scenario.tabs.forEach(expectNothingOutdated);
        await runTicks(step.tickCount);
        scenario.tabs.forEach(expectNothingOutdated);
      }
      for (const tabIndex of [0, 1]) await scenario.run({ kind: "revive", tabIndex, choice: 0 }, 0);
      await waitUntilQuiet(...scenario.tabs);
      await scenario.reload(0);
      await waitUntilQuiet(...scenario.tabs);
      for (const tab of scenario.tabs) {
        await scenario.expectNothingLost(tab);
        expectNothingOutdated(tab);
        expect(tab.workspace.current.value.visitReview).toBeDefined();
      }
      expect(await scenario.tabs[0].workspace.database.listSummaries()).toHaveLength(1);
    } finally {
      for (const { workspace } of scenario.tabs) workspace.dispose();
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 100, endOnFailure: true });
});
