import { signal } from "@preact/signals";
import { type Engine, OWN_MODEL } from "../../engine/engine";
import { methods } from "../../generated/catalogue.json";
import type { OptionsDocument, PhotoSource } from "../../generated/core";
import { Panel } from "./Panel";

const OWN = {
  name: OWN_MODEL,
  kind: "models",
  family: "Models of features",
  default: null,
  summary: "A model of your own: the file model.onnx from Study or from dermalens train.",
  details: "It is run on this device, like the photo.",
  citation: "",
  reference: null,
};
const METHODS = [...methods, OWN];
const FAMILIES = [...new Set(METHODS.map(({ family }) => family))];

type Files = { reference?: File; model?: File };
const NO_FILES: Files = {};
// Outside the component, so that they outlast a change of photo or view.
const chosenName = signal("fusion");
const filesByMethod = signal<Record<string, Files>>({});

function FileField({
  label,
  file,
  onFile,
}: {
  label: string;
  file?: File;
  onFile(file: File): void;
}) {
  const handleChange = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    if (input.files?.[0]) onFile(input.files[0]);
    input.value = "";
  };
  return (
    <label class="picker">
      <span>{label}</span>
      <input type="file" onChange={handleChange} />
      <bdi>{file?.name ?? "No file yet"}</bdi>
    </label>
  );
}

function Verdict({ melanomaText }: { melanomaText?: string }) {
  return (
    <section class="card">
      <h3>Default: the classifier</h3>
      {melanomaText && (
        <p class="headline">
          Melanoma <strong>{melanomaText}</strong>
        </p>
      )}
      <p class="small">
        Only the classifier gives the verdict and the advice. A model of features is less accurate,
        and its score is not on the same scale.
      </p>
    </section>
  );
}

interface Props {
  engine: Engine;
  file: PhotoSource;
  options: OptionsDocument;
  melanomaText?: string;
}

/** Any method of the catalogue, beside the one that does its job in the default analysis. */
export function Methods({ engine, file, options, melanomaText }: Props) {
  const name = chosenName.value;
  const files = filesByMethod.value[name] ?? NO_FILES;
  const method = METHODS.find((each) => each.name === name) ?? OWN;
  const waiting = (method.reference && !files.reference) || (method === OWN && !files.model);
  const shared = { engine, file, options };

  function choose(chosen: string) {
    chosenName.value = chosen;
  }

  function setFiles(chosen: Files) {
    filesByMethod.value = { ...filesByMethod.value, [name]: chosen };
  }

  return (
    <main class="research">
      <div class="method-choice fields">
        <label>
          Method
          <select value={name} onChange={({ currentTarget }) => choose(currentTarget.value)}>
            {FAMILIES.map((title) => (
              <optgroup key={title} label={title}>
                {METHODS.filter(({ family }) => family === title).map((each) => (
                  <option key={each.name}>{each.name}</option>
                ))}
              </optgroup>
            ))}
          </select>
        </label>
        <div>
          <h2>{method.summary}</h2>
          <p class="small">{method.details}</p>
          <p class="small">
            <cite>{method.citation}</cite>
          </p>
        </div>
      </div>
      {method.reference && (
        <>
          <p>This method needs {method.reference}.</p>
          <FileField
            label="Choose the reference"
            file={files.reference}
            onFile={(reference) => setFiles({ reference })}
          />
        </>
      )}
      {method === OWN && (
        <FileField
          label="Choose the ONNX file"
          file={files.model}
          onFile={(model) => setFiles({ model })}
        />
      )}
      <div class="panels">
        {!waiting && (
          <Panel key={`chosen ${name}`} title={name} method={name} files={files} {...shared} />
        )}
        {method.kind === "models" && <Verdict melanomaText={melanomaText} />}
        {method.default && method.default !== name && (
          <Panel
            key={method.default}
            title={`Default: ${method.default}`}
            method={method.default}
            {...shared}
          />
        )}
      </div>
    </main>
  );
}
