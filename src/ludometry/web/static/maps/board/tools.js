// What a tap or a drag on the board does, with each tool.
import { attempt } from "../../shared/action.js";
import { $ } from "../../shared/dom.js";
import { minus } from "../canvas/gestures.js";
import { withBorder } from "../document/borders.js";
import { withStartToggled } from "../document/features.js";
import { placeOf, regionOf } from "../document/map.js";
import { boxOf, ringText } from "../document/outlines.js";
import { moved, nextName, withChanged, withRegion } from "../document/regions.js";
import { pick, split } from "../state/requests.js";
import { edit, select, set, state, update } from "../state/state.js";
import { canvas } from "./scene.js";

const { view } = canvas;
const onlyChosen = () => state.selection.length === 1 && state.selection[0];
let corners = []; // Of the line that is being drawn.

export const onBoard = (work) => attempt($("#warning"), work);

function toggle(name) {
  const others = state.isBorder ? [] : state.selection.filter((each) => each !== name);
  const isChosen = !state.isBorder && state.selection.includes(name);
  update({ selection: isChosen ? others : [...others, name], ...editTab() });
}

/** On a phone whose panel is put away, selecting does not bring it back. */
const editTab = () => (state.tab ? { tab: "edit" } : {});

function choose(press) {
  const { name, border } = canvas.hit(press, { borders: true });
  if (border) update({ selection: border, isBorder: true, ...editTab() });
  else if (!name) select([]);
  else if (press.isAdding) toggle(name);
  else update({ selection: [name], ...editTab() });
}

function join(from, to) {
  edit((map) => withBorder(map, from, to), { selection: [from, to], isBorder: true, ...editTab() });
}

/** Make a drag that shows `previewOf` its point as it goes, and `finish`es with the last. */
function dragging(previewOf, finish) {
  return {
    move: (point) => canvas.preview(previewOf(view.toMap(point))),
    cancel: () => canvas.preview(),
    end(point) {
      canvas.preview();
      onBoard(() => finish(view.toMap(point), point));
    },
  };
}

/** A dot can be dragged at any time. An area must be selected first, so that one can still pan. */
function move(press) {
  const { name, isDot } = canvas.hit(press);
  const isChosen = !state.isBorder && state.selection.includes(name);
  if (!isDot && !isChosen) return null;
  const names = isChosen ? state.selection : [name];
  const from = view.toMap(press.point);
  const outlines = !isDot || names.length > 1;
  const movedTo = (place) => moved(state.map, names, minus(place, from), { outlines });
  return dragging(
    (place) => ({ map: movedTo(place) }),
    (place) => edit(() => movedTo(place), { selection: names }),
  );
}

function box(press) {
  const from = view.toMap(press.point);
  function finish(to) {
    const [low, high] = boxOf([from, to]);
    const isInside = (it) =>
      placeOf(it).every((value, axis) => value >= low[axis] && value <= high[axis]);
    const inside = state.map.regions.filter(isInside).map((region) => region.name);
    const before = state.isBorder ? [] : state.selection;
    update({ selection: [...new Set([...before, ...inside])], ...editTab() });
  }
  return dragging(
    (to) => ({ sketch: [from, [to[0], from[1]], to, [from[0], to[1]], from] }),
    finish,
  );
}

function stretchBorder(press) {
  const { name, isDot } = canvas.hit(press);
  if (!isDot) return null;
  function finish(_, point) {
    const other = canvas.hit({ ...press, point, target: elementAt(point) }).name;
    if (other && other !== name) join(name, other);
  }
  return dragging((to) => ({ sketch: [placeOf(regionOf(state.map, name)), to] }), finish);
}

export function elementAt([x, y]) {
  const { left, top } = canvas.element.getBoundingClientRect();
  return document.elementFromPoint(left + x, top + y);
}

function addCorner({ point }) {
  corners = [...corners, view.toMap(point)];
  canvas.preview({ sketch: corners });
}

