/** LittleCMS, which the Python worker imports for the first photo that has an ICC profile. */
// @ts-expect-error: Emscripten's output comes without types
import * as lcms from "lcms-wasm";

/** From RGB or CMYK pixels to sRGB. Null if the profile is unusable. */
export type IccEngine = (
  pixels: Uint8Array,
  channelCount: 3 | 4,
  profile: Uint8Array,
) => Uint8Array | null;

const BAND_PIXELS = 65_536; // converted at a time, so that the library's heap stays small

export async function createIccEngine(wasmBinary: ArrayBuffer): Promise<IccEngine> {
  const library = await lcms.instantiate({ wasmBinary, locateFile: String });
  const srgb = library.cmsCreate_sRGBProfile();

  function createTransform(profile: Uint8Array, channelCount: number): number {
    // The package's own wrapper copies a profile to the stack, which a press's profile overflows.
    const address = library._malloc(profile.length);
    library.HEAPU8.set(profile, address);
    const source = library._cmsOpenProfileFromMem(address, profile.length);
    library._free(address);
    if (!source) return 0;
    const transform = library.cmsCreateTransform(
      source,
      channelCount === 4 ? lcms.TYPE_CMYK_8 : lcms.TYPE_RGB_8,
      srgb,
      lcms.TYPE_RGB_8,
      lcms.INTENT_PERCEPTUAL,
      lcms.cmsFLAGS_BLACKPOINTCOMPENSATION,
    );
    library.cmsCloseProfile(source);
    return transform;
  }

  return (pixels, channelCount, profile) => {
    const transform = createTransform(profile, channelCount);
    if (!transform) return null;
    const converted = new Uint8Array((3 * pixels.length) / channelCount);
    for (let start = 0; start * channelCount < pixels.length; start += BAND_PIXELS) {
      const band = pixels.subarray(start * channelCount, (start + BAND_PIXELS) * channelCount);
      converted.set(library.cmsDoTransform(transform, band, band.length / channelCount), 3 * start);
    }
    library.cmsDeleteTransform(transform);
    return converted;
  };
}
