// The keys. Undo and redo work anywhere but in text that is being typed, and the rest on the board.
import { $ } from "../../shared/dom.js";
import { withoutBorder } from "../document/borders.js";
import { moved, namesOf, withoutRegions } from "../document/regions.js";
import { edit, redo, select, state, undo } from "../state/state.js";
import { canvas } from "./scene.js";
import { elementAt, onBoard, TOOLS, tap, useTool } from "./tools.js";

export const ZOOM = 1.5;
const PAN = 40;
const NUDGE = 10;
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };
const { view } = canvas;

export function removeSelected() {
  const { selection, isBorder } = state;
  if (!selection.length) return;
  edit((map) => (isBorder ? withoutBorder(map, ...selection) : withoutRegions(map, selection)));
}

function arrow(direction, movesSelection) {
  if (!movesSelection) return view.pan(direction.map((sign) => -sign * PAN));
  const by = direction.map((sign) => (sign * NUDGE) / view.scale);
  return edit((map) => moved(map, state.selection, by, { outlines: true }));
}

const ON_THE_BOARD = {
  "+": () => view.zoom(ZOOM),
  "=": () => view.zoom(ZOOM),
  "-": () => view.zoom(1 / ZOOM),
  0: () => canvas.fit(),
  " ": () => tap({ point: view.centre, target: elementAt(view.centre) }),
  enter: () => TOOLS[state.tool].finish?.(),
  escape: () => (state.tool === "select" ? select([]) : useTool("select")),
  delete: removeSelected,
  backspace: removeSelected,
  v: () => useTool("select"),
  m: () => useTool("several"),
  r: () => useTool("region"),
  b: () => useTool("border"),
  s: () => useTool("start"),
};

function actionFor(event) {
  const key = event.key?.toLowerCase();
  const isOnBoard = event.target === canvas.element;
  if (event.ctrlKey || event.metaKey) {
    const { target } = event;
    const isText = target.matches("input:not([type=checkbox], [type=radio]), textarea");
    if (isText && target.value !== target.defaultValue) return null;
    if (key === "z" || key === "y") return key === "y" || event.shiftKey ? redo : undo;
    return key === "a" && isOnBoard ? () => select(namesOf(state.map)) : null;
  }
  if (!isOnBoard || event.altKey) return null;
  if (ARROWS[key]) return () => arrow(ARROWS[key], event.shiftKey && state.selection.length > 0);
  return ON_THE_BOARD[key];
}

export function followKeys() {
  document.addEventListener("keydown", (event) => {
    const action = state.map && !$("dialog[open]") && actionFor(event);
    if (!action) return;
    event.preventDefault();
    onBoard(action);
  });
}
