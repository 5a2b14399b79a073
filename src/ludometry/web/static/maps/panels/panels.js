// The tabs, and the panel of the one that is chosen.
import { $, el, notices } from "../../shared/dom.js";
import { patch } from "../../shared/patch.js";
import { distinct, factionsOf, inOrder, routesOf, terrainsOf } from "../document/map.js";
import { namesOf } from "../document/regions.js";
import { isDeleted, keepAgain, kept } from "../state/autosave.js";
import { note, state, update } from "../state/state.js";
import { boardPanel } from "./board.js";
import { readingLine } from "./columns.js";
import { action, offers } from "./fields.js";
import { allFindings, findingsPanel } from "./findings.js";
import { generatedLine, mapsPanel } from "./maps.js";
import { movesPanel } from "./moves.js";
import { playPanel } from "./play.js";
import { editPanel } from "./regions.js";
import { savePanel } from "./saving.js";
import { startsPanel } from "./starts.js";
import { resumeTyping } from "./typing.js";

const PANELS = {
  maps: mapsPanel,
  edit: editPanel,
  board: boardPanel,
  findings: () => [readingLine(), generatedLine(), findingsPanel()],
  moves: movesPanel,
  starts: startsPanel,
  play: playPanel,
  save: savePanel,
};
const COMMON_TERRAINS = ["land", "water", "coast", "forest", "mountain", "desert"];
const isNarrow = matchMedia("(max-width: 52rem)");
let shown = {};

// On a phone, the open tab's button puts the panel away, and so gives the board the screen.
for (const name of Object.keys(PANELS)) {
  $(`#tab-${name}`).onclick = () => {
    const closes = state.map && state.tab === name && isNarrow.matches;
    update({ tab: closes ? null : name });
  };
}

function showOffers(map) {
  patch($("#offers"), [
    offers("regions", inOrder(namesOf(map))),
    offers("continents", Object.keys(map.continents)),
    offers("terrains", distinct([...terrainsOf(map), ...COMMON_TERRAINS])),
    offers("factions", factionsOf(map)),
    offers("routes", routesOf(map)),
  ]);
}

function showNotices() {
  const ofOpening = state.tab === "findings" ? (state.answers.notices ?? []) : [];
  const refusal = !$(`#panel-${state.tab} [aria-invalid]`) && state.answers.refusal;
  const texts = [kept.warning, refusal, ...ofOpening].filter(Boolean);
  function dismiss() {
    kept.warning = "";
    note({ notices: [], refusal: undefined });
  }
  patch($("#notices"), [
    texts.length > 0 && el("div", {}, notices(texts), action("OK", dismiss)),
    isDeleted() &&
      el("div", {}, notices(["Another tab has deleted this map."]), action("Keep it", keepAgain)),
  ]);
}

export function showPanels() {
  const { map, tab } = state;
  for (const name of Object.keys(PANELS)) {
    Object.assign($(`#tab-${name}`), {
      disabled: !map && name !== "maps",
      ariaExpanded: name === tab,
    });
    $(`#panel-${name}`).hidden = name !== tab;
  }
  const findings = map ? allFindings() : [];
  $("#tab-findings").dataset.worst = findings[0]?.severity ?? "";
  $("#panel").hidden = !tab;
  if (tab !== shown.tab) $("#panel").scrollTop = 0;
  if (map && map !== shown.map) showOffers(map);
  if (tab) patch($(`#panel-${tab} > .live`), [PANELS[tab]()]);
  queueMicrotask(showNotices); // By then, a refusal has been put beside its field.
  const isNew = map && state.session !== shown.session;
  shown = { map, tab, session: state.session };
  if (isNew) resumeTyping().catch(() => {}); // A browser that keeps nothing has none.
}
