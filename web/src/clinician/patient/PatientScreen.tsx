import { useState } from "preact/hooks";
import { Choice, Pick } from "../../components/Fields";
import { formatSite, NAMES } from "../../components/format";
import { save } from "../../components/save";
import type { Question, Sex } from "../../generated/core";
import { RISK_FACTORS } from "../../generated/vocabulary.json";
import { serialiseCase } from "../../state/caseFile";
import type { Current } from "../../state/current";
import { resolveSelection } from "../../state/selection";
import { summariseLesion } from "../../state/summaries";
import { useAppState } from "../appState";
import { Picture } from "../Picture";
import { SEXES } from "../result/Findings";
import { LesionDetails } from "./LesionDetails";
import { Overviews } from "./Overviews";

function Lesions({ current, onOpen }: { current: Current; onOpen(): void }) {
  const { commands } = useAppState();
  const { record } = current;
  return (
    <section class="card">
      <header>
        <h2>Lesions</h2>
        <Pick label="Add a lesion" onFile={commands.addLesion} />
      </header>
      <ol class="gallery">
        {record.patient.lesions.map(({ id: lesionId, name, visits }, index) => {
          const { photo } = resolveSelection(record, { lesionId });
          const row = summariseLesion(record, lesionId);
          const select = () => commands.select({ recordId: record.patient.id, lesionId });
          const histology = row.diagnosis && `Histology: ${NAMES[row.diagnosis]}`;
          const facts = [
            `${visits.length} ${visits.length > 1 ? "visits, last" : "visit,"} ${row.date}`,
            ...[
              row.outcome && NAMES[row.outcome],
              row.recallDate && `Recall ${row.recallDate}`,
              histology,
            ],
          ];
          return (
            <li key={lesionId}>
              <button
                type="button"
                class="lesion"
                aria-pressed={lesionId === current.lesion.id}
                onClick={select}
              >
                <Picture image={photo && record.images[photo.id]} description="" />
                <strong>
                  {index + 1}.{" "}
                  <bdi>{[name, formatSite(row)].filter(Boolean).join(", ") || "No site"}</bdi>
                </strong>
                <span class={`band ${row.triage?.band}`}>{row.triage?.headline}</span>
                <span class="small">{row.triage?.suspicion}</span>
                <span class="small summary-line">
                  {facts.filter(Boolean).map((fact) => (
                    <span key={fact}>{fact}. </span>
                  ))}
                </span>
              </button>
              <button type="button" class="link" onClick={() => select().then(onOpen)}>
                Open lesion {index + 1}
              </button>
            </li>
          );
        })}
      </ol>
      {record.patient.lesions.length > 1 && (
        <div>
          <button
            type="button"
            class="link"
            onClick={() =>
              confirm("Remove the selected lesion, with all its visits?") && commands.removeLesion()
            }
          >
            Remove the selected lesion
          </button>
        </div>
      )}
    </section>
  );
}

function Details({ current: { record, lesion } }: { current: Current }) {
  const { workspace, commands } = useAppState();
  const [failure, setFailure] = useState("");
  const { patient } = record;
  const showFailure = (error: Error) => setFailure(error.message);

  async function exportPatient() {
    const file = await serialiseCase(record, workspace.engine, { lesionId: lesion.id });
    save(file, `${patient.reference || "patient"}.dermalens`);
    commands.markFiled(patient);
  }

  const erase = () =>
    confirm("Erase this patient, with every lesion and photo? It cannot be undone.") &&
    commands.eraseRecord(patient.id).catch(showFailure);

  return (
    <section class="card">
      <h2>Details and risk history</h2>
      <p class="small">These hold for all of the patient’s lesions and visits.</p>
      <div class="fields">
        <Choice<Sex>
          label="Sex"
          choices={SEXES}
          value={patient.sex ?? undefined}
          onChange={(sex) => commands.editPatient({ sex: sex ?? null })}
        />
        {(RISK_FACTORS as Question[]).map((name) => (
          <Choice
            key={name}
            label={`${NAMES[name]}`}
            choices={{ "": "Not given", true: "Yes", false: "No" }}
            value={patient.risk_history[name]?.toString()}
            onChange={(answer) =>
              commands.answerRiskFactor(name, answer ? answer === "true" : undefined)
            }
          />
        ))}
      </div>
      <div class="actions">
        <button type="button" onClick={() => exportPatient().catch(showFailure)}>
          Export this patient
        </button>
        <button type="button" onClick={erase}>
          Erase this patient
        </button>
      </div>
      {failure && <p role="alert">{failure}</p>}
    </section>
  );
}

export function PatientScreen({ current, onOpen }: { current: Current; onOpen(): void }) {
  return (
    <main class="research split">
      <div class="stack">
        <Lesions {...{ current, onOpen }} />
        <Details current={current} />
        <Overviews record={current.record} />
      </div>
      <LesionDetails current={current} />
    </main>
  );
}
