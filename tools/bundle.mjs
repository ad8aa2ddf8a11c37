// Generates the bridge's types, bundles the TypeScript into dist/, and renders the two documents.
import { readdir, readFile, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { build } from "esbuild";
import { compile } from "json-schema-to-typescript";
import { marked } from "marked";

const [modelCard] = process.argv.slice(2);
if (!modelCard) throw new Error("Usage: bundle.mjs MODEL_CARD");

const bridge = JSON.parse(await readFile("web/bridge.schema.json", "utf8"));
const { definitions } = bridge;
const modules = Object.entries(definitions.Calls.properties).map(([name, { $ref }]) => [
  name,
  definitions[basename($ref)].properties.module.const,
]);
const settings = { additionalProperties: false, format: false, maxItems: 4 };
await writeFile(
  "web/src/generated/core.ts",
  `${await compile(bridge, "Bridge", settings)}
  export const MODULES: Record<keyof Calls, string> = ${JSON.stringify(Object.fromEntries(modules))};`,
);

/** @satisfies {import("esbuild").BuildOptions} */
const shared = {
  bundle: true,
  format: "esm",
  target: "es2022",
  minify: true,
  metafile: true,
  logLevel: "warning",
};

/**
 * Pyodide and LittleCMS import these only under Node. Left in, they would stop a portal's bundler.
 * @type {import("esbuild").Plugin}
 */
const withoutNode = {
  name: "without-node",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^(node:|(ws|module)$)/ }, ({ path }) => ({ path, namespace: "empty" }));
    onLoad({ filter: /./, namespace: "empty" }, () => ({ contents: "module.exports = {};" }));
  },
};

const workers = await build({
  ...shared,
  entryPoints: [
    ...["python", "networks", "encryption", "decoders", "transcoder", "icc"].map(
      (name) => `web/src/workers/${name}.ts`,
    ),
    { in: "web/src/viewer/glossary/entries.ts", out: "glossary" },
  ],
  entryNames: "[name]-[hash]",
  outdir: "dist/assets",
  plugins: [withoutNode],
  logOverride: { "direct-eval": "silent" },
});
const files = Object.keys(workers.metafile.outputs).map((path) => basename(path));
const byName = Object.fromEntries(files.map((file) => [file.split("-")[0], file]));
await writeFile("web/src/generated/workers.json", JSON.stringify(byName));

// Spelt out one by one, because that is how a portal's bundler finds the files and takes them along.
const lines = (await readdir("dist/assets")).map(
  (file) => `"${file}": new URL("./assets/${file}", import.meta.url).href,`,
);
await writeFile(
  "web/src/generated/urls.ts",
  `export const urls: Record<string, string> = {${lines.join("")}};`,
);

await build({ ...shared, format: "iife", entryPoints: ["web/src/embed.ts"], outdir: "dist" });
const page = await build({
  ...shared,
  entryPoints: {
    dermalens: "web/src/dermalens.ts",
    page: "web/src/main.tsx",
    style: "web/styles/index.css",
  },
  outdir: "dist",
});

const inputs = Object.keys({ ...workers.metafile.inputs, ...page.metafile.inputs });
const workbox = ["core", "precaching", "routing", "strategies"].map((name) => `workbox-${name}`);
const copied = ["libheif-js", ...workbox].map((name) => `node_modules/${name}`);
const packages = [...inputs, ...copied].flatMap(
  (path) => path.match(/(?<=^node_modules\/)(@[^/]+\/)?[^/]+/g) ?? [],
);
await writeFile(".cache/bundled.json", JSON.stringify([...new Set(packages)].sort()));

const template = await readFile("web/document.html", "utf8");
for (const [name, title, source] of /** @type {const} */ ([
  ["model-card", "Model card", modelCard],
  ["privacy", "Privacy", "docs/privacy.md"],
])) {
  const body = await marked(await readFile(source, "utf8"));
  await writeFile(
    `dist/${name}.html`,
    template.replace("TITLE", title).replace("<!-- body -->", () => body),
  );
}
