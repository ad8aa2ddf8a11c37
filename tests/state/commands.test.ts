import { IDBFactory } from "fake-indexeddb";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { serialiseCase } from "../../web/src/state/caseFile";
import { listArchive, listWorklist } from "../../web/src/state/worklist";
import { createPhotoFile, createStorage, openTab, type Tab, waitUntilQuiet } from "./tab";

let storage: Storage;
let tabs: Tab[];

async function open(answer = true) {
  tabs.push(await openTab(storage, answer));
  return tabs.at(-1) as Tab;
}

async function reload(tab: Tab) {
  await waitUntilQuiet(...tabs);
  tab.workspace.dispose();
  return open();
}

async function openWithPhoto(keepsRecords?: boolean, answer = true) {
  const tab = await open(answer);
  tab.commands.openFiles([createPhotoFile()]);
  if (keepsRecords !== undefined) tab.commands.answerKeepQuestion(keepsRecords);
  await waitUntilQuiet(tab);
  return { ...tab, getCurrent: () => tab.workspace.current.value };
}

beforeEach(() => {
  globalThis.indexedDB = new IDBFactory();
  [storage, tabs] = [createStorage(), []];
});

afterEach(() => {
  for (const { workspace } of tabs) workspace.dispose();
  vi.restoreAllMocks();
});

test("photos that are added one at a time, and their plans, survive Next patient and a reload", async () => {
  const tab = await openWithPhoto(true);
  tab.commands.addVisit(createPhotoFile("later.jpg"));
  tab.commands.editVisit({ plan: "Excise" });
  await tab.commands.leavePatient();
  tab.commands.openFiles([createPhotoFile("other.jpg")]);
  const { workspace, engine, commands } = await reload(tab);

  const rows = listWorklist(workspace).sort((a, b) => a.title.localeCompare(b.title));
  expect(rows.map(({ title, plan, triage }) => [title, plan, triage?.band])).toEqual([
    ["later.jpg", "Excise", "high"],
    ["other.jpg", "", "high"],
  ]);
  expect([engine.calls, workspace.store.records.value.size]).toEqual([[], 0]);
  await commands.select(rows[0]);
  expect(workspace.current.value.visitReview, "stored advice needs no Python").toBeDefined();
  expect(workspace.current.value.lesion.visits).toHaveLength(2);
});

test("after a no, no database exists, and the list is not cleared without a question", async () => {
  const { workspace, commands, questions } = await openWithPhoto(false, false);
  commands.setPrevalence(0.05);
  await commands.clearWorklist();
  expect([questions.length, listWorklist(workspace).length]).toEqual([1, 1]);
  expect(await indexedDB.databases()).toEqual([]);
  expect(storage.getItem("dermalens")).toBe('{"keepsRecords":false}');
});

test("clearing the list moves kept records to the archive, and asks nothing", async () => {
  const { workspace, commands, questions } = await openWithPhoto(true);
  commands.editVisit({ notes: "Typed last" });
  await commands.clearWorklist();
  expect([questions, listWorklist(workspace)]).toEqual([[], []]);
  await commands.select(listArchive(workspace)[0]);
  expect(workspace.current.value.visit.notes).toBe("Typed last");
});

test("a record is not called saved while an edit is unwritten, or after a failed write", async () => {
  const { workspace, commands, getCurrent } = await openWithPhoto(true);
  const getState = () => workspace.autosave.getState(getCurrent().record);
  const put = vi.spyOn(IDBObjectStore.prototype, "put").mockImplementation(() => {
    throw new DOMException("Full", "QuotaExceededError");
  });
  expect(getState()).toBe("saved");
  commands.editVisit({ plan: "Excise" });
  expect(getState()).toBe("saving");
  await waitUntilQuiet(...tabs);
  expect([getState(), workspace.isAtRisk(getCurrent().record)]).toEqual(["failed", true]);
  put.mockRestore();
  await workspace.autosave.synchronise(getCurrent().record.patient.id);
  expect(getState()).toBe("saved");
});

test("undo and redo cover every kind of edit in order, and typing is one step", async () => {
  const { commands, getCurrent } = await openWithPhoto();
  const describe = () => {
    const { record, lesion } = getCurrent();
    const visits = lesion.visits.map((v) => [v.history, v.photos.map((p) => p.options)]);
    return JSON.stringify([record.patient.reference, lesion.site, visits]);
  };
  const states = [];
  for (const edit of [
    () => commands.correctPhoto({ strokes: [{ points: [[1, 1]], radius: 1, add: true }] }),
    () => commands.setFindings({ regression: true }),
    () => ["A", "AB", "AB1"].map((reference) => commands.editPatient({ reference })),
    () => commands.addVisit(createPhotoFile()),
    () => commands.answerHistory("itch", true),
    () => commands.removeVisit(),
    () => commands.editLesion({ site: "nail" }),
  ]) {
    states.push(describe());
    edit();
    await waitUntilQuiet(...tabs);
  }
  const last = describe();
  for (const expected of states.toReversed()) {
    commands.undo();
    await waitUntilQuiet(...tabs);
    expect(describe()).toBe(expected);
  }
  for (const expected of [...states.slice(1), last]) {
    commands.redo();
    expect(describe()).toBe(expected);
  }
});

test("the clinic's prevalence holds for new photos after a restart", async () => {
  const tab = await openWithPhoto();
  tab.commands.setPrevalence(0.05);
  const { workspace, commands } = await reload(tab);
  commands.openFiles([createPhotoFile()]);
  expect(workspace.current.value.photo.options.prevalence).toBe(0.05);
});

test("a file that is opened twice is one record, and an older version overwrites nothing", async () => {
  const { workspace, commands, engine, getCurrent } = await openWithPhoto(true);
  const file = new File([await serialiseCase(getCurrent().record, engine)], "a.dermalens");
  commands.openFiles([file]);
  await waitUntilQuiet(...tabs);
  expect(listWorklist(workspace)).toHaveLength(1);
  commands.editVisit({ plan: "Newer" });
  commands.openFiles([file, file]);
  await waitUntilQuiet(...tabs);
  const rows = listWorklist(workspace).map(({ title, plan }) => `${title} ${plan}`);
  expect(rows.sort()).toEqual(["a.dermalens ", "mole.jpg Newer"]);
});

test("a record that is erased in one tab closes in the other, and does not come back", async () => {
  const { commands, getCurrent } = await openWithPhoto(true);
  const other = await open();
  await other.commands.select(listWorklist(other.workspace)[0]);
  await commands.eraseRecord(getCurrent().record.patient.id);
  await waitUntilQuiet(...tabs);
  expect(other.workspace.current.value).toBeUndefined();
  expect(await other.workspace.database.listSummaries()).toEqual([]);
});

test("an edit of one lesion reviews the others only if they can depend on it", async () => {
  const { commands, engine } = await openWithPhoto(true);
  for (let count = 0; count < 5; count++) commands.addLesion(createPhotoFile());
  async function countReviews(entries) {
    await waitUntilQuiet(...tabs);
    engine.calls = [];
    commands.editVisit(entries);
    await waitUntilQuiet(...tabs);
    return engine.calls.filter((name) => name === "review_lesion").length;
  }
  expect(await countReviews({ plan: "Excise" })).toBe(1);
  expect(await countReviews({ age_years: 9 })).toBe(6);
});
