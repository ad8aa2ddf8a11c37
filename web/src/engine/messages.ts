/** What passes between the page and the workers, beside the core's own generated types. */
import type { Calls, Progress } from "../generated/core";

export type CallName = keyof Calls;
export type Arguments<Name extends CallName> = Calls[Name]["arguments"];
export type Reply<Name extends CallName> = Calls[Name]["reply"];

/** Bytes of the runtimes and networks. */
export interface Loading {
  loaded: number;
  total: number;
}
export type OnLoading = (loading: Loading) => void;

export interface CallOptions {
  /** Ends the call at its next stage. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** The ONNX file that the core asks for as `OWN_MODEL`. */
  ownModel?: Blob;
}

export interface MethodFiles {
  /** The second photo that `flat-field` and `colour-checker` need. */
  reference?: Blob;
  /** A file from `dermalens train`, for the method `own`. */
  model?: Blob;
}

export interface Tensor {
  name: string;
  dims: readonly number[];
  data: Float32Array;
}

/** Where each file of `assets/` is. A bundler may have moved and renamed them. */
export type Urls = Record<string, string>;
