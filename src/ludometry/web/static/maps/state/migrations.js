// What earlier releases kept in the browser, in today's form.
//
// The first release kept one history of {map, starts, suggestions, picture}, in which opening
// another map was a step like any other. Here each map in it gets a history of its own.
import { blankMap, startsKey } from "../document/map.js";

function asMap({ map: { rest, regions, borders }, suggestions = [] }) {
  const { "ludometry-map": _format, ...details } = rest;
  return { ...blankMap("Map"), ...details, regions, borders, suggestions };
}

/** Edits kept a map's title and picture, and changed at most one region's name. */
function isEditOf(earlier, later) {
  const names = new Set(earlier.map.regions.map((region) => region.name));
  const added = later.map.regions.filter((region) => !names.has(region.name));
  const isAlike = earlier.map.rest.name === later.map.rest.name;
  return isAlike && earlier.picture?.file === later.picture?.file && added.length <= 1;
}

export function releasedMaps(history) {
  const runs = [];
  for (const [at, state] of history.entries()) {
    if (at === 0 || !isEditOf(history[at - 1], state)) runs.push([]);
    runs.at(-1).push(state);
  }
  return runs.map((states) => {
    const steps = states.map(asMap);
    const files = { first: steps[0], picture: states.at(-1).picture };
    return { steps, at: steps.length - 1, settings: {}, files };
  });
}

/** Work with no version kept a handicap among the rules, where it held for any starts. */
export function upToDate(work) {
  const { play, resting = [] } = work.settings;
  const { armies = [], ...rules } = play?.rules ?? {};
  if (work.version || armies.length < 2) return work;
  const handicaps = { [startsKey(work.steps[work.at], resting)]: armies };
  return { ...work, settings: { ...work.settings, play: { ...play, rules, handicaps } } };
}
