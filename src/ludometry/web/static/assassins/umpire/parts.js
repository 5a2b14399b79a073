// Times and small pieces that the umpire's views share.
import { onClick } from "../../shared/action.js";
import { button, el } from "../../shared/dom.js";
import { asUmpire } from "../secret.js";

const WALL_CLOCK = {
  weekday: "short",
  day: "numeric",
  month: "short",
  hour: "2-digit",
  minute: "2-digit",
  timeZone: "UTC",
};
const THIS_YEAR = new Intl.DateTimeFormat("en-GB", WALL_CLOCK);
const OTHER_YEAR = new Intl.DateTimeFormat("en-GB", { ...WALL_CLOCK, year: "numeric" });
const drawn = new WeakMap();

/** Show a time as the game's own clocks do, wherever this browser is. */
export function moment(time) {
  const date = new Date(`${time.slice(0, 16)}Z`);
  return (date.getUTCFullYear() === new Date().getFullYear() ? THIS_YEAR : OTHER_YEAR).format(date);
}

export const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** Give the form in which text is searched, without case or accents. */
export const searchable = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Make a test of whether searchable text holds every word that was typed. */
export function matcher(typed) {
  const words = searchable(typed).split(/\s+/);
  return (text) => words.every((word) => text.includes(word));
}

export const addressOf = (name) => `#player=${encodeURIComponent(name)}`;
export const linkTo = (name) => el("a", { href: addressOf(name) }, name);
export const linksTo = (names) => names.flatMap((name, at) => [at ? ", " : "", linkTo(name)]);

/** Make a button. An error goes in `near`, which must outlast any redrawing of the button. */
export const action = (text, work, near, attributes) =>
  onClick(button(text, null, attributes), work, near);

/** Refill an element only if the `facts` that it shows have changed, so that focus stays put. */
export function redraw(element, facts, build) {
  const text = JSON.stringify(facts);
  if (drawn.get(element) === text) return;
  drawn.set(element, text);
  element.replaceChildren(...build());
}

export function tagsOf(player) {
  const tags = [
    [!player.alive, "out", "grey"],
    [player.police, "police", "blue"],
    [player.paused, "paused", "blue"],
    [player.stunned_until, "stunned", "blue"],
    [player.overdue, "overdue", "red"],
    [player.open && player.open !== "overdue", player.open, "red"],
  ];
  return tags.filter(([applies]) => applies).map(([, text, colour]) => tag(text, colour));
}

export const tag = (text, colour) => el("span", { class: `tag ${colour}` }, text);

/** One line of a list of things in time, with perhaps a button. */
export function timed(time, content, ...after) {
  return el("li", { class: "timed" }, el("div", {}, el("small", {}, time), content), after);
}

export function copyable(link) {
  const line = el("p", { class: "copyable" }, el("a", { href: link }, el("code", {}, link)));
  const copy = action("Copy", write, line);
  async function write() {
    await navigator.clipboard.writeText(link);
    copy.textContent = "Copied";
  }
  async function showCode() {
    const { svg } = await asUmpire(`games/${location.pathname.split("/")[2]}/qr-code`, { link });
    const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    code.replaceWith(el("img", { class: "qr-code", src, alt: "The link as a QR code" }));
  }
  const code = action("QR code", showCode, line);
  if (navigator.clipboard) line.append(copy); // Browsers offer it only over HTTPS.
  line.append(code);
  return line;
}

/** Give a form a field for each of the details that hunters see. */
export function offerDetails(form, headings) {
  const field = (heading) =>
    el("label", { class: "wide" }, heading, el("input", { name: `detail:${heading}` }));
  redraw(form.querySelector("[data-details]"), headings, () => headings.map(field));
}

/** Gather the values of those fields under `details`. */
export function withDetails(values) {
  const gathered = { details: {} };
  for (const [name, value] of Object.entries(values)) {
    if (name.startsWith("detail:")) gathered.details[name.slice("detail:".length)] = value;
    else gathered[name] = value;
  }
  return gathered;
}
