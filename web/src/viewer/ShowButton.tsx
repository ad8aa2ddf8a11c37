import { NAMES } from "../components/format";
import { LAYERS, type LayerName } from "./LayerBar";

export type Show = (layer: LayerName) => void;

export function ShowButton({ layer, show }: { layer: LayerName; show: Show }) {
  const label = `Show ${(LAYERS[layer] ?? NAMES[layer])?.toLowerCase()} on the image`;
  return (
    <button type="button" class="link" aria-label={label} onClick={() => show(layer)}>
      Show
    </button>
  );
}
