// The picture reader, off the page's own thread.
import { readScreen } from "../reader/read.js";
import { serve } from "../workers.js";

let weights;

async function loadWeights() {
  const reply = await fetch(new URL("../glyphs.bin", import.meta.url)).catch(() => null);
  if (!reply?.ok) throw new Error("The reader did not load. Check the connection, and try again.");
  return reply.arrayBuffer();
}

async function read(pixels) {
  weights ??= await loadWeights();
  return readScreen(pixels, weights);
}

serve({ read });
