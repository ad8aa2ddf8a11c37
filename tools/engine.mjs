import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/** The page's `Engine` and `urls` as a module, for tests and benchmarks to serve beside dist/. */
export async function engineModule() {
  const contents = `export * from "./engine/engine"; export * from "./generated/urls";`;
  const stdin = { contents, resolveDir: fileURLToPath(new URL("../web/src", import.meta.url)) };
  const { outputFiles } = await build({ stdin, bundle: true, format: "esm", write: false });
  return outputFiles.map(({ text }) => text).join("");
}

/** Features and labels, as CSV, for lesions whose features tell them apart with some noise. */
export function studyTables(/** @type {number} */ rows, /** @type {number} */ columns) {
  const numbers = (/** @type {number} */ length) => Array.from({ length }, (_, number) => number);
  const names = numbers(columns).map((column) => `form.${column}`);
  const values = (/** @type {number} */ row) =>
    numbers(columns).map(
      (column) => Math.sin((row + 1) ** 2 * (column + 1)) + Number(row % 3 === 0) / (1 + column),
    );
  return {
    table: [
      `file,status,${names}`,
      ...numbers(rows).map((row) => `${row}.jpg,ok,${values(row)}`),
    ].join("\n"),
    labels: [
      "image,diagnosis",
      ...numbers(rows).map((row) => `${row},${row % 3 ? "NV" : "MEL"}`),
    ].join("\n"),
  };
}
