// Runs split.py inside stock Pyodide: only that interpreter can compile for itself.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { loadPyodide } from "pyodide";

const [core, work, ...wheels] = process.argv.slice(2);
if (!core || !work) throw new Error("Usage: split.mjs CORE WORK WHEEL...");

const pyodide = await loadPyodide({ env: { PYTHONOPTIMIZE: "2", PYTHONDONTWRITEBYTECODE: "1" } });
pyodide.mountNodeFS("/core", core);
pyodide.mountNodeFS("/build", work);
for (const wheel of wheels) pyodide.FS.writeFile(`/tmp/${basename(wheel)}`, readFileSync(wheel));
await pyodide.runPythonAsync(readFileSync(new URL("split.py", import.meta.url), "utf8"));
await pyodide.runPythonAsync("await main()");
