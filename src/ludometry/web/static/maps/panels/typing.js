// Text that is being typed when the page closes is taken when its map is next opened.
//
// It waits in localStorage, since a write to storage may not end before the page does.
import { state, update } from "../state/state.js";

const keyOf = () => `ludometry-typed:${state.record.id}`;
const labelOf = (field) => field.closest("label")?.firstChild.textContent;

function fieldsCalled(label) {
  const all = document.querySelectorAll(`#panel-${state.tab} .live :is(input, textarea)`);
  return [...all].filter((field) => labelOf(field) === label);
}

addEventListener("pagehide", () => {
  const field = document.activeElement;
  const isText = field.matches(".live :is(input:not([type=checkbox], [type=file]), textarea)");
  if (!isText || field.value === field.defaultValue) return;
  const [{ tab, selection, isBorder }, label] = [state, labelOf(field)];
  const typed = { label, at: fieldsCalled(label).indexOf(field), value: field.value };
  localStorage.setItem(keyOf(), JSON.stringify({ ...typed, shown: { tab, selection, isBorder } }));
});

// A page that comes back from the browser's cache still has the text.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted && state.record) localStorage.removeItem(keyOf());
});

export async function resumeTyping() {
  const key = keyOf();
  const typed = JSON.parse(localStorage.getItem(key));
  if (!typed) return;
  update(typed.shown);
  await null; // The panel is shown in a microtask.
  localStorage.removeItem(key);
  const field = fieldsCalled(typed.label)[typed.at];
  if (!field) return;
  field.closest("details")?.setAttribute("open", "");
  field.value = typed.value;
  field.focus();
  field.dispatchEvent(new Event("change"));
}
