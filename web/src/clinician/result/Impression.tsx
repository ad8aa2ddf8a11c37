import { Choice } from "../../components/Fields";
import type { Impression as Code } from "../../generated/core";
import { BENIGN_IMPRESSIONS, IMPRESSIONS } from "../../generated/vocabulary.json";
import type { Visit } from "../../state/record";
import { useCommands } from "../appState";

/** The clinician's coded impression. */
export function Impression({ visit }: { visit: Visit }) {
  const commands = useCommands();
  const isBenign = Boolean(visit.impression && visit.impression in BENIGN_IMPRESSIONS);
  return (
    <div class="fields wide">
      <Choice<Code>
        label="Your clinical impression"
        choices={{ "": "Not given", ...IMPRESSIONS }}
        value={visit.impression ?? undefined}
        onChange={(impression) =>
          commands.editVisit({ impression: impression ?? null, confident: false })
        }
      />
      {isBenign && (
        <div class="checks">
          <label>
            <input
              type="checkbox"
              checked={Boolean(visit.confident)}
              onChange={({ currentTarget }) =>
                commands.editVisit({ confident: currentTarget.checked })
              }
            />
            I am confident of this, and it overrules the software
          </label>
        </div>
      )}
    </div>
  );
}
