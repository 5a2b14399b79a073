// Puts the open map on the canvas, with the map that it is compared to beside it.
import { $ } from "../../shared/dom.js";
import { Canvas } from "../canvas/canvas.js";
import { COLOURINGS, trafficByPair } from "../canvas/colourings.js";
import { followGestures } from "../canvas/gestures.js";
import { openSuggestions } from "../document/borders.js";
import { isMade } from "../document/fixes.js";
import { allTracks, cached, pairKey } from "../document/map.js";
import { isOld, lastPlayed, OLD_FIGURES, proposalsOf } from "../state/playing.js";
import { state } from "../state/state.js";
import { drawKey } from "./legend.js";

export const canvas = new Canvas($("#canvas"));
const second = new Canvas($("#second"));
followGestures(second.view);
const framed = new Map();

const withUrl = cached((picture) => ({ ...picture, url: URL.createObjectURL(picture.blob) }));
const pictureOf = ({ picture }) => picture && withUrl(picture);

/** Tell the borders that the chosen movement cannot cross. */
const unusedBy = cached(({ reply, about: [, measured] }) => {
  const used = trafficByPair(measured, reply.traffic);
  return (pair) => allTracks(measured).has(pair) && !used.has(pair);
});

/** An island is close to all that it can reach, but that does not make it central. */
function mainFigures(reply) {
  const aside = new Set(reply?.set_aside);
  return reply?.regions.filter(({ name }) => !aside.has(name)) ?? [];
}

function proposals() {
  const edits = lastPlayed() ? proposalsOf(lastPlayed()) : [];
  const open = edits.filter((it) => it.kind.endsWith("border") && !isMade(state.map, it));
  return [...(state.tab === "findings" ? openSuggestions(state.map) : []), ...open];
}

/** Frame a canvas anew only when it shows another `subject`. */
function show(on, subject, scene) {
  on.show({ selection: new Set(), proposals: [], isUnused: () => false, ...scene });
  if (framed.get(on) !== subject) on.fit();
  framed.set(on, subject);
}

export function drawStage() {
  const { map, answers, settings, selection } = state;
  const { analysis, rival, comparison, found, shares } = answers;
  const played = lastPlayed();
  const playtest = played?.reply.playtest ?? played?.reply ?? {};
  const { fighting } = playtest;
  const [ours, theirs = []] = comparison?.reply?.figures ?? [mainFigures(analysis?.reply)];
  const none = { traffic: [], fighting: {} };
  const colouring = COLOURINGS[settings.colouring];
  const paint = colouring({
    map,
    figures: ours,
    beside: theirs,
    traffic: analysis?.reply?.traffic ?? none.traffic,
    shares: found ?? shares?.reply,
    fighting: fighting ?? none.fighting,
    playtest,
  });
  const scene = {
    ...paint,
    map,
    picture: pictureOf(state),
    selection: new Set(selection),
    chosenPair: state.isBorder && pairKey(...selection),
    proposals: proposals(),
    hidden: settings.hidden,
    ...(["fighting", "holders"].includes(settings.colouring) &&
      fighting &&
      isOld(played) && { note: OLD_FIGURES }),
    ...(analysis?.reply && { isUnused: unusedBy(analysis) }),
  };
  $("#beside").hidden = !rival;
  show(canvas, state.session, scene);
  drawKey(scene);
  if (!rival) return;
  $("#beside p").textContent = rival.title;
  const alike = colouring({ ...none, map: rival.map, figures: theirs, beside: ours });
  show(second, rival, {
    ...alike,
    map: rival.map,
    picture: pictureOf(rival),
    hidden: settings.hidden,
  });
}
