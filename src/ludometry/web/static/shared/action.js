// The one way for a page to act.
//
//   onClick, onSubmit  change something: it is sent once, however often it is pressed
//   question           asks something: only the answer to the latest asking is shown
//   fill, clear        write to fields, but never over what was typed and not yet sent
//   attempt            puts an error beside the field to blame; the others all use it
//
// The second press of a double click or tap is ignored, unless its button has data-repeats.
import { $, el } from "./dom.js";

const DOUBLE_TAP = { milliseconds: 400, pixels: 24 };
const unsent = new WeakSet();
let lastTap;

function isSecondPress(click) {
  if (click.pointerType !== "touch") return click.detail > 1;
  // Phones differ in whether they count taps, so time and place decide.
  const earlier = lastTap;
  lastTap = click;
  if (!earlier) return false;
  const moved = Math.hypot(click.clientX - earlier.clientX, click.clientY - earlier.clientY);
  return click.timeStamp - earlier.timeStamp < DOUBLE_TAP.milliseconds && moved < DOUBLE_TAP.pixels;
}

// This listens at the top, because a quick reply may put another button under the finger.
document.addEventListener(
  "click",
  (click) => {
    const control = click.target.closest("button, [role=button]");
    if (isSecondPress(click) && control && !control.hasAttribute("data-repeats")) {
      click.preventDefault();
      click.stopPropagation();
    }
  },
  { capture: true },
);
document.addEventListener("input", (event) => unsent.add(event.target));

function clearProblem() {
  $("#problem")?.remove();
  for (const field of document.querySelectorAll("[aria-invalid]")) {
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-describedby");
  }
}

function showProblem(error, near) {
  clearProblem();
  const form = near.closest("form") ?? document;
  const place = (error.field && $(`[name="${CSS.escape(error.field)}"]`, form)) || near;
  const message = el("p", { id: "problem", class: "problem", role: "alert" }, error.message);
  if (place.matches("input, select, textarea")) {
    place.setAttribute("aria-invalid", "true");
    place.setAttribute("aria-describedby", "problem");
    place.closest("details")?.setAttribute("open", "");
    (place.closest(".row") ?? place.closest("label") ?? place).after(message);
  } else {
    place.append(message);
  }
  message.scrollIntoView({ block: "nearest" });
}

/** Do some work, and say whether it succeeded. An error goes beside its field, or else `near`. */
export async function attempt(near, work) {
  clearProblem();
  try {
    await work();
    return true;
  } catch (error) {
    showProblem(error, near);
    return false;
  }
}

/** Do some work, unless this control is still busy with the last. */
export async function once(control, work) {
  if (control.ariaBusy === "true") return;
  control.ariaBusy = "true";
  try {
    await work();
  } finally {
    control.ariaBusy = null;
  }
}

/** Handle a button, and give it back. */
export function onClick(button, work, near = button.parentElement) {
  button.onclick = () => once(button, () => attempt(near, work));
  return button;
}

/** Handle a form. `work` gets its values, and the value of the button that was pressed. */
export function onSubmit(form, work, near = form) {
  form.onsubmit = (event) => {
    event.preventDefault();
    return once(form, async () => {
      const values = Object.fromEntries(new FormData(form));
      const typed = [...form.elements].filter((field) => unsent.has(field));
      for (const field of typed) unsent.delete(field);
      const succeeded = await attempt(near, () => work(values, event.submitter?.value));
      if (!succeeded) for (const field of typed) unsent.add(field);
    });
  };
}

/**
 * Make a function that passes its arguments to `ask`, and the reply to `show`.
 *
 * A reply, or an error, is dropped if the question has been asked again since, or if `about()`
 * no longer gives what it gave at the asking.
 */
export function question({ ask, show, about = () => null }) {
  let asked = 0;
  return async (...values) => {
    asked += 1;
    const [turn, subject] = [asked, about()];
    const isCurrent = () => turn === asked && about() === subject;
    let reply;
    try {
      reply = await ask(...values);
    } catch (error) {
      if (isCurrent()) throw error;
    }
    if (isCurrent()) await show(reply);
  };
}

/** Put a value in a field, unless the user has typed there. With `anyway`, it replaces even that. */
export function fill(field, value, { anyway = false } = {}) {
  if (anyway) unsent.delete(field);
  if (!unsent.has(field)) field.value = value;
}

/** Empty a form's text fields, but for those where typing has begun again. */
export function clear(form) {
  for (const field of form.querySelectorAll("input, textarea")) fill(field, field.defaultValue);
}
