import { batch, computed, effect, signal } from "@preact/signals";
import { sentence } from "../../components/format";
import type { Engine } from "../../engine/engine";
import { EnginePool } from "../../engine/pool";
import { settings as DEFAULT_SETTINGS, photoSuffixes } from "../../generated/catalogue.json";
import type { FeatureSet, StudyResults, StudySettings } from "../../generated/core";
import { RELEASE } from "../../state/reviewInputs";
import * as storage from "./storage";

type Progress = { text: string; share?: number };

const isTable = ({ name }: File) => /\.(csv|tsv|txt)$/i.test(name);
const isPhoto = ({ name }: File) =>
  !name.startsWith(".") && photoSuffixes.some((suffix) => name.toLowerCase().endsWith(suffix));
const getPath = (file: File & { path?: string }) =>
  (file.webkitRelativePath || file.path || file.name).replace(/^\.?\//, "");
const readTable = async (file: File) => ({ name: file.name, bytes: await file.arrayBuffer() });

/** Photos or their features, labels and settings, and the results of exactly those inputs. */
export class StudyStore {
  readonly photos = signal(new Map<string, File>());
  readonly labels = signal<storage.Table | undefined>(undefined);
  /** Chosen by the user, or measured from `photos`. */
  readonly features = signal<storage.Table | undefined>(undefined);
  readonly featureSets = signal<FeatureSet[]>(["hand-made"]);
  readonly settings = signal(DEFAULT_SETTINGS as StudySettings);
  readonly progress = signal<Progress | undefined>(undefined);
  readonly error = signal<string | undefined>(undefined);
  readonly results = signal<StudyResults | undefined>(undefined);
  readonly canKeep = signal(false);
  readonly isKept = signal(false);
  readonly isReady = computed(() => {
    const { selectors, classifiers } = this.settings.value;
    const hasPhotos = this.photos.value.size > 0;
    const hasFeatures = hasPhotos ? this.featureSets.value.length : this.features.value;
    return Boolean(hasFeatures && this.labels.value && selectors.length && classifiers.length);
  });
  /** Whether a reload would lose measurements. */
  hasUnsavedFeatures = false;
  readonly #measured = new Map<string, storage.Row>();
  #abort?: AbortController;

  constructor(private readonly engine: Engine) {
    effect(() => {
      const { labels, features, settings } = this;
      const study = { labels: labels.value, features: features.value, settings: settings.value };
      if (this.isKept.value) storage.writeStudy(study).catch(this.#failToKeep);
    });
    addEventListener("beforeunload", (event) => {
      if (this.hasUnsavedFeatures && !this.isKept.peek()) event.preventDefault();
    });
    this.#restore().catch(this.#failToKeep);
  }

  /** Changes an input, which ends a run and withdraws the results. */
  change(update: () => void): void {
    this.#abort?.abort();
    batch(() => {
      this.progress.value = this.error.value = this.results.value = undefined;
      update();
    });
  }

  cancel = () => this.change(() => undefined);

  add = async (files: File[]) => {
    const [tables, photos] = [files.filter(isTable), files.filter(isPhoto)];
    const labels = tables.length === 1 && tables[0] && (await readTable(tables[0]));
    this.change(() => {
      if (photos.length) {
        this.photos.value = new Map(photos.map((file) => [getPath(file), file]));
        this.features.value = undefined;
      }
      if (labels) this.labels.value = labels;
      else if (tables.length)
        this.error.value = "There are several tables. Choose the one with the labels.";
      else if (!photos.length) this.error.value = "These are neither images nor a CSV file.";
    });
  };

  async chooseFeatures(file: File): Promise<void> {
    const features = await readTable(file);
    this.change(() => {
      this.photos.value = new Map();
      this.features.value = features;
    });
  }

  setKept(isKept: boolean): void {
    this.isKept.value = isKept;
    (isKept ? storage.writeRows(this.#measured) : storage.eraseStudy()).catch(this.#failToKeep);
  }

  async run(): Promise<void> {
    this.cancel();
    this.#abort = new AbortController();
    const { signal } = this.#abort;
    const outcome = await this.#crossValidate(signal).catch((error: Error) => error);
    if (signal.aborted) return;
    this.change(() => {
      if (outcome instanceof Error) this.error.value = sentence(outcome.message);
      else this.results.value = outcome;
    });
  }

  #failToKeep = ({ message, name }: Error) => {
    this.isKept.value = false;
    this.error.value = `The study could not be kept on this device: ${message || name}`;
  };

  async #restore(): Promise<void> {
    this.canKeep.value = await storage.isStorageAllowed();
    const stored = this.canKeep.value && (await storage.readStudy());
    if (!stored) return;
    for (const entry of stored.measured) this.#measured.set(...entry);
    batch(() => {
      this.labels.value ??= stored.study?.labels;
      if (!this.photos.value.size) this.features.value ??= stored.study?.features;
      this.settings.value = { ...this.settings.value, ...stored.study?.settings };
      this.isKept.value = true;
    });
  }

  async #measurePhoto(name: string, engine: Engine, signal: AbortSignal): Promise<storage.Row> {
    const photo = this.photos.value.get(name) as File;
    const row: storage.Row = {};
    for (const featureSet of this.featureSets.value) {
      const key = JSON.stringify([RELEASE, featureSet, name, photo.size, photo.lastModified]);
      let cells = this.#measured.get(key);
      if (!cells) {
        const values = { photo, name, feature_set: featureSet };
        cells = await engine.call("measure_features", values, { signal });
        this.#measured.set(key, cells);
        this.hasUnsavedFeatures = true;
        if (this.isKept.value) await storage.writeRows([[key, cells]]).catch(this.#failToKeep);
      }
      Object.assign(row, cells);
    }
    return row;
  }

  /** Returns the photos that have no label, and so were not measured. */
  async #measurePhotos(labels: Blob, signal: AbortSignal): Promise<string[]> {
    const paths = [...this.photos.value.keys()];
    const matches = await this.engine.call("match_photos", { labels, paths }, { signal });
    const total = matches.labelled.length;
    let startedCount = 0;
    const rows = await new EnginePool(this.engine).map(matches.labelled, (name, engine) => {
      signal.throwIfAborted();
      const text = `Measuring image ${startedCount + 1} of ${total}`;
      this.progress.value = { text, share: startedCount++ / total };
      return this.#measurePhoto(name, engine, signal);
    });
    const table = await this.engine.call("write_feature_table", { rows }, { signal });
    const features = await readTable(new File([table], "features.csv"));
    signal.throwIfAborted();
    this.features.value = features;
    return matches.unlabelled;
  }

  async #crossValidate(signal: AbortSignal): Promise<StudyResults> {
    this.progress.value = { text: "Loading scikit-learn, about 30 MB, and reading the labels" };
    const labels = new Blob([this.labels.value?.bytes ?? ""]);
    const unlabelled = this.photos.value.size ? await this.#measurePhotos(labels, signal) : [];
    const table = new Blob([this.features.value?.bytes ?? ""]);
    return this.engine.call(
      "cross_validate",
      { table, labels, settings: this.settings.value, unlabelled },
      {
        signal,
        onProgress: (progress) => {
          if (progress.kind !== "fold") return;
          const { done, total } = progress;
          const text = done < total ? `Fold ${done + 1} of ${total}` : "Fitting the best recipe";
          this.progress.value = { text, share: done / total };
        },
      },
    );
  }
}
