/** Every kept record in one locked file. Inside, each line is one JSON value. */
import { base64 } from "@scure/base";
import { decrypt, encrypt, type Lock } from "../engine/encryption";
import { serialiseCase } from "./caseFile";
import type { Profile } from "./database";
import { createId } from "./record";
import { decodeRecord } from "./storedRecords";
import type { Summary } from "./summaries";
import type { Workspace } from "./workspace";

const FORMAT = "dermalens-backup";
const LINE_FEED = 10;
const LINES_PER_TASK = 25;

interface Header {
  format: string;
  version: number;
  profiles: Profile[];
}

/** A record that is kept locked stays under its own lock. Every other line is a case file. */
interface LockedLine {
  locked: string;
  summary: Summary;
}

export async function createBackup(workspace: Workspace, lock: Lock): Promise<Blob> {
  const { autosave, database, keyring, engine } = workspace;
  await autosave.refresh(null);
  const header: Header = { format: FORMAT, version: 1, profiles: await database.listProfiles() };
  const parts: BlobPart[] = [JSON.stringify(header), "\n"];
  for (const [id, summary] of autosave.summaries.peek()) {
    const { record, images } = await database.read(id, () => true);
    if (!record) continue;
    if ("file" in record && record.isLocked) {
      const locked = base64.encode(new Uint8Array(await new Blob([record.file]).arrayBuffer()));
      parts.push(JSON.stringify({ locked, summary } satisfies LockedLine), "\n");
    } else {
      // The open record is the later one if a write has failed.
      const content = workspace.store.get(id) ?? (await decodeRecord(record, images, keyring));
      parts.push(await serialiseCase(content, engine), "\n");
    }
  }
  return encrypt(new Blob(parts), lock);
}

async function splitLines(file: Blob): Promise<Blob[]> {
  const reader = file.stream().getReader();
  const lines: Blob[] = [];
  let [start, offset] = [0, 0];
  for (let { value } = await reader.read(); value; { value } = await reader.read()) {
    for (
      let index = value.indexOf(LINE_FEED);
      index >= 0;
      index = value.indexOf(LINE_FEED, index + 1)
    ) {
      lines.push(file.slice(start, offset + index));
      start = offset + index + 1;
      // Chunks that are already there arrive as microtasks, which would block the page.
      if (lines.length % LINES_PER_TASK === 0) await new Promise((resolve) => setTimeout(resolve));
    }
    offset += value.length;
  }
  return lines;
}

async function restoreLocked({ database }: Workspace, { locked, summary }: LockedLine) {
  const file = (base64.decode(locked) as Uint8Array<ArrayBuffer>).buffer;
  const record = { id: summary.id, revision: createId(), file, isLocked: true };
  return database.write(undefined, record, summary, {});
}

/** It replaces nothing. `restoreCase` resolves with whether it added a record. */
export async function restoreBackup(
  workspace: Workspace,
  file: Blob,
  key: string,
  restoreCase: (file: Blob) => Promise<boolean>,
): Promise<{ addedCount: number; totalCount: number }> {
  const unlocked = await decrypt(file, [key]);
  if (unlocked === "locked") throw new Error("That passphrase or key does not open this file.");
  if (typeof unlocked === "string") throw new Error("This file is damaged, or is not a backup.");
  const [first, ...lines] = await splitLines(unlocked.content);
  const header: Partial<Header> = JSON.parse((await first?.text()) ?? "{}");
  if (header.format !== FORMAT) throw new Error("This file is not a backup.");
  if (header.version !== 1) throw new Error("A later Dermalens made this backup.");
  const names = (await workspace.database.listProfiles()).map(({ name }) => name);
  for (const profile of header.profiles ?? []) {
    if (!names.includes(profile.name)) await workspace.database.writeProfile(profile);
  }
  let addedCount = 0;
  for (const line of lines) {
    const isLocked = (await line.slice(0, 9).text()) === '{"locked"';
    const restoring = isLocked
      ? restoreLocked(workspace, JSON.parse(await line.text()))
      : restoreCase(line);
    addedCount += Number(await restoring);
  }
  await workspace.autosave.announce(null);
  return { addedCount, totalCount: lines.length };
}
