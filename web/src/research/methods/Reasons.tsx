import type { FeatureModel, LabelledReason } from "../../generated/core";

interface Props {
  model: FeatureModel;
  reasons: LabelledReason[];
}

/** A model's score, and the features that moved it most. */
export function Reasons({ model: { target, score, missing }, reasons }: Props) {
  const strongest = Math.max(...reasons.map(({ log_odds: move }) => Math.abs(move)));
  const unknownFacts = missing.filter((name) => name.startsWith("patient."));
  return (
    <>
      <p class="headline">
        Score for {target}, from 0 to 1 <strong>{score.toFixed(2)}</strong>
      </p>
      <table class="reasons">
        <thead>
          <tr>
            <th>Feature</th>
            <th>Here</th>
            <th>Typical</th>
            <th>Change in log odds</th>
          </tr>
        </thead>
        <tbody>
          {reasons.map(({ label, value_text: value, typical_text: typical, log_odds: move }) => (
            <tr key={label} class={move > 0 ? "cancers" : undefined}>
              <th scope="row">{label}</th>
              <td>{value}</td>
              <td>{typical}</td>
              <td>
                {move > 0 ? "+" : "−"}
                {Math.abs(move).toFixed(2)}
                <span class="bar">
                  <span style={{ width: `${(100 * Math.abs(move)) / strongest}%` }} />
                </span>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="small">
        Each change is against the same lesion with that one feature at its typical value. Plus is
        towards {target}. A low score does not rule it out.
        {unknownFacts.length > 0 && " It also uses age, sex or site: give them under Details."}
      </p>
    </>
  );
}
