// From a file or a frame of video to a reading, and to a copy of the picture to show.
import { inWorker } from "../workers.js";

const LONGEST_SIDE = 2400;
const MOST_BYTES = 100e6;
const MOST_PIXELS = 100e6;
const readPixels = inWorker(new URL("worker.js", import.meta.url), "read");

export const newCanvas = () => document.createElement("canvas");

/** Free a canvas at once. Safari allows a page few, and is slow to take back those let go. */
export const release = (canvas) => Object.assign(canvas, { width: 0, height: 0 });

/** Draw an image or a video on a canvas, small enough for the reader. */
export function snapshot(canvas, source, width, height, longestSide = LONGEST_SIDE) {
  const scale = Math.min(1, longestSide / Math.max(width, height));
  for (const [side, full] of Object.entries({ width, height })) {
    const pixels = Math.max(1, Math.round(scale * full));
    if (canvas[side] !== pixels) canvas[side] = pixels;
  }
  const context = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
  context.imageSmoothingQuality = "high";
  context.drawImage(source, 0, 0, canvas.width, canvas.height);
  return canvas;
}

/** The browser turns a photo upright as it decodes it. */
export async function snapshotOfFile(file) {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is too large: the limit is 100 MB.`);
  const image = await createImageBitmap(file).catch(() => {
    throw new Error(`This browser cannot open ${file.name} as a picture. Give a JPEG or a PNG.`);
  });
  try {
    if (image.width * image.height > MOST_PIXELS) {
      throw new Error(`${file.name} is too large: the limit is 100 megapixels.`);
    }
    return snapshot(newCanvas(), image, image.width, image.height);
  } finally {
    image.close();
  }
}

export const pixelsOf = (canvas) =>
  canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);

/** Give the reading, or null if another picture has taken this one's place meanwhile. */
export function read(canvas) {
  const { data, width, height } = pixelsOf(canvas);
  return readPixels({ data, width, height });
}

export const asJpeg = (canvas) =>
  new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.9));
