// The map editor. Its folders are layers, and each uses only those below it:
//
//   panels/    the tabs beside the board
//   board/     the board: its tools, keyboard and legend
//   state/     the open map with its history, the maps in storage, and requests to the server
//   canvas/    drawing, panning and zooming
//   document/  a map and its edits, as plain functions
import { $ } from "../shared/dom.js";
import { showControls } from "./board/controls.js";
import { showPanels } from "./panels/panels.js";
import { resume } from "./state/autosave.js";
import { onChange, state } from "./state/state.js";

let isDue = false;

function show() {
  isDue = false;
  document.title = `${state.map?.name ?? "Maps"} · ludometry`;
  $("#editor").classList.toggle("is-empty", !state.map);
  if (state.map) showControls();
  else $("#title").textContent = "Maps";
  showPanels();
}

// One action may change the state several times, and is shown once.
onChange(() => {
  if (!isDue) queueMicrotask(show);
  isDue = true;
});
await resume();
$("#editor").hidden = false;
show();

// So that kept maps can be opened and edited while the server is down.
const files = performance.getEntriesByType("resource").map(({ name }) => name);
navigator.serviceWorker
  ?.register("/static/maps/offline.js", { scope: "/maps" })
  .then(() => navigator.serviceWorker.ready)
  .then(({ active }) => active.postMessage(files))
  .catch(() => {}); // Without it, the page only needs the server.
