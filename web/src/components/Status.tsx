import type { Loading } from "../engine/messages";
import type { Stage } from "../generated/core";
import { Icon } from "./Icon";

const STAGES: Record<Stage, string> = {
  reading: "Reading the photo",
  outlining: "Outlining the lesion",
  measuring: "Measuring shape, colours and structures",
  classifying: "Classifying",
};

const megabytes = (bytes: number) => (bytes / 1e6).toFixed(0);

export const isDownloading = (loading?: Loading) => loading && loading.loaded < loading.total;

function describe(loading?: Loading, stage?: Stage): { text: string; share?: number } {
  if (loading && isDownloading(loading) && (!stage || stage === "classifying")) {
    const what = stage ? "the classifier" : "the analysis";
    const amount = `${megabytes(loading.loaded)} of ${megabytes(loading.total)} MB`;
    return { text: `Downloading ${what}: ${amount}`, share: loading.loaded / loading.total };
  }
  if (!stage) return { text: "Starting the analysis", share: 0 };
  const order = Object.keys(STAGES);
  return { text: STAGES[stage], share: (order.indexOf(stage) + 0.5) / order.length };
}

export function Busy({ text, share }: { text: string; share?: number }) {
  return (
    <div class="progress">
      {text}
      <progress key={share === undefined} aria-label="Progress" value={share} />
    </div>
  );
}

export function Progress(props: { loading?: Loading; stage?: Stage; isUpdate?: boolean }) {
  const { loading, stage, isUpdate } = props;
  if (isUpdate && !isDownloading(loading)) return <Busy text="Updating the advice" />;
  return <Busy {...describe(loading, stage)} />;
}

export function Failure({ message, retry }: { message: string; retry(): void }) {
  return (
    <section class="card failure" role="alert">
      <h2>
        <Icon name="alert" /> The analysis could not run
      </h2>
      <p>{message}</p>
      <button type="button" onClick={retry}>
        Try again
      </button>
    </section>
  );
}
