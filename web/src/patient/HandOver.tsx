import { useMemo, useState } from "preact/hooks";
import { Text } from "../components/Fields";
import { LockedFileButtons } from "../components/LockedFileButtons";
import { ShareDialog } from "../embedding/ShareDialog";
import { prepareShare } from "../embedding/share";
import { useFailureReport, useHost } from "../embedding/useHost";
import { parsePassphrase } from "../engine/encryption";
import { serialiseCase } from "../state/caseFile";
import { getToday } from "../state/dates";
import type { Patient, Visit } from "../state/record";
import { useGuide } from "./context";
import { dropEmptyParts, getAge, getAnswer, getLatestVisit } from "./edits";
import { Picture } from "./Picture";
import { UrgentNotice } from "./Questions";
import { describePosition, formatDate, hasUrgentSign } from "./wording";

function Summary({ patient, withPhotos }: { patient: Patient; withPhotos?: boolean }) {
  const { words } = useGuide();
  const age = getAge(patient);
  const listAnswers = (questions: object, answers: Visit["history"], unsure: readonly string[]) =>
    Object.entries(questions).map(([name, text]) => {
      const answer = getAnswer(answers, unsure, name);
      return answer && <li key={name}>{`${text} ${words[answer]}`}</li>;
    });
  return (
    <>
      <ul>
        <li>
          <bdi>{patient.reference}</bdi>
        </li>
        {age !== null && <li>{`${words.you.age}: ${age}`}</li>}
        {listAnswers(
          words.risks,
          patient.risk_history,
          patient.lesions.flatMap((l) => getLatestVisit(l).unsure),
        )}
      </ul>
      {patient.lesions.flatMap((lesion, index) =>
        lesion.visits.map((visit) => (
          <div key={visit.id}>
            <h3>
              {words.list.spot} {index + 1} · {describePosition(lesion, words)} ·{" "}
              {formatDate(visit.date, words)}
            </h3>
            <ul>{listAnswers(words.questions, visit.history, visit.unsure)}</ul>
            <div class="series">
              {withPhotos && visit.photos.map((photo) => <Picture key={photo.id} photo={photo} />)}
            </div>
          </div>
        )),
      )}
    </>
  );
}

/** For the last step, and for a diary whose clinic is known. */
export function SendButtons() {
  const { words, engine, record, clinicLock } = useGuide();
  const reportFailure = useFailureReport();
  const [passphrase, setPassphrase] = useState("");
  const serialise = () =>
    serialiseCase({ ...record, patient: dropEmptyParts(record.patient) }, engine);
  return (
    <>
      <div class="fields wide">
        {clinicLock ? (
          <p>{words.end.forClinic}</p>
        ) : (
          <Text label={words.end.passphrase} value={passphrase} onInput={setPassphrase} />
        )}
      </div>
      <LockedFileButtons
        words={words.end}
        lock={clinicLock ?? parsePassphrase(passphrase)}
        fileName={`${words.end.fileName} ${getToday()}.age`}
        revision={record.patient}
        serialise={serialise}
        onFailure={() => reportFailure("A referral could not be made.")}
      />
    </>
  );
}

export function HandOver() {
  const { words, engine, record } = useGuide();
  const host = useHost();
  const patient = useMemo(() => dropEmptyParts(record.patient), [record.patient]);
  const visits = patient.lesions.map(getLatestVisit);
  const visitIds = visits.map(({ id }) => id);
  return (
    <>
      <p>{words.end.todo}</p>
      {visits.some(hasUrgentSign) && <UrgentNotice />}
      <div class="on-paper">
        <Summary patient={patient} withPhotos />
      </div>
      {host && (
        <ShareDialog
          host={host}
          words={words.share}
          hasImagesByDefault
          prepare={(withImages) =>
            prepareShare({ ...record, patient }, engine, { visitIds, withImages })
          }
        >
          <Summary patient={patient} />
        </ShareDialog>
      )}
      <SendButtons />
      <div class="actions">
        <button type="button" onClick={() => print()}>
          {words.end.print}
        </button>
      </div>
      <div class="card advice">
        <p class="action">{words.end.urgent}</p>
        <ul>
          {words.end.signs.map((sign) => (
            <li key={sign}>{sign}</li>
          ))}
        </ul>
      </div>
    </>
  );
}
