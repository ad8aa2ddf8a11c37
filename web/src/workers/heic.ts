/** Decodes a HEIC through libheif's C API: a row of tiles at a time if it is to be reduced. */

export type Pixels = Pick<ImageData, "width" | "height" | "data">;

type CFunction = (...values: number[]) => number;
export type Libheif = Record<`_${string}`, CFunction> & {
  HEAPU8: Uint8Array;
  HEAPU32: Uint32Array;
};

/** Where a decoded tile's pixels lie in libheif's heap. */
interface Tile {
  image: number;
  address: number;
  stride: number;
}

// From heif_image.h.
const COLORSPACE_RGB = 1;
const CHROMA_INTERLEAVED_RGB = 10;
const CHROMA_INTERLEAVED_RGBA = 11;
const CHANNEL_INTERLEAVED = 10;
const IGNORE_TRANSFORMATIONS_OFFSET = 1; // in `heif_decoding_options`
const OUTPUT_BYTES = 128; // holds a `heif_error` or a `heif_image_tiling`

class HeicReader {
  private readonly error: number;
  private readonly output: number;
  private readonly options: number;
  private readonly handle: number;
  readonly channelCount: number;

  constructor(
    private readonly library: Libheif,
    file: Uint8Array,
  ) {
    this.error = this.call("malloc", OUTPUT_BYTES);
    this.output = this.call("malloc", OUTPUT_BYTES);
    const address = this.call("malloc", file.length);
    library.HEAPU8.set(file, address);
    // The core crops and turns the image: libheif misplaces the tiles of a turned grid.
    this.options = this.call("heif_decoding_options_alloc");
    library.HEAPU8[this.options + IGNORE_TRANSFORMATIONS_OFFSET] = 1;
    const context = this.call("heif_context_alloc");
    this.callChecked(
      "heif_context_read_from_memory_without_copy",
      context,
      address,
      file.length,
      0,
    );
    this.callChecked("heif_context_get_primary_image_handle", context, this.output);
    this.handle = this.readWord(this.output);
    this.channelCount = this.call("heif_image_handle_has_alpha_channel", this.handle) ? 4 : 3;
  }

  private call(name: string, ...values: number[]): number {
    return (this.library[`_${name}`] as CFunction)(...values);
  }

  /** In WebAssembly, a returned struct is written to an extra first argument. */
  private callChecked(name: string, ...values: number[]): void {
    this.call(name, this.error, ...values);
    const code = this.readWord(this.error);
    if (code) throw new Error(`${name} failed with heif_error_code ${code}.`);
  }

  private readWord(address: number, index = 0): number {
    return this.library.HEAPU32[address / 4 + index] as number;
  }

  /** The fields of `heif_image_tiling`. Without `useTiles`, the whole image is one tile. */
  getLayout(useTiles: boolean) {
    const width = this.call("heif_image_handle_get_ispe_width", this.handle);
    const height = this.call("heif_image_handle_get_ispe_height", this.handle);
    const whole = { columnCount: 1, rowCount: 1, tileWidth: width, tileHeight: height };
    const layout = { ...whole, width, height, isTiled: false };
    // A tile comes without the alpha channel of its grid.
    if (!useTiles || this.channelCount === 4) return layout;
    this.callChecked("heif_image_handle_get_image_tiling", this.handle, 0, this.output);
    const field = (index: number) => this.readWord(this.output, index);
    if (field(1) * field(2) === 1) return layout;
    const grid = { columnCount: field(1), rowCount: field(2), isTiled: true };
    const tile = { tileWidth: field(3), tileHeight: field(4) };
    return { ...layout, ...grid, ...tile };
  }

  decodeTile(position?: [column: number, row: number]): Tile {
    const chroma = this.channelCount === 4 ? CHROMA_INTERLEAVED_RGBA : CHROMA_INTERLEAVED_RGB;
    const name = position ? "heif_image_handle_decode_image_tile" : "heif_decode_image";
    this.callChecked(
      name,
      this.handle,
      this.output,
      COLORSPACE_RGB,
      chroma,
      this.options,
      ...(position ?? []),
    );
    const image = this.readWord(this.output);
    const address = this.call("heif_image_get_plane", image, CHANNEL_INTERLEAVED, this.output);
    return { image, address, stride: this.readWord(this.output) };
  }

  releaseTile({ image }: Tile): void {
    this.call("heif_image_release", image);
  }
}

/** Averages blocks of `factor` x `factor` pixels into RGBA, as Pillow's `Image.reduce` does. */
function createReducer(width: number, height: number, channelCount: number, factor: number) {
  const size = { width: Math.ceil(width / factor), height: Math.ceil(height / factor) };
  const data = new Uint8ClampedArray(4 * size.width * size.height).fill(255);
  const sums = new Uint16Array(width * channelCount);

  function addRow(row: Uint8Array, y: number): void {
    for (let index = 0; index < sums.length; index++) {
      sums[index] = (sums[index] as number) + (row[index] as number);
    }
    const rowCount = (y % factor) + 1;
    if (rowCount < factor && y < height - 1) return;
    let target = 4 * size.width * Math.floor(y / factor);
    for (let x = 0; x < width; x += factor, target += 4) {
      const columnCount = Math.min(factor, width - x);
      for (let channel = 0; channel < channelCount; channel++) {
        let sum = 0;
        for (let column = x; column < x + columnCount; column++) {
          sum += sums[column * channelCount + channel] as number;
        }
        data[target + channel] = Math.round(sum / (rowCount * columnCount));
      }
    }
    sums.fill(0);
  }

  return { pixels: { ...size, data }, addRow };
}

/** Throws for a damaged file. It frees only the tiles: the caller discards `library` afterwards. */
export function decodeHeic(library: Libheif, file: Uint8Array, reduction: number): Pixels {
  const reader = new HeicReader(library, file);
  const { channelCount } = reader;
  const layout = reader.getLayout(reduction > 1);
  const { pixels, addRow } = createReducer(layout.width, layout.height, channelCount, reduction);
  const tileRowBytes = layout.tileWidth * channelCount;
  const row = new Uint8Array(layout.columnCount * tileRowBytes);
  for (let rowIndex = 0; rowIndex < layout.rowCount; rowIndex++) {
    const tiles = Array.from({ length: layout.columnCount }, (_, columnIndex) =>
      reader.decodeTile(layout.isTiled ? [columnIndex, rowIndex] : undefined),
    );
    const top = rowIndex * layout.tileHeight;
    for (let y = top; y < Math.min(top + layout.tileHeight, layout.height); y++) {
      for (const [index, { address, stride }] of tiles.entries()) {
        const start = address + (y - top) * stride;
        row.set(library.HEAPU8.subarray(start, start + tileRowBytes), index * tileRowBytes);
      }
      addRow(row, y);
    }
    for (const tile of tiles) reader.releaseTile(tile);
  }
  return pixels;
}
