// What the umpire does to the whole game, its rules included.
import { onClick, onSubmit } from "../../shared/action.js";
import { $, el, save, terms } from "../../shared/dom.js";
import { readRules, showRules } from "../rules-form.js";
import { followLink } from "../secret.js";
import { counted, named } from "../words.js";
import { ask } from "./dialog.js";
import { call, game, lastEventOf, record, slug, undecided } from "./game.js";
import { copyable, moment, redraw } from "./parts.js";

const living = () => game.state.players.filter((player) => player.alive && !player.police);
const round = () => [game.state.round, game.state.winners];

export async function endRound(quota = null) {
  const { seen } = game.agenda;
  const { names } = await call("/quota");
  const text = [
    names.length ? `Short of the quota, and so out: ${named(names, 50)}.` : "Nobody goes out.",
    ...undecided(),
    "Everyone who is left gets fresh targets.",
  ];
  const asking = { title: `End round ${game.state.round}?`, text, yes: "End the round" };
  return record({ kind: "round", quota }, { asking, seen });
}

/** Move or clear one player's deadline, or everyone's. Ask first if it is everyone's, or past. */
export function moveDeadline(when, name) {
  const names = name ? [name] : [];
  const isPast = when !== null && when < game.agenda.now.slice(0, 16);
  const whose = name
    ? `${name}'s deadline`
    : `the deadline of all ${counted(living().length, "player")}`;
  const fate = game.rules.settings.overdue === "removed" ? "overdue, and out," : "overdue";
  const asking = when
    ? {
        title: `Move ${whose}?`,
        text: [
          `To ${moment(when)}.`,
          isPast && `That has passed, so they will be ${fate} at once.`,
        ],
        yes: "Move",
      }
    : { title: `Clear ${whose}?`, text: "Nobody will be overdue.", yes: "Clear" };
  return record(
    { kind: "deadline", when, names },
    name && !isPast ? {} : { asking, restsOn: round },
  );
}

onSubmit($("#pause"), ({ until }) => record({ kind: "pause", until }));
onClick($("#resume"), () => record({ kind: "resume" }));
onSubmit($("#purge"), ({ until }) => {
  const text = `Anyone may kill anyone from now until ${until ? moment(until) : "you end it"}.`;
  const asking = { title: "Start a purge?", text, yes: "Start the purge" };
  return record({ kind: "purge", until }, { asking, restsOn: round });
});
onClick($("#end-purge"), () => record({ kind: "end_purge" }));
onSubmit($("#round"), ({ quota }) => endRound(quota === "" ? null : Number(quota)));
for (const form of [$("#round-end"), $("#move-round-end")]) {
  onSubmit(form, ({ when }) => record({ kind: "round_end", when }, { restsOn: round }));
}
onSubmit($("#deadline"), ({ when }, how) => moveDeadline(how === "clear" ? null : when));
onClick($("#reshuffle"), () => {
  const text = `All ${counted(living().length, "live player")} get new targets, and must be told.`;
  const asking = { title: "Reshuffle the targets?", text, yes: "Reshuffle" };
  return record(
    { kind: "reshuffle" },
    { asking, restsOn: () => lastEventOf(["reshuffle", "round"]) },
  );
});
onSubmit($("#end"), (_, how) => endGame(how));

export function endGame(how) {
  const survivors = [...new Set(living().map((player) => player.team ?? player.name))];
  const text = [
    how === "points" ? "Whoever has the most points wins." : `${named(survivors)} share the win.`,
    ...undecided(),
  ];
  const asking = { title: "End the game now?", text, yes: "End the game" };
  return record({ kind: "end", by_points: how === "points" }, { asking });
}

onSubmit($("#umpires"), async (_, how) => {
  const replace = how === "replace";
  const text = "Every other umpire who came in by the old link is shut out until they get the new.";
  if (replace && !(await ask({ title: "Replace the umpires' link?", text, yes: "Replace" })))
    return;
  const { link } = await call("/umpires-link", { replace });
  followLink(link);
  $("#umpires-link").replaceChildren(copyable(link));
});

onSubmit($("#files"), async (_, which) => {
  const [path, name] = {
    backup: ["/backup", `${slug}-${game.agenda.now.slice(0, 10)}.game`],
    results: ["/results.html", "results.html"],
    named: ["/results.html?real_names=true", "results-with-names.html"],
    proof: ["/proof", "proof.json"],
  }[which];
  try {
    save(await call(path), name);
  } catch (error) {
    if (error.code !== "proof_has_names") throw error;
    const asking = { title: "Save a proof with real names?", text: error.message, yes: "Save it" };
    if (await ask(asking)) save(await call(`${path}?real_names=true`), name);
  }
});

onSubmit($("#erasing"), async (_, what) => {
  if (what === "contacts") {
    const text = "Addresses, phone numbers, details and photos go for good. Names and kills stay.";
    const asking = { title: "Erase contact details and photos?", text, yes: "Erase" };
    return record({ kind: "erase", yes: true }, { asking });
  }
  const text = "The game, its pages and its backups go for good. Every link stops working.";
  if (!(await ask({ title: `Delete ${game.state.title}?`, text, yes: "Delete the game" }))) return;
  await call("/delete", { yes: true });
  game.state = null; // Or the page would go on asking for it.
  $("#private").replaceWith(el("p", { role: "status" }, "The game has been deleted."));
});

const rulesForm = $("#change-rules");
/** The settings that the form was filled with, and whether the umpire has changed any since. */
let [filledWith, isEdited] = [null, false];

export function showRulesView() {
  const { words, settings } = game.rules;
  redraw($("#words"), words, () => terms(words));
  if (isEdited) return;
  filledWith = settings;
  showRules(rulesForm, settings, { isMade: true, isUnderWay: game.state.drawn });
}

rulesForm.addEventListener("input", () => {
  isEdited = true;
});
onSubmit(rulesForm, async () => {
  // Only what was changed here is sent, so that another umpire's change to the rest stays.
  const isChanged = ([rule, value]) => JSON.stringify(value) !== JSON.stringify(filledWith[rule]);
  const rules = Object.fromEntries(Object.entries(readRules(rulesForm)).filter(isChanged));
  const text = "The calendar has changed since you began. Yours will replace it.";
  const isOvertaken = "calendar" in rules && isChanged(["calendar", game.rules.settings.calendar]);
  const asking = isOvertaken ? { title: "Replace the calendar?", text, yes: "Replace" } : null;
  const restsOn = () => game.rules.settings;
  if (!(await record({ kind: "rules", rules }, { asking, restsOn }))) return;
  isEdited = false;
  showRulesView();
});
