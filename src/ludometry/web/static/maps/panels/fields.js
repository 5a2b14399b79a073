// The parts that panels are built of. A field acts as soon as it is changed and left.
import { attempt, once } from "../../shared/action.js";
import { el } from "../../shared/dom.js";
import { present } from "../../shared/patch.js";
import { canvas } from "../board/scene.js";
import { tidy } from "../document/map.js";
import { note, update } from "../state/state.js";

export const part = (tag, attributes, ...children) => el(tag, attributes, present(children));
export const row = (...children) => part("div", { class: "row" }, children);
export const keys = (...children) => part("div", { class: "keys" }, children);
export const quiet = (text) => el("p", { class: "quiet" }, text);
export const heading = (text) => el("h2", {}, text);
export const counted = (count, thing) =>
  `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;

/** A refusal is noted too, since its field may be gone by the time that it is read. */
const acting =
  (act) =>
  ({ currentTarget: control }) =>
    attempt(control, () => {
      try {
        act(control);
      } catch (error) {
        note({ refusal: `“${control.value}” was not taken. ${error.message}` });
        throw error;
      }
      note({ refusal: undefined });
    });

/** `list` is the id of the values to offer. */
export function text(label, value, act, attributes = {}) {
  const onchange = acting((input) => act(tidy(input.value)));
  const input = el("input", {
    value: value ?? "",
    autocomplete: "off",
    maxlength: 200,
    onchange,
    ...attributes,
  });
  return el("label", {}, label, input);
}

/** `act` is given nothing if the field was emptied. */
export function number(label, value, act, attributes = {}) {
  const onchange = acting((input) => {
    if (!input.checkValidity()) throw new Error(input.validationMessage);
    act(input.value === "" ? undefined : input.valueAsNumber);
  });
  const limits = { step: "any", min: -1e15, max: 1e15 };
  return el(
    "label",
    {},
    label,
    el("input", { type: "number", value: value ?? "", onchange, ...limits, ...attributes }),
  );
}

/** `isOn` may be undefined, for a mixture. */
export function check(label, isOn, act) {
  const input = el("input", { type: "checkbox", onchange: acting((box) => act(box.checked)) });
  Object.assign(input, { checked: Boolean(isOn), indeterminate: isOn === undefined });
  return el("label", { class: "check" }, input, ` ${label}`);
}

/** Each option is [value, text]. */
export function choice(label, options, value, act) {
  const list = options.map(([each, title]) => el("option", { value: each }, title));
  const select = el("select", { onchange: acting((control) => act(control.value)) }, list);
  select.value = value;
  return el("label", {}, label, select);
}

export function checks(legend, options, chosen, act) {
  const toggled = (name, isOn) =>
    options.filter((it) => (it === name ? isOn : chosen.includes(it)));
  const boxes = options.map((name) =>
    check(name, chosen.includes(name), (isOn) => act(toggled(name, isOn))),
  );
  return el("fieldset", {}, el("legend", {}, legend), boxes);
}

export function action(title, act, attributes = {}) {
  const onclick = ({ currentTarget: button }) =>
    once(button, () => attempt(button.parentElement, act));
  return el("button", { type: "button", onclick, ...attributes }, title);
}

/** A field whose text is acted on only when its button, or Enter, is pressed. */
export function adder(label, verb, act, attributes = {}) {
  async function onsubmit(event) {
    event.preventDefault();
    const [input] = event.currentTarget.elements;
    if (await attempt(input, () => act(input.value))) input.value = "";
  }
  const input = el("input", { autocomplete: "off", maxlength: 200, ...attributes });
  return el("form", { onsubmit }, row(el("label", {}, label, input), el("button", {}, verb)));
}

/** Names that can each be taken away. */
export const chips = (names, remove) =>
  keys(
    names.map((name) =>
      action(`${name} ×`, () => remove(name), { class: "chip", "aria-label": `Take out ${name}` }),
    ),
  );

export const folded = (title, ...children) =>
  part("details", {}, el("summary", {}, title), children);

export const offers = (id, values) =>
  el(
    "datalist",
    { id },
    values.map((value) => el("option", { value })),
  );

/** Select regions, or with `isBorder` the border between two, and bring them into sight. */
export function goTo(names, also = {}) {
  update({ selection: names, ...also });
  canvas.reveal(names);
}

export const link = (title, names, also) =>
  action(title, () => goTo(names, also), { class: "link" });

/** Give the nodes of a result that the server wrote, in which it escaped all names. */
export function told(html) {
  const template = Object.assign(el("template"), { innerHTML: html });
  return [...template.content.children];
}

/** Give the value that all these have in common, or nothing. */
export function common(items, read) {
  const values = new Set(items.map(read));
  return values.size === 1 ? [...values][0] : undefined;
}