/** Send the keys to the region's name, until Enter or Escape. On a phone, they would hide the map. */
async function askForName({ isTouch }) {
  await null; // The panel is shown in a microtask.
  const field = $("#panel-edit [name=name]");
  if (isTouch || !field) return;
  field.focus();
  field.select();
  field.onkeydown = ({ key, isComposing }) => {
    if (isComposing || (key !== "Enter" && key !== "Escape")) return;
    if (key === "Escape") field.value = field.defaultValue;
    canvas.element.focus(); // Leaving the field gives the name.
    setTimeout(() => field.ariaInvalid && key === "Enter" && field.focus());
  };
}

export function useTool(tool) {
  corners = [];
  canvas.preview();
  update({ tool });
}

/**
 * Each tool has a `hint`, a `tap`, and perhaps a `grab` for drags.
 *
 * Those that a panel starts have a `finish`, or end with their first tap.
 */
export const TOOLS = {
  select: {
    hint: () => "Choose a region or a border to change it. Drag a dot to move it.",
    tap: choose,
    grab: (press) => (press.isAdding ? box(press) : move(press)),
  },
  several: {
    hint: () => "Choose regions one by one, or drag a box round them.",
    tap: (press) => canvas.hit(press).name && toggle(canvas.hit(press).name),
    grab: (press) => (state.selection.includes(canvas.hit(press).name) ? move(press) : box(press)),
  },
  region: {
    hint: () => "Click or tap where a new region goes.",
    tap(press) {
      if (canvas.hit(press).isDot) return choose(press);
      const name = nextName(state.map);
      const also = { selection: [name], ...editTab() };
      edit((map) => withRegion(map, name, view.toMap(press.point)), also);
      return askForName(press);
    },
    again: askForName,
    grab: (press) => canvas.hit(press).isDot && move(press),
  },
  border: {
    hint: () =>
      onlyChosen() ? `Choose what ${onlyChosen()} borders.` : "Choose two regions to join them.",
    tap(press) {
      const { name } = canvas.hit(press);
      if (name && name === onlyChosen()) select([]);
      else if (name && onlyChosen()) join(onlyChosen(), name);
      else choose(press);
    },
    grab: stretchBorder,
  },
  start: {
    hint: () => "Choose regions to place or lift starts.",
    tap(press) {
      const { name } = canvas.hit(press);
      if (!name) return;
      edit((map) => withStartToggled(map, name), state.tab ? { tab: "starts" } : {});
      set({ colouring: "starts" });
    },
  },
  outline: {
    hint: () => `Mark each corner of ${onlyChosen()}, and press Done.`,
    needsRegion: true,
    tap: addCorner,
    finish() {
      if (corners.length < 3) throw new Error("An outline needs three corners or more.");
      const ring = ringText(corners);
      edit((map) =>
        withChanged(map, state.selection, ({ shape = [] }) => ({ shape: [...shape, ring] })),
      );
      useTool("select");
    },
  },
  split: {
    hint: () => `Mark a line across ${onlyChosen()}, and press Done.`,
    needsRegion: true,
    tap: addCorner,
    async finish() {
      if (corners.length < 2) throw new Error("A line needs two points or more.");
      const line = corners;
      useTool("select");
      await split(onlyChosen(), line);
    },
  },
  pick: {
    hint: () => "Choose the part of the picture that was missed.",
    async tap({ point }) {
      useTool("select");
      await pick(view.toMap(point));
    },
  },
};

/** The second tap of a double click does nothing, but to end a line or to go back to a new name. */
export function tap(press) {
  const tool = TOOLS[state.tool];
  if (!press.isAgain) onBoard(() => tool.tap(press));
  else if (tool.finish) onBoard(tool.finish);
  else tool.again?.(press);
}

export const grab = (press) => TOOLS[state.tool].grab?.(press) || null;
