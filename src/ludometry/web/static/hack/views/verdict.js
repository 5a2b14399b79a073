// The advice in words. A board that may be misread is never called certain.
import { percent } from "../../shared/dom.js";
import { counted, listed } from "../board/wording.js";
import {
  attemptsLeft,
  doubtfulWords,
  isDoubtful,
  isWon,
  liveWords,
  pairsLeft,
} from "../terminal/game.js";

function action(advice) {
  if (advice.spendsPair) return "Spend a bracket pair before you guess.";
  if (advice.options[0].isLive) return `Guess ${advice.best}.`;
  return `Guess ${advice.best}. It is not the password, but its likeness tells the most.`;
}

/** A picture's pairs are less sure than its words: a blurred { is much like (. */
const restsOnUncheckedPairs = (game, advice) =>
  advice.winChance === 1 && advice.countsOnBrackets && game.sight && !game.arePairsOwn;

function prospects(game, advice) {
  const left = `with ${counted(attemptsLeft(game), "attempt")} left`;
  const doubts = doubtfulWords(game).map((doubt) => doubt.word);
  if (doubts.length) return `First check ${listed(doubts, { most: 2 })} against the screen.`;
  if (isDoubtful(game)) return "This holds only if it was read right, so check first.";
  if (advice.winChance < 1) {
    const bound = advice.isProven ? "" : "at least ";
    return `The chance to win ${left} is ${bound}${percent(advice.winChance)}.`;
  }
  if (restsOnUncheckedPairs(game, advice)) {
    const pairs = counted(pairsLeft(game), "unused bracket pair");
    return `You win if the screen has ${pairs}, as it was read. If not, correct their number below.`;
  }
  const proviso = advice.countsOnBrackets ? ", if you use the bracket pairs when told" : "";
  return `A win is certain ${left}${proviso}.`;
}

export function adviceInWords(game, advice) {
  if (liveWords(game).length > 1) return `${action(advice)} ${prospects(game, advice)}`;
  return isDoubtful(game)
    ? `Only ${advice.best} fits. ${prospects(game, advice)}`
    : `The password is ${advice.best}. A win is certain.`;
}

/** Give {label, best, chance, sentence} for the top of the dock. */
export function verdictOf({ game, conflict, advice, outdated }) {
  if (conflict)
    return {
      label: "Something is wrong",
      best: "Recheck",
      chance: "–",
      sentence: conflict.message,
    };
  const live = liveWords(game);
  if (isWon(game))
    return { label: "The password was", best: live[0], chance: "Won", sentence: "You are in." };
  if (!attemptsLeft(game)) {
    const sentence = `No attempts are left. The password was ${listed(live, { last: "or" })}.`;
    return { label: "The terminal is", best: "Locked", chance: "0%", sentence };
  }
  if (!advice) return { label: "Best guess", best: "…", chance: "…", sentence: "Working it out…" };
  const isUnsure = isDoubtful(game) || restsOnUncheckedPairs(game, advice);
  const verdict = {
    label: advice.spendsPair ? "Best move" : "Best guess",
    best: advice.spendsPair ? "Use a pair" : advice.best,
    chance: isUnsure ? "Unsure" : percent(advice.winChance),
    sentence: adviceInWords(game, advice),
  };
  return outdated
    ? { ...verdict, label: "Before your edit", chance: "–", sentence: outdated }
    : verdict;
}
