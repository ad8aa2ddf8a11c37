import { useState } from "preact/hooks";
import { Pick } from "../../components/Fields";
import { Busy, Failure } from "../../components/Status";
import { useAsync } from "../../components/useAsync";
import type { Engine } from "../../engine/engine";
import type { PhotoSource } from "../../generated/core";
import { Figure, Legend } from "./Figure";

interface NamedPhoto {
  name: string;
  photo: PhotoSource;
}

export function OverviewComparison(props: {
  engine: Engine;
  before: NamedPhoto;
  after: NamedPhoto;
}) {
  const { engine, before, after } = props;
  const [attemptCount, setAttemptCount] = useState(0);
  const { value, error } = useAsync(
    (signal) =>
      engine.call("compare_overviews", { before: before.photo, after: after.photo }, { signal }),
    [before.photo, after.photo, attemptCount],
  );
  if (error) return <Failure message={error} retry={() => setAttemptCount(attemptCount + 1)} />;
  if (!value) return <Busy text="Matching the moles" />;
  return (
    <>
      <p class="action" role="status">
        {value.moles.summary}
      </p>
      <div class="panels comparison">
        <Figure url={value.pictures.urls.before} caption={`Earlier: ${before.name}`} />
        <Figure url={value.pictures.urls.after} caption={`Later: ${after.name}`} />
      </div>
      <Legend legend={value.pictures.legend} />
    </>
  );
}

/** For two files that belong to no record. */
export function NewMoles({ engine }: { engine: Engine }) {
  const [before, setBefore] = useState<NamedPhoto>();
  const [after, setAfter] = useState<NamedPhoto>();
  return (
    <section class="card">
      <h2>New moles</h2>
      <p class="small">
        Two overview photos of one part of the body, in the same pose. To keep them, add them under
        Patient instead.
      </p>
      <div class="actions">
        <Pick
          label={before ? "Change the earlier overview" : "Earlier overview"}
          onFile={(photo) => setBefore({ name: photo.name, photo })}
        />
        <Pick
          label={after ? "Change the later overview" : "Later overview"}
          onFile={(photo) => setAfter({ name: photo.name, photo })}
        />
      </div>
      {before && after && <OverviewComparison {...{ engine, before, after }} />}
    </section>
  );
}
