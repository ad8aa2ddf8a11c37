import { Choice, MILLIMETRES, Quantity, YEARS } from "../../components/Fields";
import { Fold } from "../../components/Fold";
import { NAMES } from "../../components/format";
import type { Measurements, Question, Sex } from "../../generated/core";
import {
  ACRAL_PATTERNS,
  BY_EYE,
  HISTORY,
  NAIL_SIGNS,
  NON_MELANOCYTIC_STRUCTURES,
  OTHER_STRUCTURES,
  PATTERNS,
  SEVEN_POINT_CRITERIA,
} from "../../generated/vocabulary.json";
import { useCommands } from "../appState";
import { Answers, type Editing } from "./Answer";

const LOCAL = Object.keys({ ...SEVEN_POINT_CRITERIA, ...OTHER_STRUCTURES });
const [NON_MELANOCYTIC, ACRAL, NAIL] = [
  Object.keys(NON_MELANOCYTIC_STRUCTURES),
  Object.keys(ACRAL_PATTERNS),
  Object.keys(NAIL_SIGNS),
];
export const SEXES = { "": "Not given", female: "Female", male: "Male" };

const named = (names: string[]) => names.map((name) => NAMES[name]).join(" · ");

export function Findings({ measurements, ...editing }: Editing & { measurements: Measurements }) {
  const { findings, pattern } = measurements;
  const commands = useCommands();
  const { photo, photoReview, lesion } = editing.current;
  if (!findings || !pattern) return null;
  const listPresent = (names: string[]) => named(names.filter((name) => findings[name]?.present));
  const shape = pattern.name ? `${NAMES[pattern.name]} pattern` : "Pattern not assessed";
  const suggestion = pattern.source === "automatic" ? `${shape} (software)` : "Not set";
  const isAcral = pattern.name === "parallel" || lesion.site === "palm_sole";
  const ofSite = lesion.site === "nail" ? NAIL : isAcral ? ACRAL : [];
  const byEye = [...Object.keys(BY_EYE), ...ACRAL, ...NAIL].filter(
    (name) => !ofSite.includes(name),
  );
  const present = listPresent([...ofSite, ...LOCAL, ...NON_MELANOCYTIC, ...byEye]);
  return (
    <Fold card title="Findings" gist={[shape, present].filter(Boolean).join(" · ")}>
      <div class="fields wide">
        <Choice
          label="Global pattern"
          choices={{ "": suggestion, ...PATTERNS }}
          value={photo?.options.pattern ?? undefined}
          onChange={(chosen) => commands.correctPhoto({ pattern: chosen })}
        />
      </div>
      <Answers names={[...ofSite, ...LOCAL]} pattern={pattern} {...editing} />
      <Fold
        title="Structures of lesions that are not melanocytic"
        gist={listPresent(NON_MELANOCYTIC)}
        isOpen={photoReview?.verdict?.is_melanocytic === false}
      >
        <Answers names={NON_MELANOCYTIC} {...editing} />
      </Fold>
      <Fold title="Clues that only you can judge" gist={listPresent(byEye)}>
        <Answers names={byEye} {...editing} />
      </Fold>
      <p class="small">
        The software draws a finding where it found it. “Not localised” means that the lesion as a
        whole suggests the finding, but the software cannot point to it.
      </p>
    </Fold>
  );
}

export function History(editing: Editing) {
  const commands = useCommands();
  const { record, visit, visitReview } = editing.current;
  const carriedAge = visitReview?.carried_age_years ?? undefined;
  const history = { ...visitReview?.carried_history, ...visit.history };
  const reported = named(Object.keys(HISTORY).filter((name) => history[name as Question]));
  return (
    <Fold
      card
      title="History and examination"
      gist={reported || "Optional. It can only raise the advice."}
    >
      <div class="fields">
        <Quantity
          label="Age in years"
          range={[0, 130]}
          units={YEARS}
          placeholder={carriedAge === undefined ? undefined : `${carriedAge}, from earlier`}
          value={visit.age_years ?? undefined}
          onChange={(age) => commands.editVisit({ age_years: age ?? null })}
        />
        <Choice<Sex>
          label="Sex"
          choices={SEXES}
          value={record.patient.sex ?? undefined}
          onChange={(sex) => commands.editPatient({ sex: sex ?? null })}
        />
        <Quantity
          label="Diameter on the patient, mm"
          range={[0.1, 1000]}
          units={MILLIMETRES}
          value={visit.diameter_mm ?? undefined}
          onChange={(size) => commands.editVisit({ diameter_mm: size ?? null })}
        />
        <Quantity
          label="Present for how many weeks"
          range={[0, 6760]}
          units={/^(w|wks?|weeks?)$/i}
          value={visit.duration_weeks ?? undefined}
          onChange={(weeks) => commands.editVisit({ duration_weeks: weeks ?? null })}
        />
      </div>
      <Answers names={Object.keys(HISTORY)} {...editing} />
    </Fold>
  );
}
