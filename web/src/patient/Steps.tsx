import { useEffect, useRef } from "preact/hooks";
import type { Lesion } from "../state/record";
import { type Screen, type Step, useGuide } from "./context";
import { getLatestVisit } from "./edits";
import { HandOver, SendButtons } from "./HandOver";
import { Photos } from "./Photos";
import { AboutYou, History, Position } from "./Questions";
import { Spots } from "./Spots";

const ORDER: Step[] = ["where", "photos", "history", "list", "you", "send"];

export function Steps({ screen, onRestart }: { screen: Screen; onRestart(): void }) {
  const { words, record, storage, clinicLock, show } = useGuide();
  const { patient } = record;
  const { step } = screen;
  const lesion = (patient.lesions.find(({ id }) => id === screen.lesionId) ??
    patient.lesions[0]) as Lesion;
  const heading = useRef<HTMLHeadingElement>(null);
  const firstScreen = useRef(screen);
  const index = ORDER.indexOf(step);
  const isDiary = storage.isDiary(patient.id);

  useEffect(() => {
    if (screen === firstScreen.current) return;
    heading.current?.focus();
    scrollTo(0, 0);
  }, [screen]);

  const titles: Record<Step, string> = {
    ...{
      where: words.where.title,
      photos: words.photo.title,
      history: words.about.title,
      list: words.list.title,
    },
    ...{ you: words.you.title, send: words.end.title },
  };
  const isBlocked =
    (step === "photos" && !getLatestVisit(lesion).photos.length) ||
    (step === "you" && !patient.reference.trim());
  const previous = step === "where" && patient.lesions.length > 1 ? "list" : ORDER[index - 1];
  const next = ORDER[index + 1];
  // The second click of a double tap must not pass over the step that the first has opened.
  const createHandler = (target: Step) => (event: MouseEvent) =>
    event.detail > 1 || show({ step: target, lesionId: lesion.id });

  return (
    <>
      <section class="step" key={`${step} ${lesion.id}`}>
        <h2 ref={heading} tabindex={-1}>
          <span class="small">
            {words.step} {index + 1} / {ORDER.length}
            {index < ORDER.indexOf("list") &&
              ` · ${words.list.spot} ${patient.lesions.indexOf(lesion) + 1}`}
          </span>{" "}
          {titles[step]}
        </h2>
        {step === "where" && lesion === patient.lesions[0] && <p>{words.promise}</p>}
        {step === "where" && <Position lesion={lesion} />}
        {step === "photos" && <Photos lesion={lesion} />}
        {step === "history" && <History lesion={lesion} />}
        {step === "list" && <Spots />}
        {step === "list" && isDiary && clinicLock && patient.reference.trim() && <SendButtons />}
        {step === "you" && <AboutYou />}
        {step === "send" && <HandOver />}
      </section>
      <nav class="navigation">
        <button type="button" disabled={!previous} onClick={previous && createHandler(previous)}>
          {words.back}
        </button>
        {next && (
          <button type="button" class="primary" disabled={isBlocked} onClick={createHandler(next)}>
            {words.next}
          </button>
        )}
      </nav>
      {index >= ORDER.indexOf("list") && (
        <div>
          <button
            type="button"
            class="link"
            onClick={() => confirm(words.end.confirmAgain) && onRestart()}
          >
            {isDiary ? words.diary.erase : words.end.again}
          </button>
        </div>
      )}
    </>
  );
}
