// The same colours as in the reports: viridis for measures, Okabe and Ito's for categories.
import { el } from "../shared/dom.js";

const VIRIDIS = ["#440154", "#414487", "#2a788e", "#22a884", "#7ad151", "#fde725"];
const CATEGORIES = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#f0e442", "#332288", "#882255", "#999933"];
const NONE = "#d5d9e0";

function shade(share) {
  const step = Math.min(VIRIDIS.length - 2, Math.floor(share * (VIRIDIS.length - 1)));
  return `color-mix(in srgb, ${VIRIDIS[step + 1]} ${100 * (share * (VIRIDIS.length - 1) - step)}%, ${VIRIDIS[step]})`;
}

function byMeasure(figures, measure) {
  const known = [...figures.values()].map((region) => region[measure]).filter((value) => value !== null);
  const [low, high] = known.length ? [Math.min(...known), Math.max(...known)] : [0, 0];
  const isCloseness = measure === "mean_distance";
  const colour = ({ name }) => {
    const value = figures.get(name)[measure];
    const share = high - low > 1e-9 ? (value - low) / (high - low) : 0.5;
    return value === null ? NONE : shade(isCloseness ? 1 - share : Math.sqrt(share));
  };
  const ends = isCloseness ? [`Remote, ${high.toFixed(2)}`, `Central, ${low.toFixed(2)}`] : [`Out of the way, ${low.toFixed(1)}`, `In the way, ${high.toFixed(1)}`];
  const ramp = el("div", { class: "ramp", style: `background: linear-gradient(to right, ${VIRIDIS})` });
  return { colour, key: [ramp, el("div", { class: "heading" }, ends.map((text) => el("span", {}, text)))] };
}

function byCategory(names, categoryOf, otherwise) {
  const colourOf = (name) => (names.includes(name) ? CATEGORIES[names.indexOf(name) % CATEGORIES.length] : NONE);
  const key = [...names.slice(0, 20), otherwise].flatMap((name) => [el("span", { style: `color: ${colourOf(name)}` }, " ●\u00a0"), name]);
  return { colour: (region) => colourOf(categoryOf(region)), key };
}

/** Give a function from a region to its colour, and the nodes of a key. */
export function colouring(choice, map, figures, starts) {
  if (choice === "continent") {
    const firstOf = (region) => [region.continent].flat()[0];
    return byCategory([...new Set(map.regions.map(firstOf).filter(Boolean))], firstOf, "none");
  }
  if (choice !== "starts") return byMeasure(figures, choice);
  const holder = ({ name }) => (starts?.holders[name]?.length === 1 ? starts.holders[name][0] : null);
  return byCategory(starts?.starts ?? [], holder, "shared");
}
