import { BodyMap } from "../../components/BodyMap";
import { Choice, DateField, Text } from "../../components/Fields";
import type { Histology } from "../../generated/core";
import { DIAGNOSES, OTHER_DIAGNOSES } from "../../generated/vocabulary.json";
import type { Current } from "../../state/current";
import { getSelection } from "../../state/selection";
import { useCommands } from "../appState";

export type FinalDiagnosis = NonNullable<Histology["diagnosis"]>;
export const FINAL_DIAGNOSES = { ...DIAGNOSES, ...OTHER_DIAGNOSES };

/** The patient's lesions on the body map. A tap moves the selected one. */
export function LesionMap({ current }: { current: Current }) {
  const commands = useCommands();
  const pins = current.record.patient.lesions.flatMap(({ id, location }, index) =>
    location ? { label: `${index + 1}`, location, isSelected: id === current.lesion.id } : [],
  );
  return <BodyMap key={current.lesion.id} pins={pins} onPin={commands.editLesion} />;
}

export function LesionDetails({ current }: { current: Current }) {
  const commands = useCommands();
  const { lesion, record } = current;
  const target = getSelection(current);
  return (
    <section class="card">
      <h2>Lesion {record.patient.lesions.indexOf(lesion) + 1}</h2>
      <LesionMap current={current} />
      <div class="fields">
        <Text
          label="Name of the lesion"
          value={lesion.name}
          onInput={(name) => commands.editLesion({ name })}
        />
        <DateField
          label="Recall date"
          value={lesion.recall_date}
          isOptional
          onChange={(recall_date) => commands.editLesion({ recall_date })}
        />
      </div>
      <div class="fields wide">
        <Choice<FinalDiagnosis>
          label="Histology"
          choices={{ "": lesion.histology ? "Awaited" : "None", ...FINAL_DIAGNOSES }}
          value={lesion.histology?.diagnosis ?? undefined}
          onChange={(diagnosis) =>
            commands.enterHistology(target, { diagnosis: diagnosis ?? null })
          }
        />
        {lesion.histology && (
          <Text
            label="The pathologist’s report"
            lines={2}
            value={lesion.histology.report}
            onInput={(report) => commands.enterHistology(target, { report })}
          />
        )}
      </div>
    </section>
  );
}
