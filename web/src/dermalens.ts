/** The embedding API. It analyses photos in workers, under the caller's own policy. */

import { defineElement } from "./embedding/element";
import { Engine } from "./engine/engine";
import type { MethodFiles, OnLoading } from "./engine/messages";
import type { Application, OptionsDocument, Progress, Result, Stage } from "./generated/core";
import { urls } from "./generated/urls";

export type { DermaLens } from "./embedding/element";
export type { Shared } from "./embedding/protocol";

export type { Loading } from "./engine/messages";
export type { Analysed, Application, Applied, Refused, Result, Stage } from "./generated/core";

/** An answer of undefined is no answer. */
export interface Options extends Omit<OptionsDocument, "history" | "findings"> {
  history?: Partial<OptionsDocument["history"]>;
  findings?: Partial<OptionsDocument["findings"]>;
}

defineElement(import.meta.url);

export interface AnalyserSettings {
  /** Where the site's `assets/` folder is served. By default, beside this module. */
  assets?: string | URL;
  onLoading?: OnLoading;
}

export interface AnalyseOptions extends Options {
  signal?: AbortSignal;
  onStage?: (stage: Stage) => void;
}

export interface ApplyOptions extends Options, MethodFiles {
  signal?: AbortSignal;
}

export interface Analyser {
  /** Resolves with a refusal too. Calls wait their turn. */
  analyse(image: Blob, options?: AnalyseOptions): Promise<Result>;
  /** Runs one of the catalogue's preprocessors, segmenters, features or models. */
  apply(method: string, image: Blob, options?: ApplyOptions): Promise<Application>;
  /** Ends the workers and frees their memory. Unfinished calls reject. */
  close(): void;
}

function checked(image: Blob): Blob {
  if (typeof image?.arrayBuffer !== "function")
    throw new TypeError("The image must be a Blob or a File.");
  return image;
}

/** Resolves once Python and the small network run; the classifier may still be on its way. */
export async function createAnalyser(settings: AnalyserSettings = {}): Promise<Analyser> {
  const folder = settings.assets && `${settings.assets}`.replace(/\/?$/, "/");
  const moved = Object.keys(urls).map((file) => [
    file,
    new URL(`${folder}${file}`, location.href).href,
  ]);
  const engine = new Engine(folder ? Object.fromEntries(moved) : urls, {
    onLoading: settings.onLoading,
  });
  await engine.start();
  return {
    async analyse(image, { signal, onStage, ...options } = {}) {
      const values = { photo: checked(image), options: options as OptionsDocument };
      const onProgress = (progress: Progress) =>
        progress.kind === "stage" && onStage?.(progress.stage);
      return (await engine.call("analyse_photo", values, { signal, onProgress })).result;
    },
    async apply(method, image, { signal, reference, model, ...options } = {}) {
      const values = {
        method,
        photo: checked(image),
        options: options as OptionsDocument,
        reference,
      };
      return engine.call("apply_method", values, { signal, ownModel: model });
    },
    close: () => engine.close(),
  };
}
