// The Findings panel: what is broken, what tracing was unsure of, and what stands out.
import { el, terms } from "../../shared/dom.js";
import { openSuggestions, withBorders, withoutSuggestions } from "../document/borders.js";
import { fixesFor, openFaults } from "../document/fixes.js";
import { hasBorder } from "../document/map.js";
import { aboutMap, follow, isCurrent } from "../state/requests.js";
import { edit, onChange, state } from "../state/state.js";
import { action, heading, keys, link, part, quiet } from "./fields.js";

const MOST_SHOWN = 60;
let latest;

follow("analysis", {
  dependsOn: () => [state.settings.tickets],
  request: () => ["analyze", { ...aboutMap(), tickets: state.settings.tickets }],
});

// The figures before the last are kept, to show what an edit changed.
onChange(() => {
  const { analysis } = state.answers;
  if (analysis === latest) return;
  if (analysis && latest?.about[0] === state.session) state.answers.earlier = latest;
  latest = analysis;
});

export function allFindings() {
  const all = [...openFaults(state.map), ...(state.answers.analysis?.reply?.findings ?? [])];
  return all.sort((one, other) => one.severity.localeCompare(other.severity));
}

function findingItem(finding) {
  const { map } = state;
  const { kind, severity, regions, message, line } = finding;
  const isOfFile = map.faults.includes(finding);
  const words = isOfFile && line ? `Line ${line} of the file: ${message}` : message;
  const isBorder = kind.endsWith("border") && regions.length === 2 && hasBorder(map, ...regions);
  const dismiss = () =>
    edit((it) => ({ ...it, faults: it.faults.filter((each) => each !== finding) }));
  return part(
    "li",
    { "data-key": message },
    el("span", { class: `tag ${severity}` }, severity === "error" ? "Error" : "Warning"),
    regions.length ? link(words, regions, { isBorder }) : el("span", {}, words),
    keys(
      fixesFor(map, finding).map(([title, fix]) => action(title, () => edit(fix))),
      isOfFile && action("Keep as read", dismiss),
    ),
  );
}

function faults() {
  const { analysis } = state.answers;
  const found = allFindings();
  const none = isCurrent(analysis) ? "The check finds no faults." : "Checking…";
  return [
    heading("Faults"),
    part("div", {}, analysis?.error && el("p", { class: "problem" }, analysis.error.message)),
    part("ul", { class: "plain", id: "faults" }, found.slice(0, MOST_SHOWN).map(findingItem)),
    found.length > MOST_SHOWN && quiet(`The first ${MOST_SHOWN} are shown.`),
    !found.length && !analysis?.error && quiet(none),
  ];
}

function suggestions() {
  const open = openSuggestions(state.map);
  const accept = (some) => () =>
    edit((map) =>
      withBorders(
        map,
        some.map((it) => it.regions),
      ),
    );
  const reject = (some) => () => edit((map) => withoutSuggestions(map, some));
  const item = (each) =>
    el(
      "li",
      { "data-key": each.regions },
      link(each.regions.join(" – "), each.regions),
      quiet(each.reason),
      keys(action("Accept", accept([each])), action("Reject", reject([each]))),
    );
  return (
    open.length > 0 && [
      heading("Suggested borders"),
      keys(action(`Accept all ${open.length}`, accept(open)), action("Reject all", reject(open))),
      el("ul", { class: "plain", id: "suggestions" }, open.slice(0, MOST_SHOWN).map(item)),
    ]
  );
}

export function findingsPanel() {
  if (!state.map.regions.length)
    return quiet("There is nothing to check until the map has regions.");
  const reply = state.answers.analysis?.reply;
  return [
    part("section", {}, faults()),
    part("section", {}, suggestions()),
    reply && heading("What stands out"),
    reply && el("dl", { class: "sentences", id: "sentences" }, terms(reply.sentences)),
  ];
}
