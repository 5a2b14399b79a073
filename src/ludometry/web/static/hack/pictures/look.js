// From a file or a frame of video to a reading, and to a copy of the picture to show.
import { inWorker } from "../workers.js";

const LONGEST_SIDE = 2400;
const MOST_BYTES = 100e6;
const MOST_PIXELS = 100e6;
const readPixels = inWorker(new URL("worker.js", import.meta.url), "read");

/** Draw an image or a video on a canvas that is small enough for the reader. */
export function snapshot(source, width, height, longestSide = LONGEST_SIDE) {
  const scale = Math.min(1, longestSide / Math.max(width, height));
  const canvas = document.createElement("canvas");
  canvas.width = Math.max(1, Math.round(scale * width));
  canvas.height = Math.max(1, Math.round(scale * height));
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
    return snapshot(image, image.width, image.height);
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
