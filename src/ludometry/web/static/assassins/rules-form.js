// The form of a game's rules, in templates/assassins/rules_form.html. Each field is named for its rule.
import { $ } from "../shared/dom.js";

const FIXED_ONCE_MADE = ["teams"];
const FIXED_BY_THE_DRAW = ["targets", "after_kill"];
const KINDS_THAT_TAKE = { until: ["purge", "pause"], quota: ["round"], text: ["announce"] };
/** For each form, what `showRules` last put in it. */
const shown = new WeakMap();

const part = (form, name) => $(`.rules-form [data-part="${name}"]`, form);
const fieldsOf = (form) => form.querySelectorAll(".rules-form [name]:not(fieldset)");
// "teams" is the name of another field on the page that starts a game.
const ruleOf = (field) => (field.name === "team_play" ? "teams" : field.name);
const fieldsOfLine = (line) => line.querySelectorAll("[data-key]");

function put(field, value) {
  if (field.type === "checkbox") field.checked = value;
  else if (field.type === "datetime-local") field.value = (value ?? "").replace(" ", "T");
  else field.value = Array.isArray(value) ? value.join("\n") : (value ?? "");
}

function valueIn(field) {
  if (field.type === "checkbox") return field.checked;
  if (field.type === "number") return field.value === "" ? null : Number(field.value);
  if (field.type === "datetime-local") return field.value.replace("T", " ");
  if (field.name === "details") return field.value.split("\n").filter((line) => line.trim());
  return field.value;
}

/** A hidden field is disabled too, so that the browser does not ask for it to be filled in. */
function offer(field, applies, isLocked = false) {
  field.closest("label").hidden = !applies;
  field.disabled = !applies || isLocked;
}

function hideWhatDoesNotApply(form) {
  const { locked, isUnderWay } = shown.get(form);
  const rule = (name) => valueIn($(`.rules-form [name="${name}"]`, form));
  // In a game that is under way, the umpire may have set deadlines by hand.
  const hasDeadlines = isUnderWay || rule("deadline_days") !== null;
  const applies = {
    stun_hours: rule("hitting_hunter") === "stun",
    attempt_days: hasDeadlines,
    overdue: hasDeadlines,
    deadline_time: hasDeadlines || rule("round_days") !== null,
    remind_hours: rule("mail") && (hasDeadlines || rule("round_days") !== null),
  };
  for (const field of fieldsOf(form)) {
    offer(field, applies[field.name] ?? true, locked.includes(ruleOf(field)));
  }
  for (const line of part(form, "lines").children) {
    const kind = $('[data-key="do"]', line).value;
    for (const field of fieldsOfLine(line)) {
      offer(field, KINDS_THAT_TAKE[field.dataset.key]?.includes(kind) ?? true);
    }
  }
}

function calendarLine(form, entry) {
  const line = part(form, "line").content.firstElementChild.cloneNode(true);
  for (const field of fieldsOfLine(line)) put(field, entry[field.dataset.key]);
  $("button", line).onclick = () => {
    line.remove();
    part(form, "add").focus();
    part(form, "lines").dispatchEvent(new Event("input", { bubbles: true }));
  };
  return line;
}

function addLine(form) {
  const line = calendarLine(form, { do: "purge" });
  part(form, "lines").append(line);
  line.dispatchEvent(new Event("input", { bubbles: true }));
  $("select", line).focus();
}

/**
 * Fill the form with a game's settings. Every later change to it fires an `input` event.
 *
 * `isMade` locks what is fixed once a game exists, and `isUnderWay` also what the draw fixes.
 */
export function showRules(form, settings, { isUnderWay = false, isMade = isUnderWay } = {}) {
  const locked = [...(isMade ? FIXED_ONCE_MADE : []), ...(isUnderWay ? FIXED_BY_THE_DRAW : [])];
  shown.set(form, { settings, locked, isUnderWay });
  for (const field of fieldsOf(form)) put(field, settings[ruleOf(field)]);
  part(form, "lines").replaceChildren(...settings.calendar.map((each) => calendarLine(form, each)));
  part(form, "locked").hidden = !locked.length;
  part(form, "add").onclick = () => addLine(form);
  $(".rules-form", form).oninput = () => hideWhatDoesNotApply(form);
  hideWhatDoesNotApply(form);
}

function valuesOf(fields, keyOf) {
  const offered = [...fields].filter((field) => !field.disabled);
  return Object.fromEntries(offered.map((field) => [keyOf(field), valueIn(field)]));
}

/** Give every rule. One that is hidden or locked is as `showRules` was given it. */
export function readRules(form) {
  const calendar = [...part(form, "lines").children].map((line) =>
    valuesOf(fieldsOfLine(line), (field) => field.dataset.key),
  );
  const chosen = valuesOf(fieldsOf(form), ruleOf);
  return { ...shown.get(form).settings, ...chosen, calendar };
}
