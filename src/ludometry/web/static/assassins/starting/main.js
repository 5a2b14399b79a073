// Starting a game: its rules, its design and when it is drawn.
import { attempt, onClick, onSubmit, question } from "../../shared/action.js";
import { formData } from "../../shared/api.js";
import { $, el, notices, terms } from "../../shared/dom.js";
import { readRules, showRules } from "../rules-form.js";
import { asUmpire, unlock } from "../secret.js";
import { counted } from "../words.js";
import { showGames } from "./games.js";
import { expectTeams, sheetFields, watchSheet } from "./sheet.js";

const DRAFT = "new game";
const form = $("#signup");
const field = (name) => $(`[name="${name}"]`, form);
const opening = () => form.elements.opening.value;
const linesOf = (text) => text.split("\n").filter((line) => line.trim());
/** The preview of who plays, if anyone does yet. */
let sheet;
// What the umpire, or their file, asked for. The form may show less: what the roster allows.
let wantedTargets;
let wantedDetails;

// The rules.

const isOfTeams = () => readRules(form).teams === "separately";

function hasTeams() {
  if (isOfTeams() || (opening() === "sign_up" && field("asks_team").checked)) return true;
  return Boolean(sheet) && sheet.sides < sheet.players;
}

const showWords = question({
  ask() {
    const rules = JSON.stringify(readRules(form));
    // The time zone matters only to a last day, so a slip in it is not raised before then.
    const timezone = field("ends").value && field("timezone").value;
    return asUmpire("rules", formData({ rules, timezone, has_teams: hasTeams() })).catch(
      unfoldCalendar,
    );
  },
  show: ({ words }) => $("#words").replaceChildren(...terms(words)),
});

function offerColumnsToHunters() {
  const { details } = readRules(form);
  const isAmong = (list, heading) =>
    list.some((each) => each.toLowerCase() === heading.toLowerCase());
  const headings = sheet?.headings ?? [];
  const spare = headings.filter(
    (each) => each && ![sheet.columns.name, sheet.columns.pseudonym].includes(each),
  );
  const boxes = [...spare, ...details.filter((each) => !isAmong(spare, each))].map((heading) =>
    Object.assign(el("input", { type: "checkbox", value: heading }), {
      checked: isAmong(details, heading),
    }),
  );
  const labels = boxes.map((box) => el("label", { class: "check" }, box, ` ${box.value}`));
  $("#for-hunters div").replaceChildren(...labels);
  $("#for-hunters").hidden = !headings.length || !boxes.length;
}

/** A guild's hunters see the answers to its sign-up, or a sheet's columns of the same headings. */
function usualDetails() {
  if (readRules(form).preset !== "guild") return [];
  if (sheet?.headings.length) return sheet.details;
  return opening() === "sign_up" ? JSON.parse(form.dataset.guildDetails) : [];
}

function fitRulesToRoster() {
  const isComplete = sheet?.is_sure && opening() === "draw";
  const most = isComplete ? Math.max(1, sheet.sides - 1) : wantedTargets;
  field("targets").value = Math.min(wantedTargets, most);
  field("details").value = (wantedDetails ?? usualDetails()).join("\n");
  offerColumnsToHunters();
}

/** Bring all that follows from the roster, the rules and the opening up to date. */
async function renew() {
  for (const choice of form.elements.opening) choice.disabled = !sheet && choice.value === "draw";
  for (const part of ["#sheet", "#design", "#more"]) $(part).hidden = !sheet;
  $("#questions").hidden = opening() !== "sign_up";
  field("commit").closest("label").hidden = opening() !== "draw";
  field("asks_team").disabled = isOfTeams();
  if (isOfTeams()) field("asks_team").checked = true;
  const verbs = { draw: "Start the game", hold: "Make the game", sign_up: "Open the sign-up" };
  $("#starting button").textContent = verbs[opening()];
  $("#comparison").replaceChildren();
  await expectTeams(isOfTeams());
  const isHalfFilled = $(".rules-form :is(input, textarea):invalid");
  if (!$("#rest").hidden && !isHalfFilled) await attempt($("#rules"), showWords);
}

function refit() {
  fitRulesToRoster();
  return renew();
}

function takeRules(settings) {
  showRules(form, settings);
  wantedTargets = settings.targets;
  if (settings.details.length) wantedDetails = settings.details;
  field("asks_team").checked = false;
  return refit();
}

const takePreset = (choice) => takeRules(JSON.parse(choice.dataset.settings));
for (const choice of form.elements.preset) {
  choice.onchange = () => {
    field("file").value = "";
    $("#opened").replaceChildren();
    return takePreset(choice);
  };
}

async function openRules(file) {
  $("#opened").replaceChildren();
  const found = await asUmpire("rules", formData({ file })).catch((error) => {
    throw Object.assign(error, { field: "file" }); // The fault is in the file, whatever its rule.
  });
  for (const choice of form.elements.preset) choice.checked = false;
  const news = el("p", {}, `The rules are now those of ${file.name}.`);
  $("#opened").replaceChildren(news, ...notices(found.notices));
  await takeRules(found.settings);
}
field("file").onchange = ({ target }) =>
  target.files[0] && attempt(target, () => openRules(target.files[0]));

