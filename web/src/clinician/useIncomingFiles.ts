import { fromEvent } from "file-selector";
import { useEffect, useState } from "preact/hooks";

/** Takes files and folders that are dropped or pasted anywhere. Returns whether one hovers. */
export function useIncomingFiles(onFiles: (files: File[]) => void): boolean {
  const [hovering, setHovering] = useState(false);

  useEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal };
    const paste = (event: ClipboardEvent) => {
      if (!event.clipboardData?.files.length) return;
      event.preventDefault();
      onFiles([...event.clipboardData.files]);
    };
    const hover = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setHovering(true);
    };
    const drop = (event: DragEvent) => {
      setHovering(false);
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      fromEvent(event).then((files) => onFiles(files as File[]));
    };
    addEventListener("dragover", hover, options);
    addEventListener("dragleave", (event) => event.relatedTarget || setHovering(false), options);
    addEventListener("drop", drop, options);
    addEventListener("paste", paste, options);
    return () => listening.abort();
  }, [onFiles]);

  return hovering;
}
