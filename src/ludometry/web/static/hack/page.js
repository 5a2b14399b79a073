// The solver's page. terminal/ holds the game, solver/ advises on it, and views/ show both.
//
// A scene is all that the views show: {game, trouble, advice, topic, canUndo}. They change it
// only through `act`.
import { attempt, onSubmit, question } from "../shared/action.js";
import { $ } from "../shared/dom.js";
import { readPasted } from "./board/pasted.js";
import { keepOffline } from "./installing.js";
import { listenForPictures } from "./pictures/inputs.js";
import { advise, plan } from "./solver/client.js";
import { attemptsLeft, BLANK, isWon, positionOf, withMove } from "./terminal/game.js";
import { canUndo, current, open, take, undo } from "./terminal/store.js";
import { troubleWith } from "./terminal/trouble.js";
import { showDock } from "./views/dock.js";
import { showDoubts } from "./views/doubts.js";
import * as typed from "./views/form.js";
import { showMoves } from "./views/moves.js";
import { showOptions, showPlan } from "./views/options.js";
import { showPicture } from "./views/picture.js";

const MOMENT_MILLISECONDS = 200;
let scene;
let isStarting = false;

const isUpToDate = () => scene.game === current();
const act = {
  edit: take,
  undo,
  move(move) {
    if (!isUpToDate()) return;
    take(typed.withTypedCorrections(withMove(typed.withTypedSettings(current()), move)));
  },
  ask(topic) {
    if (isUpToDate()) show({ ...scene, topic });
  },
  start(game) {
    typed.forgetTyping();
    isStarting = game.words.length > 0;
    scrollTo(0, 0);
    take(game);
  },
  clear() {
    if (current().words.length) act.start(BLANK);
  },
};

function show(newScene) {
  scene = newScene;
  const hasWords = scene.game.words.length > 0;
  document.body.classList.toggle("started", hasWords);
  $("#dock").hidden = $("#clear").hidden = !hasWords;
  $("#bring-back").hidden = hasWords || !scene.canUndo;
  $("#dock").ariaBusy = null;
  for (const view of [typed.showForm, showDoubts, showPicture, showMoves, showOptions, showDock]) {
    view(scene, act);
  }
  if (isStarting && (scene.advice || scene.trouble)) lead();
}

/** Take the player to the first things to do: the doubts or else the picture, and the answer. */
function lead() {
  isStarting = false;
  if ($("#doubts").hidden) $("#picture").scrollIntoView({ block: "nearest" });
  $("#actions button").focus({ preventScroll: true });
}

const askForPlan = question({ ask: plan, show: showPlan, about: current });

function updatePlan() {
  $(".tree").replaceChildren();
  if (!($("#plan").open && scene.advice)) return;
  attempt($("#plan"), () => askForPlan(positionOf(current())));
}

/** Show the current game. The old advice cannot be acted on, and goes if the new is slow. */
async function update() {
  const game = current();
  const trouble = game.words.length ? troubleWith(game) : null;
  const plain = { game, trouble, advice: null, topic: null, canUndo: canUndo() };
  if (!game.words.length || trouble || isWon(game) || !attemptsLeft(game)) return show(plain);
  const showIfCurrent = (next) => game === current() && show(next);
  const timer = setTimeout(() => showIfCurrent(plain), MOMENT_MILLISECONDS);
  $("#dock").ariaBusy = "true";
  const advice = await advise(positionOf(game)).catch((failure) => {
    plain.trouble = { message: failure.message, fixes: [] };
    return null;
  });
  clearTimeout(timer);
  showIfCurrent({ ...plain, advice });
  if (game === current()) updatePlan();
}

onSubmit(
  typed.form,
  () => act.start(typed.withTypedSettings(typed.withTypedWords(current()))),
  typed.form.elements.words,
);
typed.form.addEventListener("input", ({ target, inputType }) => {
  if (inputType === "insertFromPaste" && readPasted(target.value)) typed.form.requestSubmit();
});
$("#clear").onclick = act.clear;
$("#bring-back").onclick = undo;
$("#plan").ontoggle = updatePlan;
listenForPictures(act);
keepOffline();
await open(update);
