// Following a camera or a shared window. A reading counts once a recent frame agrees with it.
import { newCanvas, pixelsOf, read, release, snapshot } from "./snapshots.js";

const PAUSE_MILLISECONDS = 250;
const RECENT_FRAMES = 3;
const SKETCH = { side: 160, noise: 8 }; // In pixels, and in levels of 255.
const CAMERA = { facingMode: "environment", width: { ideal: 1920 }, height: { ideal: 1080 } };
const REFUSALS = {
  NotAllowedError: "The browser was not allowed to look. Allow it, or give a picture.",
  NotFoundError: "There is no camera here. Give a picture instead.",
  NotReadableError: "Another program is using the camera. Close it, and try again.",
};

const devices = navigator.mediaDevices;
/** Each is missing where the browser has no such thing, as on a page without HTTPS. */
export const SOURCES = {
  camera: devices?.getUserMedia && (() => devices.getUserMedia({ video: CAMERA })),
  window: devices?.getDisplayMedia && (() => devices.getDisplayMedia({ video: { frameRate: 5 } })),
};

const pause = () => new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
/** What a reading says of the game. Pairs are left out, since they flicker from frame to frame. */
const gistOf = (reading) =>
  JSON.stringify(
    ["words", "log", "password", "attempts_left", "refilled_after", "duds_removed", "doubtful"].map(
      (part) => reading[part],
    ),
  );

/** Give {sketch, reading}. A scene that has not changed since `earlier` is not read again. */
async function lookAt(video, canvases, earlier) {
  const size = [video.videoWidth, video.videoHeight];
  const sketch = pixelsOf(snapshot(canvases.sketch, video, ...size, SKETCH.side)).data;
  const isAsBefore = (level, at) => Math.abs(level - earlier.sketch[at]) <= SKETCH.noise;
  if (earlier && sketch.every(isAsBefore)) return earlier;
  const reading = await read(snapshot(canvases.frame, video, ...size)).catch((error) => {
    if (error.name !== "Unreadable") throw error;
  });
  return { sketch, reading };
}

export class Follower {
  #turn = 0;

  /** `onReading` gets each new reading with its canvas, and `onStatus` a sentence or null. */
  constructor({ video, onReading, onStatus }) {
    Object.assign(this, { video, onReading, onStatus });
  }

  stop() {
    this.#turn += 1;
    for (const track of this.video.srcObject?.getTracks() ?? []) track.stop();
    this.video.srcObject = null;
    this.onStatus(null);
  }

  /** Follow one of the SOURCES until it ends or is stopped. */
  async follow(source) {
    this.stop();
    const turn = this.#turn;
    // Safari gives a wake lock only straight after a tap, which the camera's prompt outlasts.
    const awake = navigator.wakeLock?.request("screen").catch(() => null);
    const canvases = { sketch: newCanvas(), frame: newCanvas() };
    let stream;
    try {
      stream = await source().catch((error) => {
        throw new Error(REFUSALS[error.name] ?? error.message);
      });
      const isOn = () => turn === this.#turn && stream.active;
      if (!isOn()) return;
      this.video.srcObject = stream;
      this.onStatus("Looking for a terminal…");
      await this.#watch(isOn, canvases);
    } finally {
      for (const track of stream?.getTracks() ?? []) track.stop();
      if (turn === this.#turn) this.stop();
      Object.values(canvases).forEach(release);
      (await awake)?.release();
    }
  }

  async #watch(isOn, canvases) {
    let [look, recent, taken] = [null, [], null];
    for (; isOn(); await pause()) {
      if (!this.video.videoWidth) continue;
      look = await lookAt(this.video, canvases, look);
      const { reading } = look;
      if (!isOn()) return;
      const gist = reading ? gistOf(reading) : null;
      const isSteady = gist !== null && recent.includes(gist);
      recent = [...recent, gist].slice(-RECENT_FRAMES);
      if (!reading) this.onStatus("Looking for a terminal…");
      else if (reading.doubtful || !isSteady) this.onStatus("Hold still, or come closer…");
      else this.onStatus("Following. Play on.");
      if (isSteady && gist !== taken) {
        taken = gist;
        await this.onReading(reading, canvases.frame);
      }
    }
  }
}
