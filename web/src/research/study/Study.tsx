import { asChoices, Checks, Choice, Quantity } from "../../components/Fields";
import { Icon } from "../../components/Icon";
import { Busy } from "../../components/Status";
import { save } from "../../components/save";
import { names } from "../../generated/catalogue.json";
import type { FeatureSet, StudySettings } from "../../generated/core";
import type { StudyStore } from "./studyStore";

type Props = { study: StudyStore };
const TABLE_TYPES = { accept: ".csv,.tsv,.txt" };
const FEATURE_SETS: FeatureSet[] = ["hand-made", "embedding"];

function Picker(props: {
  label: string;
  status: string;
  attributes: object;
  onFiles(files: [File, ...File[]]): void;
}) {
  const handleChange = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    const [first, ...others] = input.files ?? [];
    if (first) props.onFiles([first, ...others]);
    input.value = "";
  };
  return (
    <label class="picker">
      <span>{props.label}</span>
      <input type="file" {...props.attributes} onChange={handleChange} />
      <bdi>{props.status}</bdi>
    </label>
  );
}

function Files({ study }: Props) {
  const photoCount = study.photos.value.size;
  return (
    <section class="card">
      <h3>Images and labels</h3>
      <p class="small">
        Drop a folder and a CSV file here. The table needs an image's name and its diagnosis, such
        as MEL or NV. Add a column <code>lesion_id</code> or <code>patient_id</code> if a lesion or
        patient has several images.
      </p>
      <Picker
        label="Choose a folder"
        status={photoCount ? `${photoCount} images` : "No images yet"}
        attributes={{ webkitdirectory: true }}
        onFiles={study.add}
      />
      <Picker
        label="Choose the labels"
        status={study.labels.value?.name ?? "No labels yet"}
        attributes={TABLE_TYPES}
        onFiles={study.add}
      />
      <Picker
        label="Use saved features"
        status={(!photoCount && study.features.value?.name) || "Instead of a folder"}
        attributes={TABLE_TYPES}
        onFiles={([file]) => study.chooseFeatures(file)}
      />
      {study.canKeep.value && (
        <div class="checks">
          <label>
            <input
              type="checkbox"
              checked={study.isKept.value}
              onChange={({ currentTarget }) => study.setKept(currentTarget.checked)}
            />
            Keep the features and labels on this device, so that a reload does not lose them
          </label>
        </div>
      )}
    </section>
  );
}

function Recipes({ study }: Props) {
  const settings = study.settings.value;
  const update = (changes: Partial<StudySettings>) =>
    study.change(() => {
      study.settings.value = { ...settings, ...changes };
    });
  const chooseFeatureSets = (sets: string[]) =>
    study.change(() => {
      study.featureSets.value = sets as FeatureSet[];
    });
  return (
    <section class="card">
      <h3>What to compare</h3>
      <div class="fields">
        <Choice
          label="Target"
          choices={{ melanoma: "Melanoma", cancer: "Any skin cancer" }}
          value={settings.target}
          onChange={(target) => update({ target })}
        />
        <Choice
          label="Validation"
          choices={asChoices(names.validations)}
          value={settings.validation}
          onChange={(validation) => update({ validation })}
        />
        <Choice
          label="Balancing"
          choices={asChoices(names.balancers)}
          value={settings.balancer}
          onChange={(balancer) => update({ balancer })}
        />
        <Quantity
          label="Most features to keep"
          range={[1, 1000]}
          value={settings.keep}
          onChange={(keep) => keep && update({ keep: Math.round(keep) })}
        />
      </div>
      {(study.photos.value.size > 0 || !study.features.value) && (
        <Checks
          label="Features (the classifier's embedding works best with “all” and “svm”)"
          choices={FEATURE_SETS}
          values={study.featureSets.value}
          onChange={chooseFeatureSets}
        />
      )}
      <Checks
        label="Selectors"
        choices={names.selectors}
        values={settings.selectors}
        onChange={(selectors) => update({ selectors })}
      />
      <Checks
        label="Classifiers"
        choices={names.classifiers}
        values={settings.classifiers}
        onChange={(classifiers) => update({ classifiers })}
      />
      <Checks
        label="Also use, from the labels"
        choices={["age", "sex", "site"]}
        values={settings.patient}
        onChange={(patient) => update({ patient })}
      />
    </section>
  );
}

function Downloads({ study }: Props) {
  const [results, features] = [study.results.value, study.features.value];
  function saveFeatures(bytes: ArrayBuffer) {
    save(bytes, "features.csv");
    study.hasUnsavedFeatures = false;
  }
  return (
    <>
      {results && (
        <>
          <button type="button" onClick={() => save(results.report, "report.html")}>
            <Icon name="save" /> Report
          </button>
          <button type="button" onClick={() => save(results.model, "model.onnx")}>
            <Icon name="save" /> Model
          </button>
        </>
      )}
      {features && (
        <button type="button" onClick={() => saveFeatures(features.bytes)}>
          <Icon name="save" /> Features
        </button>
      )}
    </>
  );
}

/** Cross-validates classifiers on the user's own images. */
export function Study({ study }: Props) {
  const [progress, error, results] = [study.progress.value, study.error.value, study.results.value];
  return (
    <main class="research">
      <div>
        <h2>Study your own images</h2>
        <p class="small">
          The features are measured, and classifiers are compared by cross-validation, on this
          device. Nothing is uploaded.
        </p>
      </div>
      <div class="panels">
        <Files study={study} />
        <Recipes study={study} />
      </div>
      <div class="actions">
        {progress ? (
          <button type="button" onClick={study.cancel}>
            Cancel
          </button>
        ) : (
          <button
            type="button"
            class="primary"
            disabled={!study.isReady.value}
            onClick={() => study.run()}
          >
            Cross-validate
          </button>
        )}
        <Downloads study={study} />
      </div>
      <div aria-live="polite">{progress && <Busy {...progress} />}</div>
      {error && (
        <p class="card failure" role="alert">
          {error}
        </p>
      )}
      {results && <iframe class="report" title="The report" sandbox="" srcdoc={results.report} />}
    </main>
  );
}
