// The Save panel: the map as a file, and its report.
import { onClick, onSubmit } from "../../shared/action.js";
import { api } from "../../shared/api.js";
import { $, el, notices, save } from "../../shared/dom.js";
import { aboutMap, ask, factionsAsked, isCurrent } from "../desk/asking.js";
import { desk, note } from "../desk/desk.js";
import { openFaults } from "../document/fixes.js";
import { settled, toDocument } from "../document/map.js";

const ENDINGS = { conquest: "map", domination: "map", triplea: "xml" };
const form = $("#save");
const ownName = () => desk.map.file?.name ?? desk.map.name;

function reportAsked() {
  const { map, settings, answers } = desk;
  return {
    ...aboutMap(),
    format: "html",
    tickets: settings.tickets,
    findings: openFaults(map),
    factions: factionsAsked(),
    by: settings.by,
    playtest: isCurrent(answers.played) ? answers.played.asked : null,
  };
}

/** JSON is written here, so that work can be taken away even while the server is down. */
function fileIn(format) {
  if (!desk.map.regions.length) throw new Error("The map has no regions yet. Add one first.");
  if (format === "html") return api("maps/export", reportAsked());
  const map = { ...toDocument(settled(desk.map)), name: ownName() };
  if (format === "json")
    return new Blob([JSON.stringify(map, null, 1)], { type: "application/json" });
  const { content: original, companions } = desk.record.files.original ?? {};
  const { regions, continents, lines } = desk.map.file ?? {};
  const renames = { regions, continents, lines };
  return api("maps/export", { map, format, original, companions, renames });
}

onSubmit(form, async ({ format }) => {
  const name = ownName();
  try {
    const file = await fileIn(format);
    save(file, `${name}.${file.type === "application/zip" ? "zip" : (ENDINGS[format] ?? format)}`);
    note({ lost: file.notices });
  } catch (error) {
    if (error.code === "offline") error.message += " JSON can be downloaded without it.";
    throw error;
  }
});

onClick(
  $("#show-report"),
  async () => {
    if (!desk.map.regions.length) throw new Error("The map has no regions yet. Add one first.");
    const report = await ask("export", reportAsked());
    if (!report) return;
    // A new frame each time: one that was hidden while it loaded can stay blank.
    const sandbox = "allow-scripts allow-downloads";
    $("#report-page").replaceChildren(
      el("iframe", { id: "report", title: "The report", sandbox, srcdoc: report.text }),
    );
    $("#report-dialog").showModal();
  },
  form,
);

export function savePanel() {
  const { format } = form.elements;
  const triplea = $("[value=triplea]", format);
  triplea.disabled = desk.record.files.original?.game !== "triplea";
  if (triplea.disabled && triplea.selected) format.value = "yaml";
  return notices(desk.answers.lost ?? []);
}
