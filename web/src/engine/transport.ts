/** The page's side of `hosts/browser/bridge.py`: JSON, with each blob as an index into a list. */
import type { Refused } from "../generated/core";

const BLOB_KEY = "$blob";

export class RefusalError extends Error {
  constructor(readonly result: Refused) {
    super(result.refusal.message);
  }
}

export function encodeArguments(values: object): { text: string; blobs: Blob[] } {
  const blobs: Blob[] = [];
  const text = JSON.stringify(values, (_, value) => {
    // Not `instanceof`, which fails for a file from another frame.
    if (typeof value?.arrayBuffer === "function") return { [BLOB_KEY]: blobs.push(value) - 1 };
    // JSON would turn NaN into null, which means "unknown"; as text, the core rejects it by name.
    return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
  });
  return { text, blobs };
}

export function decodeReply<Value>(text: string, contents: Uint8Array<ArrayBuffer>[]): Value {
  const reviveBlob = (_: string, value: Record<string, number> | null) => {
    const content = contents[value?.[BLOB_KEY] ?? -1];
    return content ? new Blob([content]) : value;
  };
  const reply = JSON.parse(text, contents.length ? reviveBlob : undefined);
  if ("refused" in reply) throw new RefusalError(reply.refused);
  if ("invalid_argument" in reply) throw new RangeError(reply.invalid_argument);
  return reply.value;
}
