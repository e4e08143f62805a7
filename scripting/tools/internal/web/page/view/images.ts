import { address } from "../connection";

/** The project's images. Each is fetched when it is first drawn, and again after it is saved. */
export class Images {
  /** A bitmap is missing until the first fetch of its path has ended. */
  private readonly known = new Map<string, { version: number; bitmap?: ImageBitmap }>();
  private versions = new Map<string, number>();

  /** arrived is called when the picture would look different. */
  constructor(
    private readonly arrived: () => void,
    private readonly warn: (text: string) => void,
  ) {}

  /** Takes how many times each file has changed. */
  setVersions(versions: Record<string, number>): void {
    this.versions = new Map(Object.entries(versions));
    this.arrived();
  }

  /** Gives an image, or the last good one while a newer one is on its way or is broken. */
  get(path: string): ImageBitmap | undefined {
    const version = this.versions.get(path) ?? 0;
    const last = this.known.get(path);
    if (last?.version !== version) void this.load(path, version, last?.bitmap);
    return last?.bitmap;
  }

  private async load(path: string, version: number, last: ImageBitmap | undefined): Promise<void> {
    const entry = { version, bitmap: last };
    this.known.set(path, entry);
    try {
      entry.bitmap = path === "" ? await squares("#fff", "#fff") : await fetchImage(path);
    } catch (error) {
      // An editor's save can be several writes, and only the last one counts.
      if (this.known.get(path) === entry) this.warn(`The page cannot show ${path}: ${(error as Error).message}`);
      entry.bitmap ??= await squares("#f0f", "#222");
    }
    this.arrived();
  }
}

async function fetchImage(path: string): Promise<ImageBitmap> {
  const response = await fetch(address("/asset", { path }));
  if (!response.ok) throw new Error((await response.text()).trim());
  // Premultiplied, or smoothing would bring in the colour of clear pixels.
  return createImageBitmap(await response.blob(), { premultiplyAlpha: "premultiply" });
}

/** Makes a chequerboard, which stands in for an image. */
function squares(even: string, odd: string): Promise<ImageBitmap> {
  const canvas = new OffscreenCanvas(64, 64);
  const pen = canvas.getContext("2d");
  for (let i = 0; pen && i < 64; i++) {
    const [column, row] = [i % 8, Math.floor(i / 8)];
    pen.fillStyle = (column + row) % 2 === 0 ? even : odd;
    pen.fillRect(column * 8, row * 8, 8, 8);
  }
  return createImageBitmap(canvas);
}
