/** The steps that ask: where a spot is, what it has done, and who the patient is. */
import { Fragment } from "preact";
import { BodyMap } from "../components/BodyMap";
import { Quantity, Text, YEARS } from "../components/Fields";
import type { Lesion } from "../state/record";
import { useGuide } from "./context";
import {
  type Answer,
  answerQuestion,
  answerRiskFactor,
  getAge,
  getAnswer,
  getLatestVisit,
  setAge,
  setPosition,
  setReference,
} from "./edits";
import { Radios } from "./Radios";
import { getPatientSite, isUrgentSign } from "./wording";

export function useLesionPins(selectedId?: string) {
  return useGuide().record.patient.lesions.flatMap(({ id, location }, index) =>
    location ? { label: `${index + 1}`, location, isSelected: id === (selectedId ?? id) } : [],
  );
}

/** The lists do what the map does, for the keyboard. A new site has no side until one is chosen. */
export function Position({ lesion }: { lesion: Lesion }) {
  const { words, edit } = useGuide();
  const enter = (entries: Parameters<typeof setPosition>[2]) =>
    edit((p) => setPosition(p, lesion.id, entries));
  return (
    <>
      <p>{words.where.hint}</p>
      <BodyMap
        pins={useLesionPins(lesion.id)}
        words={{ ...words.views, ...words.sides }}
        onPin={enter}
      />
      <Radios
        legend={words.where.site}
        choices={words.sites}
        value={getPatientSite(lesion)}
        onChange={(site) => enter({ site, side: null, location: null })}
      />
      <Radios
        legend={words.where.side}
        choices={words.sides}
        value={lesion.side}
        onChange={(side) => enter({ side, location: null })}
      />
    </>
  );
}

function Question(props: { text: string; value: Answer | null; onChange(answer: Answer): void }) {
  const { yes, no, unsure } = useGuide().words;
  return (
    <Radios
      legend={props.text}
      choices={{ yes, no, unsure }}
      value={props.value}
      onChange={props.onChange}
    />
  );
}

export function UrgentNotice() {
  return (
    <p class="card advice high action" role="alert">
      {useGuide().words.about.urgent}
    </p>
  );
}

export function History({ lesion }: { lesion: Lesion }) {
  const { words, edit } = useGuide();
  const visit = getLatestVisit(lesion);
  const firstUrgentName = Object.keys(words.questions).find((name) => isUrgentSign(visit, name));
  return (
    <>
      {Object.entries(words.questions).map(([name, text]) => (
        <Fragment key={name}>
          <Question
            text={text}
            value={getAnswer(visit.history, visit.unsure, name)}
            onChange={(answer) =>
              edit((patient) => answerQuestion(patient, visit.id, name, answer))
            }
          />
          {name === firstUrgentName && <UrgentNotice />}
        </Fragment>
      ))}
    </>
  );
}

export function AboutYou() {
  const { words, edit, record } = useGuide();
  const { patient } = record;
  const unsure = patient.lesions.flatMap((lesion) => getLatestVisit(lesion).unsure);
  return (
    <>
      <div class="fields wide">
        {patient.given_by.reference === "software" ? (
          <p>
            {words.you.known} <bdi>{patient.reference}</bdi>
          </p>
        ) : (
          <Text
            label={words.you.reference}
            value={patient.reference}
            onInput={(text) => edit((p) => setReference(p, text))}
          />
        )}
        <Quantity
          label={words.you.age}
          problem={words.you.wrongAge}
          range={[0, 130]}
          units={YEARS}
          value={getAge(patient) ?? undefined}
          onChange={(age) => edit((p) => setAge(p, age ?? null))}
        />
      </div>
      {Object.entries(words.risks).map(([name, text]) => (
        <Question
          key={name}
          text={text}
          value={getAnswer(patient.risk_history, unsure, name)}
          onChange={(answer) => edit((p) => answerRiskFactor(p, name, answer))}
        />
      ))}
      {!patient.reference.trim() && <p class="small">{words.you.needed}</p>}
    </>
  );
}
