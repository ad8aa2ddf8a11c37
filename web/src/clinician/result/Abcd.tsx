import type { ComponentChildren } from "preact";
import { Fold } from "../../components/Fold";
import { listed, NAMES } from "../../components/format";
import { useIsNarrow } from "../../components/useIsNarrow";
import type { Checklist, Evidence, Layers, Measurements } from "../../generated/core";
import { COLOURS, STRUCTURES } from "../../generated/vocabulary.json";
import { formatShare, type LayerName, Swatch } from "../../viewer/LayerBar";
import { ShowButton } from "../../viewer/ShowButton";
import { Answers, type Editing } from "./Answer";

type Stolz = Required<Checklist>;

const TITLE = "ABCD rule of dermoscopy";
const LETTERS = {
  asymmetry: { letter: "A", title: "Asymmetry", most: 2, layer: "axes" },
  border: { letter: "B", title: "Border", most: 8, layer: "border" },
  colours: { letter: "C", title: "Colours", most: 6, layer: "colours" },
  structures: { letter: "D", title: "Dermoscopic structures", most: 5, layer: "structures" },
} satisfies Record<string, { letter: string; title: string; most: number; layer: LayerName }>;
const KEYS = Object.keys(LETTERS) as (keyof typeof LETTERS)[];
const [LOWEST_SCORE, HIGHEST_SCORE] = [1, 8.9];

function asymmetryInWords({ axes }: Evidence): string {
  const asymmetric = axes.filter((axis) => axis.asymmetric_in.length);
  const respects = listed([...new Set(asymmetric.flatMap((axis) => axis.asymmetric_in))]);
  if (!asymmetric.length) return "The halves match about both of its best axes.";
  return `The halves differ in ${respects} about ${asymmetric.length > 1 ? "both axes" : "one axis"}.`;
}

function borderInWords({ abrupt_eighths: eighths }: Evidence): string {
  const abrupt = eighths.filter(Boolean).length;
  const unseen = eighths.filter((eighth) => eighth === null).length;
  if (unseen === eighths.length) return "The border is out of the picture, and was not scored.";
  const seen = abrupt
    ? `Pigment ends abruptly in ${abrupt} of the 8 segments.`
    : "No segment in view has pigment that ends abruptly.";
  return unseen ? `${seen} Out of the picture, and not scored: ${unseen}.` : seen;
}

interface ChipsProps {
  names: string[];
  layers: Layers;
  measurements: Measurements;
}

/** Each colour with its share of the map, and each structure with whether it is drawn. */
function Chips({ names, layers, measurements: { findings, evidence } }: ChipsProps) {
  function formatNote(name: string): string {
    const [finding, share] = [findings?.[name], evidence?.colours[name]];
    if (finding?.source === "clinician") return "set by the clinician";
    if (share !== undefined) return formatShare(share);
    return finding?.localised === false ? "not localised" : "";
  }
  return (
    <ul class="chips">
      {names.map((name) => {
        const swatch = (layers[name] ?? layers.colours)?.legend[name];
        return (
          <li key={name}>
            {swatch && <Swatch colour={swatch} />} {NAMES[name]}{" "}
            <span class="small">{formatNote(name)}</span>
          </li>
        );
      })}
    </ul>
  );
}

function Total({ tds, stolz }: { tds: number; stolz: Stolz }) {
  const [lower, upper] = stolz.limits;
  const at = (score: number) =>
    `${((score - LOWEST_SCORE) / (HIGHEST_SCORE - LOWEST_SCORE)) * 100}%`;
  const level = {
    below_threshold: `under the threshold of ${lower}`,
    suspicious: `suspicious (${lower} to ${upper})`,
    highly_suspicious: `highly suspicious (over ${upper})`,
  }[stolz.level];
  return (
    <div class="total">
      <p class="headline">
        Total score, {level} <strong>{tds.toFixed(1)}</strong>
      </p>
      <div class="scale" style={{ "--lower": at(lower), "--upper": at(upper) }}>
        <span style={{ left: at(tds) }} />
      </div>
      <p class="small">
        {KEYS.map((key) => `${stolz.weights[key]} × ${stolz.counts[key]}`).join(" + ")}. For
        melanocytic lesions only; it misses nodular melanoma. It moves the advice only once you
        confirm it.
      </p>
    </div>
  );
}

export function Abcd({ measurements, ...editing }: Editing & { measurements: Measurements }) {
  const { abcd, evidence, checklists, findings } = measurements;
  const { layers } = editing.current;
  const isMelanocytic = editing.current.photoReview?.verdict?.is_melanocytic;
  const isOpen = !useIsNarrow() && isMelanocytic;
  const stolz = checklists.stolz as Stolz | undefined;
  if (!abcd || !evidence || !stolz?.applies) {
    return (
      <Fold card title={TITLE} gist="It does not apply">
        <p class="small">
          {stolz?.why_not ??
            "This is taken to be a clinical photo, and the rule needs a dermoscopic one. If that is wrong, change it under Photo and scale."}
        </p>
      </Fold>
    );
  }
  const gist =
    isMelanocytic === false ? "Only for melanocytic lesions" : `Total score ${abcd.tds.toFixed(1)}`;
  const orByClinician = (name: string, words: string) => (
    <p>{findings?.[name]?.source === "clinician" ? "Set by the clinician." : words}</p>
  );
  const inWords: Record<keyof typeof LETTERS, ComponentChildren> = {
    asymmetry: orByClinician("asymmetry", asymmetryInWords(evidence)),
    border: orByClinician("border", borderInWords(evidence)),
    colours: (
      <div>
        <Chips names={abcd.colours} {...{ layers, measurements }} />
        {evidence.colours_from && (
          <p class="small">
            A colour counts from {formatShare(evidence.colours_from)} of the lesion.
          </p>
        )}
      </div>
    ),
    structures: <Chips names={abcd.structures} {...{ layers, measurements }} />,
  };
  return (
    <Fold card title={TITLE} isOpen={isOpen} gist={gist}>
      {KEYS.map((key) => (
        <div key={key} class="letter">
          <span class="initial" aria-hidden="true">
            {LETTERS[key].letter}
          </span>
          <h3>
            {LETTERS[key].title}{" "}
            <span class="small">
              {stolz.counts[key]} of {LETTERS[key].most}
            </span>
          </h3>
          <ShowButton layer={LETTERS[key].layer} show={editing.show} />
          {inWords[key]}
        </div>
      ))}
      <Total tds={abcd.tds} stolz={stolz} />
      <Fold title="Confirm or correct">
        <Answers
          names={["asymmetry", "border", ...Object.keys({ ...COLOURS, ...STRUCTURES })]}
          {...editing}
        />
      </Fold>
    </Fold>
  );
}