$("#rules").onchange = ({ target }) => {
  if (target.name === "targets" && target.validity.valid) wantedTargets = Number(target.value);
  if (target.name === "details") {
    wantedDetails = readRules(form).details;
    offerColumnsToHunters();
  }
  // The calendar is not among the words, and a date passes through wrong ones as it is typed.
  const isTyping = target.type === "datetime-local" && target === document.activeElement;
  return target.name && !isTyping && renew();
};
field("ends").onblur = renew;
$("#for-hunters").onchange = () => {
  wantedDetails = [...form.querySelectorAll("#for-hunters :checked")].map((box) => box.value);
  field("details").value = wantedDetails.join("\n");
  return renew();
};
// A browser cannot point at a fault that is folded away.
form.addEventListener(
  "invalid",
  ({ target }) => target.closest("details")?.setAttribute("open", ""),
  {
    capture: true,
  },
);

// Who plays.

watchSheet((found) => {
  sheet = found;
  $("#rest").hidden = false;
  return refit();
});
field("teams").addEventListener("input", ({ target }) => {
  // With no column of teams, the rules for teammates who fall one by one go too.
  if (target.value === "-") field("team_play").value = "together";
});
$("#invite").onclick = () => {
  form.elements.opening.value = "sign_up";
  $("#rest").hidden = false;
  $(sheet ? "#questions" : "#rules")
    .closest("section")
    .scrollIntoView();
  return refit();
};
for (const choice of form.elements.opening) choice.onchange = refit;
field("asks_team").onchange = renew;

// The design.

function size() {
  const { targets, after_kill } = readRules(form);
  return { players: sheet.sides, targets, rule: after_kill };
}

const compare = question({
  ask: () => asUmpire("designs", size()),
  about: () => JSON.stringify(size()),
  show(found) {
    const figures = el("div");
    figures.innerHTML = `${found.table_html}<figure class="scroll" tabindex="0">${found.chart_svg}</figure>`;
    const [first, second] = found.designs;
    const advice = [
      `For ${sheet.sides} players, we advise ${counted(found.advised_targets, "target")} each.`,
      first.description === second.description ? "At this size, A and B are the same design." : "",
      "More clean kills mean longer before a target is wasted. Simulated, with 95% intervals.",
    ];
    $("#comparison").replaceChildren(el("p", {}, advice.join(" ")), figures);
  },
});
onClick($("#compare"), compare, $("#design"));

// Making the game.

function showMade({ game, join }, warnings) {
  Object.assign($("#invitation a"), { href: join, textContent: join });
  $("#invitation").hidden = !join;
  $("#warnings").replaceChildren(...notices(warnings));
  $("#onward").href = `/games/${game}/umpire`;
  form.hidden = $("#games").hidden = true;
  $("#made").hidden = false;
  $("#made").focus();
}

/** If only the reply was lost, a second try would make a second game. */
async function pointToGames(error) {
  if (error.code === "offline") {
    error.message += ' The game may have been made: look under "Your games" before you try again.';
    await showGames().catch(() => addEventListener("online", showGames, { once: true }));
  }
  throw error;
}

async function start({ title, timezone, family, pairs, commit, groups }) {
  const byOpening = {
    draw: { commit },
    sign_up: { asks_team: field("asks_team").checked, groups: linesOf(groups) },
  };
  const rules = JSON.stringify(readRules(form));
  const choices = { title, timezone, family, pairs, rules, opening: opening() };
  const asked = formData({ ...sheetFields(), ...choices, ...byOpening[opening()] });
  const made = await asUmpire("games", asked).catch(pointToGames);
  sessionStorage.removeItem(DRAFT);
  const unseen = made.notices.filter((text) => !sheet?.notices.includes(text));
  if (unseen.length || made.join) showMade(made, unseen);
  else location.href = `/games/${made.game}/umpire`;
}

/** An error about the calendar would otherwise be folded away with it. */
function unfoldCalendar(error) {
  if (error.field === "calendar") $("#rules details").open = true;
  throw error;
}
onSubmit(form, (values) => start(values).catch(unfoldCalendar), $("#starting"));

// A phone may reload the page while the umpire fetches more names. They stay in this tab alone.
form.addEventListener("input", () => {
  const typed = ["preset", "pasted", "title"].map((name) => [name, form.elements[name].value]);
  sessionStorage.setItem(DRAFT, JSON.stringify(typed));
});
for (const [name, value] of JSON.parse(sessionStorage.getItem(DRAFT)) ?? []) {
  form.elements[name].value = value;
}

field("timezone").value = Intl.DateTimeFormat().resolvedOptions().timeZone;
await takePreset($("[name=preset]:checked") ?? field("preset"));
await unlock(showGames);
