import { useState } from "preact/hooks";
import { sentence } from "../../components/format";
import { Busy, Failure } from "../../components/Status";
import { useAsync } from "../../components/useAsync";
import type { Engine } from "../../engine/engine";
import type { MethodFiles } from "../../engine/messages";
import type { LabelledQuantity, OptionsDocument, PhotoSource } from "../../generated/core";
import { Legend } from "./Legend";
import { Reasons } from "./Reasons";

function Quantities({ quantities }: { quantities: LabelledQuantity[] }) {
  return (
    <dl class="quantities">
      {quantities.map(({ name, label, text }) => (
        <div key={name}>
          <dt>{label}</dt>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}

interface Props {
  title: string;
  method: string;
  engine: Engine;
  file: PhotoSource;
  options: OptionsDocument;
  files?: MethodFiles;
}

/** One method's picture and numbers. */
export function Panel({ title, method, engine, file, options, files }: Props) {
  const [tries, setTries] = useState(0);
  const { value, error } = useAsync(
    (signal) =>
      engine.call(
        "apply_method",
        { method, photo: file, options, reference: files?.reference },
        { signal, ownModel: files?.model },
      ),
    [method, file, JSON.stringify(options), files, tries],
  );
  const { result, picture } = value ?? {};

  if (error) return <Failure message={sentence(error)} retry={() => setTries(tries + 1)} />;
  return (
    <section class="card" data-method={method} aria-busy={!result}>
      <h3>{title}</h3>
      {!result && <Busy text="Running. The first method downloads up to 16 MB." />}
      {result?.status === "refused" && <p role="alert">{result.refusal.message}</p>}
      {result?.status === "ok" &&
        (result.feature_model ? (
          <Reasons model={result.feature_model} reasons={result.reasons} />
        ) : (
          <>
            <img src={picture} alt={`The lesion as ${method} sees it`} />
            {result.legend.length > 0 && <Legend entries={result.legend} />}
            <Quantities quantities={result.quantities} />
          </>
        ))}
    </section>
  );
}
