// Keeps the site for use offline, and moves on to a new version when one has arrived.
import { $ } from "../shared/dom.js";

export function keepOffline() {
  const workers = navigator.serviceWorker; // There is none without HTTPS.
  if (!workers) return;
  let isOldVersion = Boolean(workers.controller);
  let isInUse = false;
  for (const kind of ["pointerdown", "keydown", "input", "drop"]) {
    document.addEventListener(kind, () => {
      isInUse = true;
    });
  }
  workers.oncontrollerchange = () => {
    if (isOldVersion && !isInUse) location.reload();
    else if (isOldVersion) $("#new-version").hidden = false;
    isOldVersion = true;
    $("#offline").hidden = false;
  };
  $("#new-version button").onclick = () => location.reload();
  $("#offline").hidden = !workers.controller;
  const script = new URL("../../offline.js", import.meta.url);
  workers
    .register(script, { scope: $("[data-scope]").dataset.scope })
    .then((registration) => registration?.update())
    .catch(() => {}); // Offline, or storage is forbidden. The page works as it is.
}
