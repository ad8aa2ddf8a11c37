import { Choice, DateField, Pick, Text } from "../../components/Fields";
import { Icon } from "../../components/Icon";
import type { Side, Site } from "../../generated/core";
import { MAX_PHOTO_COUNT, MAX_VISIT_COUNT, SIDES, SITES } from "../../generated/vocabulary.json";
import type { Current } from "../../state/current";
import type { Photo } from "../../state/record";
import { getSelection, sortVisits } from "../../state/selection";
import { useCommands } from "../appState";
import { SaveStatus } from "./Saving";
import { VisitCamera } from "./VisitCamera";

const NOT_GIVEN = { "": "Not given" };

function describePhoto(photo?: Photo): string {
  if (!photo) return "no photo";
  return photo.result?.status === "ok" ? photo.result.image.modality : "photo";
}

/** Every photo of the lesion, by visit. */
function Photos({ current }: { current: Current }) {
  const commands = useCommands();
  const { record, lesion } = current;
  const entries = sortVisits(record, lesion).flatMap((visit, index) =>
    (visit.photos.length ? visit.photos : [undefined]).map((photo) => ({ visit, photo, index })),
  );
  if (entries.length < 2) return null;
  const isOnlyPhoto = current.visit.photos.length < 2;
  return (
    <fieldset class="photos" aria-label="Photos of this lesion">
      {entries.map(({ visit, photo, index }) => (
        <button
          key={photo?.id ?? visit.id}
          type="button"
          aria-current={visit === current.visit && photo === current.photo}
          onClick={() => commands.select(getSelection({ record, lesion, visit, photo }))}
        >
          Visit {index + 1}, {describePhoto(photo)}
        </button>
      ))}
      <button
        type="button"
        class="link"
        onClick={() =>
          isOnlyPhoto
            ? confirm("Remove this visit, with its photo and entries?") && commands.removeVisit()
            : confirm("Remove this photo, and its corrections?") && commands.removePhoto()
        }
      >
        {isOnlyPhoto ? "Remove this visit" : "Remove this photo"}
      </button>
    </fieldset>
  );
}

/** Whose lesion this is, above every screen of a case. */
export function PatientBar({
  current,
  onNext,
  onAdded,
}: {
  current: Current;
  onNext(): void;
  onAdded(): void;
}) {
  const commands = useCommands();
  const { record, lesion, visit } = current;
  return (
    <section class="patient" aria-label="Patient">
      <div class="fields">
        <Text
          label="Reference"
          value={record.patient.reference}
          onInput={(reference) => commands.editPatient({ reference })}
        />
        <Choice<Site>
          label="Site"
          choices={{ ...NOT_GIVEN, ...SITES }}
          value={lesion.site ?? undefined}
          onChange={(site) => commands.editLesion({ site: site ?? null, location: null })}
        />
        <Choice<Side>
          label="Side"
          choices={{ ...NOT_GIVEN, ...SIDES }}
          value={lesion.side ?? undefined}
          onChange={(side) => commands.editLesion({ side: side ?? null, location: null })}
        />
        <DateField
          key={visit.id}
          label="Date"
          value={visit.date}
          onChange={(date) => commands.editVisit({ date })}
        />
      </div>
      <div class="actions">
        <Pick
          label="Add a photo"
          disabled={visit.photos.length >= MAX_PHOTO_COUNT}
          onFile={commands.addPhoto}
        />
        <Pick
          label="Add a visit"
          disabled={lesion.visits.length >= MAX_VISIT_COUNT}
          onFile={commands.addVisit}
        />
        <Pick
          label="Next lesion"
          onFile={(file) => {
            commands.addLesion(file);
            onAdded();
          }}
        />
        <button type="button" onClick={onNext}>
          Next patient
        </button>
      </div>
      <div class="history">
        <button
          type="button"
          class="link"
          disabled={!record.undoStack.length}
          onClick={commands.undo}
        >
          <Icon name="undo" /> Undo
        </button>
        <button
          type="button"
          class="link"
          disabled={!record.redoStack.length}
          onClick={commands.redo}
        >
          <Icon name="redo" /> Redo
        </button>
        <VisitCamera current={current} />
        <SaveStatus record={record} />
        {record.patient.lesions.length > 1 && (
          <strong class="small">
            Lesion {record.patient.lesions.indexOf(lesion) + 1} of {record.patient.lesions.length}
          </strong>
        )}
      </div>
      <Photos current={current} />
    </section>
  );
}
