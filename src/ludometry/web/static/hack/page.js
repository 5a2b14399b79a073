// The solver's page. terminal/ holds the game, solver/ advises on it, and views/ show both.
//
// A state is all that the views show: {game, conflict, advice, topic, canUndo, canUndoTyping,
// outdated}. They change it only through `act`.
import { attempt, onSubmit, question } from "../shared/action.js";
import { $ } from "../shared/dom.js";
import { keepOffline } from "../shared/offline.js";
import { readPasted } from "./board/pasted.js";
import { listenForPictures } from "./pictures/inputs.js";
import { advise, plan } from "./solver/client.js";
import { conflictIn } from "./terminal/conflicts.js";
import { isOver, nextTerminal, positionOf, withMove } from "./terminal/game.js";
import { bringBack, canUndo, current, lastTerminal, open, take, undo } from "./terminal/store.js";
import { showDock } from "./views/dock.js";
import { showDoubts } from "./views/doubts.js";
import * as typed from "./views/form.js";
import { showMoves } from "./views/moves.js";
import { showOptions, showPlan } from "./views/options.js";
import { showPicture } from "./views/picture.js";

const MOMENT_MILLISECONDS = 200;
let state;
let isStarting = false;
let typedOver; // The game as it was when the words were last typed in.

const isUpToDate = () => state.game === current();
/** Make a change. An error that is on show was about what came before, so it goes. */
const change = (work) => attempt(typed.form, work);
const act = {
  edit: (game) => change(() => take(game)),
  undo: () => change(undo),
  undoTyping() {
    typed.forgetTyping();
    change(update);
  },
  move(move) {
    if (isUpToDate()) act.edit(withMove(typed.withTypedCorrections(current()), move));
  },
  ask(topic) {
    if (isUpToDate()) show({ ...state, topic });
  },
  start(game) {
    isStarting = game.words.length > 0;
    scrollTo(0, 0);
    act.edit(game);
  },
  solve: () => typed.form.requestSubmit(),
  /** Make a step of what was typed, before something else takes the field. */
  keepTyping: () => take(typed.withUsableWords(current())),
  clear() {
    act.keepTyping();
    typed.forgetTyping();
    act.start(nextTerminal(current()));
  },
  bringBack() {
    take(typed.withTypedCorrections(current()));
    change(bringBack);
  },
};

function show(next) {
  const { game } = next;
  typedOver ??= game;
  const canUndoTyping = game === typedOver && typed.hasOtherWords(game);
  state = { ...next, canUndoTyping, outdated: typed.whyOutdated(game) };
  const hasWords = game.words.length > 0;
  document.body.classList.toggle("started", hasWords);
  $("#dock").hidden = $("#clear").hidden = !hasWords;
  $("#bring-back").hidden = !lastTerminal();
  $("#dock").ariaBusy = null;
  for (const view of [typed.showForm, showDoubts, showPicture, showMoves, showOptions, showDock]) {
    view(state, act);
  }
  if (isStarting && (state.advice || state.conflict)) focusFirstStep();
}

/** Take the player to the first things to do: the doubts or else the picture, and the answer. */
function focusFirstStep() {
  isStarting = false;
  const dock = $("#dock").getBoundingClientRect();
  const covered = dock.left > 0 ? 0 : dock.height; // On a wide screen it stands to one side.
  const first = $("#doubts").hidden ? $("#picture") : $("#doubts .doubt, #doubtful-list");
  first.style.scrollMarginBottom = `${covered + 8}px`;
  first.scrollIntoView({ block: "nearest" });
  $("#actions button").focus({ preventScroll: true });
}

const askForPlan = question({ ask: plan, show: showPlan, about: current });

function updatePlan() {
  $(".tree").replaceChildren();
  if (!($("#plan").open && state.advice)) return;
  attempt($("#plan"), () => askForPlan(positionOf(current())));
}

/** Show the current game. The old advice cannot be acted on, and goes if the new is slow. */
async function update() {
  const game = current();
  const conflict = game.words.length ? conflictIn(game) : null;
  const plain = { game, conflict, advice: null, topic: null, canUndo: canUndo() };
  if (!game.words.length || conflict || isOver(game)) return show(plain);
  const showIfCurrent = (next) => game === current() && show(next);
  const timer = setTimeout(() => showIfCurrent(plain), MOMENT_MILLISECONDS);
  $("#dock").ariaBusy = "true";
  const advice = await advise(positionOf(game)).catch((failure) => {
    plain.conflict = { message: failure.message, fixes: [] };
    return null;
  });
  clearTimeout(timer);
  showIfCurrent({ ...plain, advice });
  if (game === current()) updatePlan();
}

onSubmit(typed.form, () => act.start(typed.withTypedWords(current())), typed.form.elements.words);
typed.form.addEventListener("input", ({ target, inputType }) => {
  if (inputType === "insertFromPaste" && readPasted(target.value)) {
    act.solve();
    return;
  }
  const game = typed.withSetting(current(), target);
  const isFirstKey = target.name === "words" && typedOver !== game;
  if (isFirstKey) typedOver = game;
  const isChanged = isFirstKey || typed.whyOutdated(game) !== state?.outdated;
  if (game !== current()) take(game);
  else if (state && isUpToDate() && isChanged) show(state);
});
typed.form.elements.words.addEventListener("blur", ({ target }) => {
  if (state && isUpToDate() && !target.value.trim()) show(state);
});
$("#clear").onclick = act.clear;
$("#bring-back").onclick = act.bringBack;
$("#plan").ontoggle = updatePlan;
listenForPictures(act);
keepOffline();
await Promise.all([
  typed.restoreTyping(),
  open(update, (isSaved) => {
    $("#unsaved").hidden = isSaved;
  }),
]);
