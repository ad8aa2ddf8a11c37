import { useState } from "preact/hooks";
import { Fold } from "../../components/Fold";
import { Icon } from "../../components/Icon";
import { save } from "../../components/save";
import { isFramed } from "../../embedding/host";
import { ShareDialog } from "../../embedding/ShareDialog";
import { prepareShare } from "../../embedding/share";
import { useFailureReport, useHost } from "../../embedding/useHost";
import type { Engine } from "../../engine/engine";
import type { LetterKind } from "../../generated/core";
import { en } from "../../patient/languages/en";
import { serialiseCase } from "../../state/caseFile";
import type { Current } from "../../state/current";
import { hasSameEntries } from "../../state/merge";
import { useAppState } from "../appState";
import { ReferralPanel } from "./ReferralPanel";

export async function createReport(
  current: Current,
  letter: LetterKind | undefined,
  engine: Engine,
  signal?: AbortSignal,
) {
  const file = await serialiseCase(current.record, engine, { lesionId: current.lesion.id });
  return engine.call("create_report", { file, visit_id: current.visit.id, letter }, { signal });
}

interface Props {
  current: Current;
  letter?: LetterKind;
  summary?: string;
  error?: string;
  onPrint(): void;
}

/** Every way in which a case leaves the page. Only a file of the whole case counts as saved. */
export function ExportPanel({ current, letter, summary, error, onPrint }: Props) {
  const { workspace, commands } = useAppState();
  const { engine, autosave } = workspace;
  const { record, lesion, visit, photo, isSettled } = current;
  const { patient } = record;
  const title = `${patient.reference || "case"} ${visit.date}`;
  const host = useHost();
  const reportFailure = useFailureReport();
  const [outcome, setOutcome] = useState({ message: "", patient });
  const serialise = () => serialiseCase(record, engine, { lesionId: lesion.id });

  /** `action` resolves with the message, which is shown until the next edit. */
  const createHandler = (failure: string, action: () => Promise<string>) => async () => {
    setOutcome({ message: "", patient });
    const message = await action().catch((e: Error) => {
      reportFailure("An export failed.");
      return `${failure} (${e.message || e.name})`;
    });
    setOutcome({ message, patient });
  };

  const copy = createHandler("It was not copied. Select its text instead.", async () => {
    const text = createReport(current, letter, engine).then(
      (r) => new Blob([r.text], { type: "text/plain" }),
    );
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    return `The ${letter ? "letter" : "summary"} is copied.`;
  });

  const saveFile = createHandler("The case file was not made.", async () => {
    save(await serialise(), `${title}.dermalens`);
    commands.markFiled(patient);
    return "The case file is with your downloads. It holds the photos, so guard it.";
  });

  const saveFhir = (with_media: boolean) =>
    createHandler("It was not exported.", async () => {
      const values = { file: await serialise(), visit_ids: [visit.id], with_media };
      save(JSON.stringify(await engine.call("export_fhir", values)), `${title}.fhir.json`);
      return "";
    });

  const saveDicom = createHandler("It was not exported.", async () => {
    const values = { file: await serialise(), visit_id: visit.id, photo_id: `${photo?.id}` };
    save(await engine.call("export_dicom", values), `${title}.dcm`);
    return "";
  });

  return (
    <>
      <fieldset class="fields wide" aria-label="Filing">
        <button type="button" class="primary" onClick={onPrint}>
          <Icon name="print" /> Print or PDF
        </button>
        <button type="button" disabled={!isSettled} onClick={copy}>
          {letter ? "Copy the letter" : "Copy the summary"}
        </button>
        <button type="button" onClick={saveFile}>
          <Icon name="save" /> Save the case file
        </button>
        {workspace.isStorageAllowed.value && !isFramed && (
          <button
            type="button"
            disabled={autosave.getState(record) !== "unkept"}
            onClick={() => commands.keepRecord(patient.id)}
          >
            Keep on this device
          </button>
        )}
        {host && isSettled && !letter && (
          <ShareDialog
            host={host}
            words={en.share}
            prepare={(withImages) =>
              prepareShare(record, engine, {
                lesionId: lesion.id,
                visitIds: [visit.id],
                withImages,
              })
            }
          >
            <pre>{summary}</pre>
            <p class="small">
              With it go the outline, every score, and this patient’s other visits and lesions.
            </p>
          </ShareDialog>
        )}
      </fieldset>
      <Fold title="Refer, or keep locked">
        <ReferralPanel current={current} />
      </Fold>
      <Fold title="Export">
        <fieldset class="fields wide" aria-label="Formats" disabled={!isSettled}>
          <button type="button" onClick={saveFhir(false)}>
            FHIR
          </button>
          <button type="button" onClick={saveFhir(true)}>
            FHIR with photos
          </button>
          <button type="button" disabled={!current.image} onClick={saveDicom}>
            DICOM of this photo
          </button>
        </fieldset>
      </Fold>
      <p role="status">{(hasSameEntries(outcome.patient, patient) && outcome.message) || error}</p>
    </>
  );
}
