/** What `hosts/browser/sources.py` imports as `decoders`. Each part loads on first use. */
import type { Remote } from "comlink";
import type { Urls } from "../engine/messages";
import { inWorker } from "../engine/spawn";
import type { DecodersWorker } from "./decoders";
import { Downloader } from "./download";
import type { IccEngine } from "./icc";
import type { TranscodedFormat, TranscoderWorker } from "./transcoder";

export function createCodecs(urls: Urls) {
  const findUrl = (name: string) =>
    Object.entries(urls).find(([file]) => file.startsWith(`${name}-`))?.[1];
  let iccEngine: IccEngine | undefined;

  return {
    decode: (codec: "heic" | "avif", file: Blob, reduction: number) =>
      inWorker(findUrl("decoders"), (worker: Remote<DecodersWorker>) =>
        worker.decode(urls, codec, file, reduction),
      ),

    transcode: (format: TranscodedFormat, file: Uint8Array, frameIndex: number) =>
      inWorker(findUrl("transcoder"), (worker: Remote<TranscoderWorker>) =>
        worker.transcode(urls, format, file, frameIndex),
      ),

    async loadIccEngine(): Promise<IccEngine> {
      if (iccEngine) return iccEngine;
      const [module, wasm] = await Promise.all([
        import(`${findUrl("icc")}`) as Promise<typeof import("./icc")>,
        new Downloader(urls).fetchContent("lcms"),
      ]);
      iccEngine = await module.createIccEngine(wasm);
      return iccEngine;
    },
  };
}
