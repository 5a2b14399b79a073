// The controls round the board.
import { onClick } from "../../shared/action.js";
import { $ } from "../../shared/dom.js";
import { followGestures } from "../canvas/gestures.js";
import { isWaiting } from "../desk/asking.js";
import { canRedo, canUndo, desk, redo, select, set, undo, update } from "../desk/desk.js";
import { isDeleted, kept } from "../desk/keeping.js";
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
onClick($("#done"), () => TOOLS[desk.tool].finish(), $("#trouble"));
$("#colouring").onchange = ({ target }) => set({ colouring: target.value });
$("#layers").onchange = () =>
  set({ hidden: layers.filter((it) => !it.checked).map((it) => it.value) });

/** Say how far the shelf and the figures are behind the board. */
function status() {
  const error = desk.answers.analysis?.error;
  if (kept.hasFailed || isDeleted()) return "Not saved";
  if (kept.isSaving) return "Saving…";
  if (error?.code === "offline") return "Saved. No figures until the server answers";
  if (isWaiting()) return "Saved. Measuring…";
  return error ? "Saved. Not measured: see Findings" : "Saved in this browser";
}

export function showStage() {
  const tool = TOOLS[desk.tool];
  if (tool.needsRegion && desk.selection.length !== 1) return useTool("select");
  const choice = $(`#tools [value=${desk.tool}]`);
  for (const each of $("#tools").elements) each.checked = each === choice;
  for (const layer of layers) layer.checked = !desk.settings.hidden.includes(layer.value);
  $("#title").textContent = desk.map.name;
  $("#status").textContent = status();
  $("#unfiled").hidden = desk.isFiled || !desk.map.regions.length;
  $("#hint").textContent = tool.hint();
  $("#done").hidden = !tool.finish;
  $("#cancel").hidden = Boolean(choice);
  $("#undo").disabled = !canUndo();
  $("#redo").disabled = !canRedo();
  $("#colouring").value = desk.settings.colouring;
  canvas.element.dataset.tool = desk.tool;
  return drawStage();
}
