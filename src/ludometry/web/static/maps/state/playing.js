// Questions of play, and the last answer, which is kept with its map.
//
//   files.played  {kind, reply, inputs, rejected}. `inputs` lists, as text, each state of the map
//                 and the settings that the answer speaks of
//   settings.play.handicaps  the armies of each start, under the `startsKey` of those starts. For
//                 another game than conquest, its own numbers, with its name before that key
import { isMade, withProposed } from "../document/fixes.js";
import { cached, factionsOf, regionOf, startsKey, withFields } from "../document/map.js";
import { aboutMap, ask, factionsAsked, playing } from "./requests.js";
import { attach, edit, set, state } from "./state.js";

export const OLD_FIGURES = "These figures are from before the last change.";
export const changePlay = (fields) => set({ play: withFields(state.settings.play, fields) });
export const changeRules = (fields) =>
  changePlay({ rules: withFields(state.settings.play.rules ?? {}, fields) });
export const isDealt = () => state.settings.play.isDealt || playing().length < 2;
export const lastPlayed = () => state.record.files.played;

const starts = () => startsKey(state.map, state.settings.resting);
const handicapKey = () => (state.settings.play.game ?? "") + starts();
export const handicap = () => state.settings.play.handicaps?.[handicapKey()];
export const isConquest = () => !state.settings.play.game;

/** List who plays, as the server is told. In other games than conquest, seats may differ. */
export function seats() {
  const isNumbered = !isConquest() && playing().every((name) => /^Player \d+$/.test(name));
  const byNumber = (one, other) => one.localeCompare(other, "en", { numeric: true });
  return isNumbered ? [...playing()].sort(byNumber) : playing();
}

export function setHandicap(armies) {
  changePlay({
    handicaps: withFields(state.settings.play.handicaps ?? {}, { [handicapKey()]: armies }),
  });
}

/** Give what a kind of question asks beside the map. Only the map's own starts have a handicap. */
function questionOf(kind) {
  const { play, players, tickets } = state.settings;
  const game = isConquest() ? { rules: play.rules ?? {} } : { game: play.game, tickets };
  const plain = { ...game, seed: play.seed ?? 0 };
  if (kind === "even-starts" || (kind === "playtest" && isDealt())) return { ...plain, players };
  const armies = kind === "handicap" ? undefined : handicap();
  if (!isConquest())
    return { ...plain, ...(kind === "playtest" && { handicap: armies }), factions: seats() };
  return {
    ...plain,
    rules: { ...plain.rules, ...(armies && { armies }) },
    factions: factionsAsked(),
  };
}

const inOrder = (_, value) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
const textOf = (value) => JSON.stringify(value, inOrder);

/** All of a map that bears on play, but for its starts. */
const playKeyOf = cached(({ regions, borders, continents, units, canals }) => {
  const unseen = { at: "", guess: "", shape: "", walls: "", start: "", owner: "" };
  const places = regions.map((region) => withFields(region, unseen));
  return textOf([places, borders.map(textOf).sort(), continents, units, canals]);
});

function inputsOf(kind, map) {
  const [question, { movement }] = [questionOf(kind), state.settings];
  const hasOwners = question.factions || movement.canal_holders;
  return textOf([question, movement, hasOwners && starts()]) + playKeyOf(map);
}

export const isOld = ({ kind, inputs }) => !inputs.includes(inputsOf(kind, state.map));

/** Give the edits to the map that an answer proposes: a balance's, or a remedy's for its starts. */
function editsOf({ kind, reply }) {
  const found = kind === "balance" ? reply : reply.remedy;
  return found && !found.handicap?.length ? found.edits : [];
}

const isOfRules = (it) => it.kind === "neutral";
export const isAccepted = (it) =>
  isOfRules(it) ? state.settings.play.rules?.neutral === it.after : isMade(state.map, it);

export function accept(proposal) {
  if (isOfRules(proposal)) changeRules({ neutral: proposal.after });
  else edit((map) => withProposed(map, proposal));
}

export const proposalsOf = (played) =>
  editsOf(played).filter(({ text }) => !played.rejected.includes(text));

/** The `kind` is "playtest", "even-starts", "balance" or "handicap". Says if an answer came. */
export async function play(kind, more = {}) {
  const before = inputsOf(kind, state.map);
  const asked = before.slice(0, -playKeyOf(state.map).length);
  const body = { ...aboutMap(), ...questionOf(kind), ...more, for_report: true };
  const answer = await ask(kind === "handicap" ? "balance" : kind, body);
  if (!answer) return false;
  const { about: _about, ...reply } = answer;
  // A balance gives the chances after each of its edits in turn, so accepting those outdates none.
  const stages = [state.map];
  for (const it of editsOf({ kind, reply }))
    if (!isOfRules(it)) stages.push(withProposed(stages.at(-1), it));
  const inputs = stages.map((stage) => asked + playKeyOf(stage));
  attach({ played: { kind, reply, inputs, rejected: [] } });
  return true;
}

export function areInUse(names) {
  const { map } = state;
  return factionsOf(map).length === names.length && names.every((it) => regionOf(map, it)?.start);
}

/** Give the sentences with which an answer opens the report, while they are true of the map. */
export const openingOf = (played) =>
  isOld(played) || editsOf(played).some(isAccepted) ? undefined : played.reply.opening;

/** Say how an answer stands to the map as it is now. */
export function remarksOn(played) {
  const { kind, reply } = played;
  const edits = editsOf(played);
  const made = edits.filter(isAccepted).map((it) => it.text);
  return [
    isOld(played) && OLD_FIGURES,
    kind === "even-starts" && !areInUse(reply.starts) && "These starts are not on the map.",
    made.length > 0 && `Made on this map: ${made.join("; ")}.`,
    edits.length > 0 && !made.length && "These edits are not on the map yet.",
  ].filter(Boolean);
}
