import { NAMES } from "../../components/format";
import type { Layers, VerdictReview } from "../../generated/core";
import { Swatch } from "../../viewer/LayerBar";
import { type Show, ShowButton } from "../../viewer/ShowButton";

const GROUPS: [string, string[]][] = [
  ["cancers", ["MEL", "BCC", "SCC", "AKIEC"]],
  ["others", ["NV", "BKL", "DF", "VASC"]],
];

const HEAT_LAYERS = ["heat_for", "heat_against"];

interface Props {
  verdict: VerdictReview;
  layers: Layers;
  show: Show;
}

export function Probabilities({ verdict, layers, show }: Props) {
  const { texts, is_combined: isCombined } = verdict;
  const { probabilities } = verdict.classifier;
  return (
    <section class="card">
      <header>
        <h2>Classifier</h2>
        <ShowButton layer="heat" show={show} />
      </header>
      <p class="headline">
        Any skin cancer or precursor <strong>{texts.malignant}</strong>
      </p>
      {GROUPS.map(([group, codes]) => (
        <dl key={group} class={`bars ${group}`}>
          {codes.map((code) => (
            <div key={code}>
              <dt>{NAMES[code]}</dt>
              <dd>
                <span class="bar">
                  <span style={{ width: `${(probabilities[code] ?? 0) * 100}%` }} />
                </span>
                {texts[code]}
              </dd>
            </div>
          ))}
        </dl>
      ))}
      <ul class="chips small">
        {HEAT_LAYERS.filter((name) => layers[name]).map((name) => (
          <li key={name}>
            <Swatch colour={layers[name]?.legend[name]} /> {NAMES[name]}
            <ShowButton layer={name} show={show} />
          </li>
        ))}
      </ul>
      <p class="small">
        {isCombined && "This is one verdict from the clinical and the dermoscopic photo together. "}
        These assume that {texts.prevalence} of the lesions photographed are cancers or precursors.
        Most clinics see fewer than the archives do: set your own share under Photo and scale.
      </p>
    </section>
  );
}
