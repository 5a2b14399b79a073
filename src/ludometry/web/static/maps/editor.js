// The map editor. Its folders are layers, and each uses only those below it:
//
//   panels/    the tabs beside the board
//   stage/     the board: its tools, keys and key
//   desk/      the open map with its history, the shelf of kept maps, and questions to the server
//   canvas/    drawing, panning and zooming
//   document/  a map and its edits, as plain functions
import { $ } from "../shared/dom.js";
import { desk, onChange } from "./desk/desk.js";
import { resume } from "./desk/keeping.js";
import { showPanels } from "./panels/panels.js";
import { showStage } from "./stage/stage.js";

let isDue = false;

function show() {
  isDue = false;
  document.title = `${desk.map?.name ?? "Maps"} · ludometry`;
  $("#editor").classList.toggle("is-empty", !desk.map);
  if (desk.map) showStage();
  else $("#title").textContent = "Maps";
  showPanels();
}

// One action may change the desk several times, and is shown once.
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
