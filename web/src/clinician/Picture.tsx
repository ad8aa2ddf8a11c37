import type { PhotoImage } from "../state/record";
import { usePicture } from "../viewer/usePicture";
import { useAppState } from "./appState";

/** A record's photo, without overlays. */
export function Picture({ image, description }: { image?: PhotoImage; description: string }) {
  const url = usePicture(useAppState().workspace.engine, image, true);
  if (!image || image.copy === null) return <span class="picture small">No photo</span>;
  return <img class="picture" src={url} alt={description} />;
}
