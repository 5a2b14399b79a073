// The Save panel: the map as a file, and its report.
import { onClick, onSubmit } from "../../shared/action.js";
import { api } from "../../shared/api.js";
import { $, el, notices, save } from "../../shared/dom.js";
import { openFaults } from "../document/fixes.js";
import { settled, toDocument } from "../document/map.js";
import { kept } from "../state/autosave.js";
import { isOld, lastPlayed, openingOf, remarksOn } from "../state/playing.js";
import { aboutMap, ask, factionsAsked } from "../state/requests.js";
import { markFiled, note, state } from "../state/state.js";
import { quiet } from "./fields.js";

const ENDINGS = { conquest: "map", domination: "map", triplea: "xml" };
const form = $("#save");
const ownName = () => state.map.file?.name ?? state.map.name;

function reportAsked() {
  const { map, settings } = state;
  return {
    ...aboutMap(),
    format: "html",
    tickets: settings.tickets,
    findings: openFaults(map),
    factions: factionsAsked(),
    by: settings.by,
  };
}

/** Give the report, with the very answer that the Play tab shows. Nothing is played again. */
async function report() {
  const played = lastPlayed();
  const remarks =
    played &&
    notices(remarksOn(played))
      .map((it) => it.outerHTML)
      .join("");
  let card = played?.reply.report.replace("<!-- remarks -->", () => remarks) ?? "";
  // A picture links to the regions by their places in the map, which may have shifted.
  if (played && isOld(played))
    card = card.replace(/ (xlink:href="#region-|data-region=")\d+"/g, "");
  const page = await ask("export", { ...reportAsked(), opening: played && openingOf(played) });
  return page?.text.replace("<!-- further panels -->", () => card);
}

/** JSON is written here, so that work can be taken away even while the server is down. */
async function fileIn(format) {
  if (!state.map.regions.length) throw new Error("The map has no regions yet. Add one first.");
  if (format === "html") {
    const page = await report();
    return page && new Blob([page], { type: "text/html" });
  }
  const map = { ...toDocument(settled(state.map)), name: ownName() };
  if (format === "json")
    return new Blob([JSON.stringify(map, null, 1)], { type: "application/json" });
  const { content: original, companions } = state.record.files.original ?? {};
  const { regions, continents, lines } = state.map.file ?? {};
  const renames = { regions, continents, lines };
  return api("maps/export", { map, format, original, companions, renames });
}

onSubmit(form, async ({ format }) => {
  const [name, { map, session }] = [ownName(), state];
  try {
    const file = await fileIn(format);
    if (!file) return;
    save(file, `${name}.${file.type === "application/zip" ? "zip" : (ENDINGS[format] ?? format)}`);
    if (session !== state.session) return;
    note({ lost: file.notices });
    if (["yaml", "json", state.record.files.original?.game].includes(format)) markFiled(map);
  } catch (error) {
    if (error.code === "offline") error.message += " JSON can be downloaded without it.";
    throw error;
  }
});

onClick(
  $("#show-report"),
  async () => {
    if (!state.map.regions.length) throw new Error("The map has no regions yet. Add one first.");
    const page = await report();
    if (!page) return;
    // A new frame each time: one that was hidden while it loaded can stay blank.
    const sandbox = "allow-scripts allow-downloads";
    $("#report-page").replaceChildren(
      el("iframe", { id: "report", title: "The report", sandbox, srcdoc: page }),
    );
    $("#report-dialog").showModal();
  },
  form,
);

const printing = $("#print");

onSubmit(printing, async ({ paper, sheets }) => {
  if (!state.map.regions.length) throw new Error("The map has no regions yet. Add one first.");
  const [name, { session }] = [ownName(), state];
  const map = { ...toDocument(settled(state.map)), name };
  const cards = printing.elements.cards.checked;
  const file = await api("maps/print", { map, paper, sheets: sheets || null, cards });
  save(file, `${name}.pdf`);
  if (session === state.session) note({ lost: file.notices });
});

function safety() {
  if (state.isFiled) return quiet("A file holds this map as it is now.");
  const risk = kept.isPersistent
    ? "Clearing this site's data would delete it."
    : "Browsers may clear what they keep: Safari does after seven days without a visit.";
  return notices([`This work is in no file, only in this browser. ${risk}`]);
}

let offeredFor;

/** A game's own file is offered in its own format first. */
export function savePanel() {
  const { format } = form.elements;
  const game = state.record.files.original?.game;
  $("[value=triplea]", format).disabled = game !== "triplea";
  if (offeredFor !== state.session) format.value = game ?? "yaml";
  offeredFor = state.session;
  return [safety(), notices(state.answers.lost ?? [])];
}
