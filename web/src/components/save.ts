/** Hands the user a file. */
export function save(content: BlobPart, name: string): void {
  const url = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

export const canSend = () =>
  "share" in navigator &&
  navigator.canShare?.({ files: [new File([], "a.txt", { type: "text/plain" })] });

/** To the system's share sheet. Chromium sends only a few kinds of file, and text is one. */
export const send = (content: Blob, name: string) =>
  navigator.share({ files: [new File([content], `${name}.txt`, { type: "text/plain" })] });
