import { type Inputs, useEffect, useState } from "preact/hooks";

/** The outcome of work that starts again when its inputs change. It is never an older one's. */
export function useAsync<Value>(
  work: (signal: AbortSignal) => Promise<Value> | undefined,
  inputs: Inputs,
): { value?: Value; error?: string } {
  const [outcome, setOutcome] = useState<{ value?: Value; error?: string; inputs?: Inputs }>({});
  useEffect(() => {
    const abort = new AbortController();
    work(abort.signal)
      ?.then(
        (value) => ({ value }),
        (error: Error) => ({ error: error.message }),
      )
      .then((ended) => abort.signal.aborted || setOutcome({ ...ended, inputs }));
    return () => abort.abort();
  }, inputs);
  return outcome.inputs?.every((input, index) => input === inputs[index]) ? outcome : {};
}
