import { useEffect, useState } from "preact/hooks";
import { useAsync } from "../components/useAsync";
import type { Engine } from "../engine/engine";
import { getCopy } from "../state/images";
import type { PhotoImage } from "../state/record";

/**
 * The browser's own rendering at first, then the core's, which the overlays are sure to fit.
 *
 * The core is asked only once Python `isIdle`, so that the verdict never waits for it.
 */
export function usePicture(engine: Engine, image: PhotoImage | undefined, isIdle: boolean) {
  const [wasIdle, setWasIdle] = useState(isIdle);
  if (isIdle && !wasIdle) setWasIdle(true);
  const { value: copy } = useAsync(
    () => (image && wasIdle ? getCopy(image, engine) : undefined),
    [engine, image?.file ?? image?.copy, wasIdle],
  );
  const blob = (image?.copy ?? copy)?.jpeg ?? image?.file;
  const [url, setUrl] = useState<string>();

  useEffect(() => {
    const created = blob && URL.createObjectURL(blob);
    setUrl(created);
    return () => URL.revokeObjectURL(created ?? "");
  }, [blob]);
  return url;
}
