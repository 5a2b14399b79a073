// The parts that the screens share. Most are ways for a link to leave this page, or come into it.
import { onClick, onSubmit } from "../shared/action.js";
import { $, button, el, svg } from "../shared/dom.js";
import { present } from "../shared/patch.js";
import { RULES } from "./material.js";
import { encode } from "./qr/code.js";
import { scan } from "./qr/finder.js";

const QUIET_ZONE = 4;
const PAUSE_BETWEEN_FRAMES = 80;

export const addressOf = (fragment) =>
  location.origin + location.pathname.replace(/index\.html$/, "") + fragment;

export const section = (title, ...parts) =>
  el("section", { class: "card" }, el("h2", {}, title), present(parts));
export const folded = (title, ...parts) =>
  el("details", {}, el("summary", {}, title), present(parts));
/** A name in a sentence, whose direction of writing leaves the rest alone. */
export const named = (name) => el("bdi", {}, name);
export const rules = () =>
  el(
    "ol",
    { class: "rules" },
    RULES.map((rule) => el("li", {}, rule)),
  );

export function qrCode(address, label) {
  const rows = encode(address);
  if (!rows) return el("p", { class: "notice" }, "This is too long for a QR code. Send the link.");
  const bars = rows.flatMap((row, y) =>
    [...row.map(Number).join("").matchAll(/1+/g)].map(
      (run) => `M${run.index} ${y}h${run[0].length}v1h-${run[0].length}z`,
    ),
  );
  const side = rows.length + 2 * QUIET_ZONE;
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`;
  const path = svg("path", { d: bars.join("") });
  return svg("svg", { class: "qr", viewBox, role: "img", "aria-label": label }, path);
}

/** Give the buttons that send a text, and a field that holds it. `onSent` follows either. */
export function sender(text, label, onSent = () => {}) {
  const field = el("input", { readonly: "", value: text, "aria-label": label });
  field.onfocus = () => field.select();
  const status = el("span", { role: "status", class: "quiet" });
  const send = (work, done) => async () => {
    try {
      await work();
      status.textContent = done;
      await onSent();
    } catch (error) {
      if (error.name !== "AbortError") status.textContent = "That failed. Copy it from the field.";
    }
  };
  const share = send(() => navigator.share({ text }), "Shared.");
  const copy = send(() => navigator.clipboard.writeText(text), "Copied.");
  const keys = [navigator.share ? button("Share", share) : [], button("Copy", copy), field];
  return el("div", { class: "sender", role: "group", "aria-label": label }, keys.flat(), status);
}

/** Watch the camera until it shows a code, or until the dialog is closed, which gives null. */
async function watch(dialog, video) {
  const pen = el("canvas").getContext("2d", { willReadFrequently: true });
  while (dialog.open) {
    const { videoWidth: width, videoHeight: height } = video;
    if (width) {
      Object.assign(pen.canvas, { width, height });
      pen.drawImage(video, 0, 0);
      const text = scan(pen.getImageData(0, 0, width, height));
      if (text) return text;
    }
    await new Promise((resolve) => setTimeout(resolve, PAUSE_BETWEEN_FRAMES));
  }
  return null;
}

async function scanWithCamera() {
  const [dialog, video] = [$("#scanner"), $("#scanner video")];
  const wanted = { video: { facingMode: "environment", width: 1280, height: 720 } };
  const stream = await navigator.mediaDevices.getUserMedia(wanted).catch(() => {
    throw new Error("The camera did not start. Scan with your camera app, or paste the link.");
  });
  video.srcObject = stream;
  dialog.showModal();
  try {
    return await watch(dialog, video);
  } finally {
    dialog.close();
    for (const track of stream.getTracks()) track.stop();
  }
}

/** Give a form that passes `take` whatever is scanned or pasted. */
export function receiver(take) {
  const field = el("textarea", { name: "link", rows: 1, required: "", autocomplete: "off" });
  const scanner = button("Scan a code", null, { class: "primary" });
  const paste = el("div", { class: "row" }, el("label", {}, "Or paste a link", field));
  paste.append(el("button", {}, "Open"));
  const form = el("form", {}, scanner, paste);
  onSubmit(form, ({ link }) => take(link));
  const takeScanned = async () => {
    const text = await scanWithCamera();
    if (text) await take(text);
  };
  onClick(scanner, takeScanned, form);
  return form;
}
