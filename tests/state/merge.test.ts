import { expect, test } from "vitest";
import { merge } from "../../web/src/state/merge";

const createLesion = (...visits: object[]) => ({ visits });

test("changes to different answers are both kept, and a withdrawal is a change", () => {
  const base = { history: { itch: true } };
  const merged = merge<object>(base, { history: {} }, { history: { itch: true, new: true } });
  expect(merged).toEqual({ history: { new: true } });
});

test("a removed visit stays if the other side typed in it, but not for a new result", () => {
  const [first, second] = [{ id: "1" }, { id: "2", plan: "", change: null }];
  const [base, ours] = [createLesion(first, second), createLesion(first)];
  const typed = createLesion(first, { ...second, plan: "Excise" });
  expect(merge(base, ours, typed)).toEqual(typed);
  expect(merge(base, ours, createLesion(first, { ...second, change: {} }))).toEqual(ours);
});

test("two sides that each remove another visit leave one", () => {
  const [first, second] = [{ id: "1" }, { id: "2" }];
  const merged = merge(createLesion(first, second), createLesion(first), createLesion(second));
  expect(merged.visits).toHaveLength(1);
});

test("a result never gets the input hash of the other side's", () => {
  const base = { result: { a: 0, b: 0 }, result_input_hash: "old" };
  const ours = { result: { a: 1, b: 0 }, result_input_hash: "old" };
  expect(merge(base, ours, { result: { a: 0, b: 2 }, result_input_hash: "new" })).toEqual(ours);
});
