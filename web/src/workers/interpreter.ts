/** Starts Pyodide from the build's trimmed archives. */
import { unzipSync } from "fflate";
import { type Lockfile, loadPyodide, type PyodideAPI } from "pyodide";
// @ts-expect-error: Emscripten's output comes without types
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import type { Urls } from "../engine/messages";
import { pyodide as info, remainders, study } from "../generated/manifest.json";
import { moveToBlob, releaseBuffer } from "./download";
import { runWithResponses } from "./modules";

/**
 * Pyodide fetches these two files itself, with no progress, and hangs if one is damaged or
 * wrongly typed. So its requests, which it makes as it starts, are answered here.
 */
function startInterpreter(wasm: Response, stdlib: ArrayBuffer): Promise<PyodideAPI> {
  const responses = {
    "pyodide.asm.wasm": wasm,
    "python_stdlib.zip": new Response(moveToBlob(stdlib)),
  };
  return runWithResponses(responses, () =>
    loadPyodide({
      indexURL: new URL(".", import.meta.url).href,
      createPyodideModule,
      lockFileContents: { info, packages: {} } as Lockfile,
      env: { PYTHONOPTIMIZE: "2", PYTHONDONTWRITEBYTECODE: "1" }, // as the build compiled it
    }),
  );
}

/** An import cannot wait for a promise, so this request blocks. Only the worker feels it. */
function downloadRemainder(urls: Urls, name: keyof typeof remainders): Uint8Array {
  const { file } = remainders[name];
  const request = new XMLHttpRequest();
  request.open("GET", `${urls[file]}`, false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`Could not download ${file}: ${request.status}.`);
  return new Uint8Array(request.response);
}

/** Python's own `zipfile` takes a third of a second over this, while it is still cold. */
function unpack({ FS, runPython }: PyodideAPI, archive: ArrayBuffer): void {
  const folder = runPython("import site; site.getsitepackages()[0]");
  for (const [name, content] of Object.entries(unzipSync(new Uint8Array(archive)))) {
    const path = `${folder}/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, content, { canOwn: true } as object);
  }
  releaseBuffer(archive);
}

/** The interpreter starts while the packages may still be arriving. */
export async function startPython(
  urls: Urls,
  wasm: Promise<Response>,
  stdlib: Promise<ArrayBuffer>,
  packages: Promise<ArrayBuffer>,
): Promise<PyodideAPI> {
  const pyodide = await startInterpreter(await wasm, await stdlib);
  unpack(pyodide, await packages);
  pyodide
    .pyimport("dermalens.hosts.browser.lazy_imports")
    .install(downloadRemainder.bind(null, urls));
  return pyodide;
}

/** scikit-learn, Matplotlib and what they need, from this site. SciPy's remainder follows by itself. */
export async function installStudy(pyodide: PyodideAPI, urls: Urls): Promise<void> {
  const [micropip, ...wheels] = study.map((file) => `${urls[file]}`);
  await pyodide.loadPackage(micropip ?? [], { messageCallback() {} });
  await pyodide.pyimport("micropip").install.callKwargs(pyodide.toPy(wheels), { deps: false });
}
