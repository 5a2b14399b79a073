// The same colours as in the reports: viridis for measures, Okabe and Ito's for categories.
import { cached, distinct } from "../document/map.js";

export const VIRIDIS = ["#440154", "#414487", "#2a788e", "#22a884", "#7ad151", "#fde725"];
export const NONE = "#d5d9e0";
export const PLAIN = "#8791a1";
export const ALERT = "#d55e00";
const CATEGORIES =
  "#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #f0e442 #332288 #882255 #999933".split(" ");
const PAINTS = new Map(
  Object.entries({
    red: "#d7301f",
    orange: "#f28e1c",
    yellow: "#e8c500",
    green: "#2e9e44",
    blue: "#1f6fd0",
    purple: "#9c4dc4",
    pink: "#e86fb4",
    brown: "#8c5a2b",
    black: "#111111",
    white: "#cfc8b4",
    grey: PLAIN,
    gray: PLAIN,
  }),
);
const INITIALS = new Map(
  "r:red o:orange y:yellow g:green b:blue p:purple w:white k:black x:grey"
    .split(" ")
    .map((pair) => pair.split(":")),
);
const FEWEST_INITIALS = 4; // Fewer letters, such as B and R, may as well be bus and rail.

/** Give the colour of a share from 0 to 1. */
export function shade(share) {
  const along = share * (VIRIDIS.length - 1);
  const step = Math.min(VIRIDIS.length - 2, Math.floor(along));
  const percent = Math.round(100 * (along - step));
  return `color-mix(in srgb, ${VIRIDIS[step + 1]} ${percent}%, ${VIRIDIS[step]})`;
}

/** Give each name a colour. Past the first ten, the same come again, paler or darker. */
export function palette(names) {
  const tints = ["white 0%", "white 50%", "black 35%"];
  function colour(at) {
    const tint = tints[Math.floor(at / CATEGORIES.length) % tints.length];
    return `color-mix(in srgb, ${CATEGORIES[at % CATEGORIES.length]}, ${tint})`;
  }
  return new Map(names.map((name, at) => [name, colour(at)]));
}

/** Give each route type its colour. One that names a colour gets it. */
export const routeColours = cached((borders) => {
  const types = distinct(borders.map((border) => border.type));
  const words = types.map((type) => type.toLowerCase());
  const areInitials = types.length >= FEWEST_INITIALS && words.every((it) => INITIALS.has(it));
  const spare = palette(types);
  const paintOf = (word) => PAINTS.get(areInitials ? INITIALS.get(word) : word);
  return new Map(types.map((type, at) => [type, paintOf(words[at]) ?? spare.get(type)]));
});
