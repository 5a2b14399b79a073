// The controls round the board.
import { onClick } from "../../shared/action.js";
import { $ } from "../../shared/dom.js";
import { followGestures } from "../canvas/gestures.js";
import { isDeleted, kept } from "../state/autosave.js";
import { isWaiting } from "../state/requests.js";
import { canRedo, canUndo, redo, select, set, state, undo, update } from "../state/state.js";
import { followKeys, ZOOM } from "./keyboard.js";
import { canvas, drawStage } from "./scene.js";
import { grab, onBoard, TOOLS, tap, useTool } from "./tools.js";

const layers = [...document.querySelectorAll("#layers input")];

followGestures(canvas.view, { tap, grab });
followKeys();
$("#tools").onchange = ({ target }) => {
  if (target.value === "border") select([]);
  useTool(target.value);
};
$("#unfiled").onclick = () => update({ tab: "save" });
$("#undo").onclick = () => onBoard(undo);
$("#redo").onclick = () => onBoard(redo);
$("#in").onclick = () => canvas.view.zoom(ZOOM);
$("#out").onclick = () => canvas.view.zoom(1 / ZOOM);
$("#fit").onclick = () => canvas.fit();
$("#cancel").onclick = () => onBoard(() => useTool("select"));
onClick($("#done"), () => TOOLS[state.tool].finish(), $("#warning"));
$("#colouring").onchange = ({ target }) => set({ colouring: target.value });
$("#layers").onchange = () =>
  set({ hidden: layers.filter((it) => !it.checked).map((it) => it.value) });

/** Say how far storage and the figures are behind the board. */
function status() {
  const error = state.answers.analysis?.error;
  if (kept.hasFailed || isDeleted()) return "Not saved";
  if (kept.isSaving) return "Saving…";
  if (error?.code === "offline") return "Saved. No figures until the server answers";
  if (isWaiting()) return "Saved. Measuring…";
  return error ? "Saved. Not measured: see Findings" : "Saved in this browser";
}

export function showControls() {
  const tool = TOOLS[state.tool];
  if (tool.needsRegion && state.selection.length !== 1) return useTool("select");
  const choice = $(`#tools [value=${state.tool}]`);
  for (const each of $("#tools").elements) each.checked = each === choice;
  for (const layer of layers) layer.checked = !state.settings.hidden.includes(layer.value);
  $("#title").textContent = state.map.name;
  $("#status").textContent = status();
  $("#unfiled").hidden = state.isFiled || !state.map.regions.length;
  $("#hint").textContent = tool.hint();
  $("#done").hidden = !tool.finish;
  $("#cancel").hidden = Boolean(choice);
  $("#undo").disabled = !canUndo();
  $("#redo").disabled = !canRedo();
  $("#colouring").value = state.settings.colouring;
  canvas.element.dataset.tool = state.tool;
  return drawStage();
}
