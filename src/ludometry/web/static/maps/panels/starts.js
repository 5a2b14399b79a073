// The Starts panel: who begins where, and the share of the map that each is nearest to.
import { el, notices } from "../../shared/dom.js";
import { withStarts } from "../document/features.js";
import { factionsOf } from "../document/map.js";
import { OLD_FIGURES } from "../state/playing.js";
import { aboutMap, ask, factionsAsked, follow, isCurrent, playing } from "../state/requests.js";
import { edit, note, onChange, set, state } from "../state/state.js";
import {
  action,
  check,
  choice,
  counted,
  heading,
  keys,
  link,
  number,
  part,
  quiet,
  row,
  told,
} from "./fields.js";

const MOST_NAMED = 3;

follow("shares", {
  dependsOn: () => (playing().length > 1 ? [state.settings.by, state.settings.resting] : null),
  request: () => ["starts", { ...aboutMap(), factions: factionsAsked(), by: state.settings.by }],
});

// Starts that were found are offered only for the map that they were found on.
onChange(
  () => state.answers.found && !isCurrent(state.answers.found) && note({ found: undefined }),
);

export const playersField = () =>
  number("Players", state.settings.players, (players) => set({ players }), {
    min: 2,
    max: 24,
    step: 1,
    required: "",
  });

export function useStarts(starts) {
  edit((map) => withStarts(map, starts));
  set({ colouring: "starts", resting: [] });
}

/** Offer starts. The button says so if they would replace the map's own. */
export function offerOf(starts) {
  const title = factionsOf(state.map).length
    ? "Replace the map's starts and homes"
    : "Use these starts";
  return action(title, () => useStarts(starts), { class: "primary" });
}

async function findEqualShares() {
  const { players, by } = state.settings;
  const found = await ask("starts", { ...aboutMap(), players, by });
  if (!found) return;
  note({ found: { ...found, players } });
  set({ colouring: "starts" });
}

function factionItem(faction) {
  const { map, settings } = state;
  const own = (key) => map.regions.filter((it) => it[key] === faction).map((it) => it.name);
  const named = (names, thing) =>
    names.length > MOST_NAMED ? counted(names.length, thing) : names.join(", ");
  const [starts, homes] = [own("start"), own("owner")];
  const others = settings.resting.filter((name) => name !== faction);
  const toggle = (plays) => set({ resting: plays ? others : [...others, faction] });
  return part(
    "li",
    { class: "line" },
    el("span", {}, check(faction, playing().includes(faction), toggle)),
    starts.length > 0 && link(`★ ${named(starts, "start")}`, starts),
    homes.length > 0 && link(named(homes, "home"), homes),
  );
}

function shares() {
  const { reply, error } = state.answers.shares ?? {};
  return [error && el("p", { class: "problem" }, error.message), reply && told(reply.html)];
}

export function startsPanel() {
  const { map, settings, answers } = state;
  const factions = factionsOf(map);
  const isOld = answers.found?.players !== settings.players || answers.found.by !== settings.by;
  const measures = [
    ["regions", "Regions"],
    ["value", "Value"],
  ];
  return [
    heading("The map's starts"),
    el("ul", { class: "plain", id: "factions-list" }, factions.map(factionItem)),
    part(
      "div",
      { id: "shares" },
      factions.length
        ? shares()
        : quiet("None yet. Place some with the Start tool, or find some below."),
    ),
    heading("Find equal shares"),
    row(
      playersField(),
      choice("Share out", measures, settings.by, (by) => set({ by })),
    ),
    keys(
      action("Find starts", findEqualShares),
      action("Show shares on the board", () => set({ colouring: "starts" })),
    ),
    part(
      "div",
      { id: "found" },
      answers.found && [
        notices(isOld ? [OLD_FIGURES] : []),
        keys(
          offerOf(answers.found.starts),
          action("Discard", () => note({ found: undefined })),
        ),
        told(answers.found.html),
      ],
    ),
    quiet("For chances to win, see Play."),
  ];
}
