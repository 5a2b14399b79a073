// The ways to colour a map. Each gives {fill(region)}, and for the key a `ramp` or a `palette`.
// The colours are as in the reports: viridis for measures, Okabe and Ito's for categories.
import {
  cached,
  continentsOf,
  distinct,
  factionsOf,
  hasBorder,
  pairKey,
  terrainsOf,
} from "../document/map.js";
import { coastsOf } from "../document/regions.js";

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

const WATER = "#a9d3ee";
const LAND = "#d8c9a0";

/** Look a region up by its name, or else by a coast, which is what a fleet stands on. */
function finder(entries) {
  const known = new Map(entries);
  return (region) => known.get([region.name, ...coastsOf(region)].find((it) => known.has(it)));
}

/** `stretch` turns a share of the range into a share of the ramp. */
function byNumber(
  entries,
  words,
  { range = entries, stretch = (share) => share, digits = 1 } = {},
) {
  const numbers = range.map(([, number]) => number).filter(Number.isFinite);
  const [low, high] = [Math.min(...numbers), Math.max(...numbers)];
  const numberOf = finder(entries);
  function fill(region) {
    const share = high - low > 1e-9 ? (numberOf(region) - low) / (high - low) : 0.5;
    return Number.isFinite(numberOf(region)) ? shade(stretch(share)) : NONE;
  }
  const ends = stretch(0) < stretch(1) ? [low, high] : [high, low];
  const ramp = ends.map((end, at) => `${words[at]}, ${Number(end.toFixed(digits))}`);
  return { fill, ramp: numbers.length ? ramp : null };
}

function byName(map, colours, nameOf, otherwise) {
  const fill = (region) => colours.get(nameOf(region)) ?? NONE;
  const hasOthers = map.regions.some((region) => !colours.has(nameOf(region)));
  return { fill, palette: hasOthers ? [...colours, [otherwise, NONE]] : [...colours] };
}

const column = (figures, key) => figures.map((region) => [region.name, region[key]]);

function byCloseness({ figures, beside }) {
  const range = column([...figures, ...beside], "mean_distance");
  const options = { range, stretch: (share) => 1 - share, digits: 2 };
  return byNumber(column(figures, "mean_distance"), ["Remote", "Central"], options);
}

function byBetweenness({ figures, beside }) {
  const key = beside.length ? "betweenness_normalised" : "betweenness";
  const range = column([...figures, ...beside], key);
  const options = { range, stretch: Math.sqrt, digits: beside.length ? 3 : 1 };
  return byNumber(column(figures, key), ["Out of the way", "In the way"], options);
}

function byTerrain({ map }) {
  const colours = palette(terrainsOf(map));
  if (colours.has("water")) colours.set("water", WATER);
  if (colours.has("land")) colours.set("land", LAND);
  return byName(map, colours, (region) => region.terrain ?? "land");
}

function byShares({ map, shares }) {
  if (!shares)
    return byName(map, palette(factionsOf(map)), (it) => it.owner ?? it.start, "Nobody's");
  const labels = new Map(shares.starts.map((name, at) => [name, shares.factions[at] ?? name]));
  const holdersOf = finder(Object.entries(shares.holders));
  const holder = (region) => holdersOf(region)?.length === 1 && labels.get(holdersOf(region)[0]);
  return byName(map, palette([...labels.values()]), holder, "Shared");
}

const withoutCoast = (map, name) =>
  map.regions.find((region) => region.coasts && coastsOf(region).includes(name))?.name ?? name;

/** Key the figures of borders by pair. A fleet's are between coasts. */
export function trafficByPair(map, traffic) {
  const endsOf = ({ regions }) =>
    hasBorder(map, ...regions) ? regions : regions.map((name) => withoutCoast(map, name));
  return new Map(traffic.map((border) => [pairKey(...endsOf(border)), border]));
}

/** This one also gives `pen(pair)`, for the borders. */
function byTraffic({ map, traffic }) {
  const hasTickets = traffic.some((border) => border.tickets);
  const loadOf = (border) => (hasTickets ? border.tickets : border.betweenness);
  const most = Math.max(1e-9, ...traffic.map(loadOf));
  const figures = trafficByPair(map, traffic);
  function pen(pair) {
    const border = figures.get(pair);
    const share = border ? Math.round((12 * loadOf(border)) / most) / 12 : 0;
    const byTickets = border?.tickets > border?.tracks + 1e-9 ? ALERT : "#8791a1";
    return { colour: hasTickets ? byTickets : shade(1 - Math.sqrt(share)), width: 1.5 + 7 * share };
  }
  const key = hasTickets
    ? {
        palette: [["Contested: more tickets than tracks", ALERT]],
        note: "Wider borders carry more.",
      }
    : { note: "Wider, darker borders carry more shortest paths." };
  return { fill: () => NONE, pen, ...key };
}

/**
 * Each is given {map, figures, traffic, shares, fighting, playtest}, and `beside`: the figures of a second
 * map, which shares the scale.
 */
export const COLOURINGS = {
  mean_distance: byCloseness,
  betweenness: byBetweenness,
  traffic: byTraffic,
  continent({ map }) {
    const firstOf = (region) => continentsOf(region)[0];
    return byName(map, palette(distinct(map.regions.map(firstOf))), firstOf, "None");
  },
  terrain: byTerrain,
  value: ({ map }) => byNumber(column(map.regions, "value"), ["Poor", "Rich"]),
  starts: byShares,
  holders({ map, playtest: { starts, holders = {} } = {} }) {
    const holderOf = finder(Object.entries(holders));
    const labels = Object.keys(holders).length ? starts.map((it) => it.label) : [];
    const found = byName(map, palette(labels), (it) => labels[holderOf(it)?.player], "Nobody");
    const note = labels.length
      ? "Who usually ends up where."
      : "Run a playtest from starts to see this.";
    return { ...found, note };
  },
  fighting({ fighting }) {
    const fallen = Object.entries(fighting).map(([name, { value }]) => [name, value]);
    const found = byNumber(fallen, ["Quiet", "Armies that fall a game"]);
    return fallen.length ? found : { ...found, note: "Run a playtest to see this." };
  },
};
