import { MILLIMETRES, Quantity } from "../components/Fields";

const BY_KEYS = "With the keys: arrows move, Space marks";
const PATH_BY_KEYS = `${BY_KEYS}, Enter ends.`;

export const TOOLS = {
  pick: { title: "Pick lesion", hint: `Click the lesion that you mean. ${BY_KEYS}.`, clicks: 1 },
  draw: { title: "Redraw", hint: `Drag around the lesion. ${PATH_BY_KEYS}` },
  add: { title: "Brush", hint: `Paint what the outline misses. ${PATH_BY_KEYS}` },
  erase: { title: "Erase", hint: `Paint what is not lesion. ${PATH_BY_KEYS}` },
  ruler: { title: "Ruler", hint: `Click two marks of a ruler. ${BY_KEYS}.`, clicks: 2 },
  calliper: { title: "Calliper", hint: `Click two points. ${BY_KEYS}.`, clicks: 2 },
};
export type Tool = keyof typeof TOOLS;

interface Props {
  tool?: Tool;
  onTool(tool?: Tool): void;
  /** Between the last two clicks, in pixels. */
  length?: number;
  scale: number | null;
  onScale(mmPerPixel: number): void;
}

export function Tools({ tool, onTool, length, scale, onScale }: Props) {
  return (
    <div class="tools">
      <fieldset class="layer-bar" aria-label="Tools">
        {(Object.keys(TOOLS) as Tool[]).map((name) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === tool}
            onClick={() => onTool(name === tool ? undefined : name)}
          >
            {TOOLS[name].title}
          </button>
        ))}
      </fieldset>
      <div class="hint" aria-live="polite">
        {tool && !length && TOOLS[tool].hint}
        {tool === "calliper" && length && (
          <strong>
            {scale
              ? `${(length * scale).toFixed(1)} mm`
              : `${Math.round(length)} px, with no scale`}
          </strong>
        )}
        {tool === "ruler" && length && (
          <Quantity
            key={length}
            label="Millimetres between the two marks"
            units={MILLIMETRES}
            range={[0.1, Math.min(1000, 10 * Math.floor(length))]}
            onChange={(millimetres) => millimetres && onScale(millimetres / length)}
          />
        )}
      </div>
    </div>
  );
}
