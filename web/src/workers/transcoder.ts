/** The worker that turns a TIFF page or a JPEG 2000 image into a TIFF that Pillow can decode. */
import {
  ColorSpace,
  ColorType,
  CompressionMethod,
  ImageMagick,
  Interlace,
  initializeImageMagick,
  MagickFormat,
  MagickReadSettings,
} from "@imagemagick/magick-wasm";
import { expose, transfer } from "comlink";
import type { Urls } from "../engine/messages";
import { Downloader } from "./download";

export type TranscodedFormat = "TIFF" | "J2K" | "JP2";

const worker = {
  /** Keeps the colour model, profile and orientation. Null for a damaged file. */
  async transcode(urls: Urls, format: TranscodedFormat, file: Uint8Array, frameIndex: number) {
    const wasm = await new Downloader(urls).fetchContent("imagemagick");
    await initializeImageMagick(await WebAssembly.compile(wasm));
    try {
      const settings = new MagickReadSettings({ format, frameIndex, frameCount: 1 });
      const plain = ImageMagick.read(file, settings, (image) => {
        // ImageMagick labels a planar RGB TIFF as greyscale, and would write it so.
        if (image.colorSpace === ColorSpace.sRGB) {
          image.colorType = image.hasAlpha ? ColorType.TrueColorAlpha : ColorType.TrueColor;
        }
        image.depth = 8;
        image.settings.compression = CompressionMethod.NoCompression;
        image.settings.interlace = Interlace.NoInterlace;
        return image.write(MagickFormat.Tiff, (bytes) => bytes.slice());
      });
      return transfer(plain, [plain.buffer]);
    } catch {
      return null;
    }
  },
};

export type TranscoderWorker = typeof worker;
expose(worker);
