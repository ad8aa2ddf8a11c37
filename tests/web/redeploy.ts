/** A second release of the build, in which every asset has another name and the old ones are gone. */
import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { DIST, type Site } from "./site";

export const computeIntegrity = (content: Buffer | string) =>
  `sha384-${createHash("sha384").update(content).digest("base64")}`;

const renameAsset = (name: string) => name.replace(/\.(\w+)$/, ".next.$1");

export async function redeploy(site: Site) {
  const assetNames = await readdir(join(DIST, "assets"));
  const pattern = new RegExp(assetNames.map((name) => RegExp.escape(name)).join("|"), "g");
  const release = new Map<string, Buffer | string>();
  const hashes = new Map<string, string>();
  for (const file of Object.keys(
    JSON.parse(await readFile(join(DIST, "integrity.json"), "utf8")),
  )) {
    const built = await readFile(join(DIST, file));
    const content = /\.(js|html)$/.test(file)
      ? `${built}`.replace(pattern, renameAsset).replace("<title>Dermalens", "<title>New Dermalens")
      : built;
    release.set(file.startsWith("assets/") ? renameAsset(file) : file, content);
    hashes.set(computeIntegrity(built), computeIntegrity(content));
  }
  const worker = `${release.get("service.js")}`;
  release.set(
    "service.js",
    worker.replace(/sha384-[\w+/=]+/g, (hash) => hashes.get(hash) ?? hash),
  );
  site.alter = async (file, content) =>
    release.get(file) ?? (file.startsWith("assets/") ? undefined : content);
}
