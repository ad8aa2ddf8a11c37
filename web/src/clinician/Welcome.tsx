import { Icon } from "../components/Icon";
import { Failure, isDownloading, Progress } from "../components/Status";
import type { EngineState } from "../components/useEngine";

interface Props {
  engine: EngineState;
  choose(): void;
  shoot(): void;
  openExample(): void;
  exampleError?: string;
}

const TIPS = [
  ["One lesion, centred", "Leave a rim of normal skin all around it."],
  ["Sharp and evenly lit", "Avoid glare, and part any hair that covers it."],
  ["Dermoscopy if you can", "A close clinical photo gets a verdict, but no ABCD score."],
];

export function Welcome({ engine, choose, shoot, openExample, exampleError }: Props) {
  return (
    <main class="welcome">
      <h2>A second look at a skin lesion</h2>
      <p class="lead">
        Outlined, measured, scored and classified in seconds, with the reasons drawn on the image.
        Nothing is uploaded, and nothing is stored unless you ask.
      </p>
      <div class="dropzone">
        <Icon name="image" />
        <p class="pointer-only">Drop a photo here, or paste one</p>
        <div class="actions">
          <button type="button" class="primary" onClick={choose}>
            Choose a photo
          </button>
          <button type="button" class="touch-only" onClick={shoot}>
            <Icon name="camera" /> Take a photo
          </button>
          <button type="button" onClick={openExample}>
            Try a synthetic example
          </button>
        </div>
        <p class="small">
          JPEG, HEIC, AVIF, PNG, WebP, BMP, TIFF, DICOM or a saved case. Several make a worklist.
        </p>
        {exampleError && <p role="alert">{exampleError}</p>}
      </div>
      <div class="readiness">
        {engine.error ? (
          <Failure message={engine.error} retry={engine.retry} />
        ) : engine.started && !isDownloading(engine.loading) ? (
          <p class="small" role="status">
            Ready to analyse on this device.
          </p>
        ) : (
          <Progress loading={engine.loading} />
        )}
      </div>
      <ul class="tips">
        {TIPS.map(([title, text]) => (
          <li key={title}>
            <strong>{title}</strong> {text}
          </li>
        ))}
      </ul>
    </main>
  );
}
