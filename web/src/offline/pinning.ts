/** Holds in memory the files that saving and sharing load on first use, so a redeploy cannot remove them. */
import { createWorkerSource } from "../engine/spawn";
import { remainders, remaindersByPart } from "../generated/manifest.json";
import { urls } from "../generated/urls";
import workers from "../generated/workers.json";

/** For a page without a service worker. Each file's entry in `urls` becomes a `blob:` URL. */
export async function pinFiles(isClinic: boolean): Promise<void> {
  const names = [...remaindersByPart.base, ...(isClinic ? remaindersByPart.clinic : [])];
  const files = names.map((name) => remainders[name as keyof typeof remainders].file);
  for (const file of [workers.encryption, ...files]) {
    const url = `${urls[file]}`;
    if (url.startsWith("blob:")) continue;
    const response = await fetch(url, { cache: "force-cache" }).catch(() => undefined);
    const content = response?.ok && (await response.blob().catch(() => undefined));
    // A host may answer for a missing file with a page of its own.
    if (!content || content.type.includes("html")) continue;
    urls[file] = URL.createObjectURL(file.endsWith(".js") ? createWorkerSource(content) : content);
  }
}
