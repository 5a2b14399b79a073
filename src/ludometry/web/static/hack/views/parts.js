// What the views share.
import { button, el } from "../../shared/dom.js";

/** Replace an element's children. The focus goes to the new control with the same data-key. */
export function redraw(element, ...children) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  element.replaceChildren(...children.flat().filter(Boolean));
  if (!focused) return;
  const controls = [...element.querySelectorAll("button, select, input")];
  const same = controls.find((control) => control.dataset.key === focused.dataset.key);
  (same ?? controls[0])?.focus({ preventScroll: true });
}

/** Make a button that keeps the focus when it is drawn again. */
export const key = (text, onclick, attributes = {}) =>
  button(text, onclick, { "data-key": text, ...attributes });

export const keys = (kind, ...buttons) =>
  el("div", { class: `keys ${kind}` }, buttons.flat().filter(Boolean));

export const group = (legend, ...children) =>
  el("fieldset", {}, el("legend", {}, legend), children);

/** A guess that cannot win has no mean. */
export const meanGuesses = (option) => option.meanGuesses?.toFixed(2) ?? "";
