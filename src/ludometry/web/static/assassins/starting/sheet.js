// Who plays: a sheet or pasted names, and how its columns are read.
import { attempt, question } from "../../shared/action.js";
import { formData } from "../../shared/api.js";
import { $, el, notices, setOptions, table } from "../../shared/dom.js";
import { asUmpire } from "../secret.js";
import { counted } from "../words.js";

const field = (name) => $(`#signup [name="${name}"]`);
const CHOICES = ["name", "email", "pseudonym", "exclusions", "apart", "teams"];
const MOST_UNFOLDED = 12;
/** The field that was filled last: "roster" or "pasted". */
let source = "pasted";
// Only what the umpire has changed is sent, so that the rest is still judged from the sheet.
let chosen = {};
let wantsTeams = false;
let lastPreview;
let onRead;

function rosterFile() {
  const [file] = field("roster").files;
  const text = field("pasted").value;
  if (file && (source === "roster" || !text.trim())) return file;
  return text.trim() ? new File([text], "the list") : undefined;
}

/** In a game of teams, a column that looks like theirs is taken until the umpire chooses. */
function likelyTeams(found) {
  if (!wantsTeams || !found || found.columns.team) return undefined;
  const column = found.columns.partner
    ? "partner"
    : found.headings.find((heading) => /\bteam\b/i.test(heading.replaceAll("_", " ")));
  return (found.columns[column] ?? column) === chosen.apart ? undefined : column;
}

/** Give the fields that say who plays, for a request. With nobody yet, there are none. */
export function sheetFields() {
  const roster = rosterFile();
  return roster ? { roster, teams: likelyTeams(lastPreview), ...chosen } : {};
}

async function askForPreview() {
  const fields = { roster: rosterFile(), ...chosen };
  if (!fields.roster) throw new Error("Choose a sheet, or paste some names.");
  const found = await asUmpire("rosters", formData(fields));
  const teams = "teams" in chosen ? undefined : likelyTeams(found);
  return teams ? asUmpire("rosters", formData({ ...fields, teams })) : found;
}

const preview = question({ ask: askForPreview, show: showPreview });

function showChoices(found) {
  const { headings, columns, sheets, is_sure } = found;
  const offer = (choice, taken, ...others) => {
    // A guess that takes several columns is no heading, so it stands for "not chosen".
    const guess = taken && !headings.includes(taken) ? [["", taken]] : [];
    const shown = chosen[choice] || (guess.length ? "" : taken);
    setOptions(field(choice), [...guess, ...others, ...headings], shown ?? others[0][0]);
  };
  offer("name", is_sure ? columns.name : undefined, ["", is_sure ? "Guess" : "Choose"]);
  offer("email", columns.email, ["-", "None"]);
  offer("pseudonym", columns.pseudonym, ["-", "None"]);
  offer("exclusions", found.exclusions.join(" + ") || undefined, ["-", "None"]);
  offer("apart", undefined, ["", "No"]);
  const likely = likelyTeams(found);
  offer("teams", columns.team ?? columns[likely] ?? likely, ["-", "No"]);
  $("#columns").hidden = !headings.length;
  setOptions(field("sheet"), [["", is_sure ? "Guess" : "Choose"], ...sheets], chosen.sheet ?? "");
  $("#sheets").hidden = sheets.length < 2;
}

function firstFew(found) {
  const people = found.first.map((person, at) => ({ ...person, team: found.teams[at] }));
  const titles = { name: "Name", team: "Team", email: "Email", pseudonym: "Pseudonym" };
  const filled = Object.keys(titles).filter((key) => people.some((person) => person[key]));
  const columns = filled.map((key) => titles[key]);
  const rows = people.map((person) => filled.map((key) => person[key]));
  const count =
    found.sides < found.players
      ? `${found.players} people in ${counted(found.sides, "team")}`
      : counted(found.players, "player");
  const lead = people.length < found.players ? `${count}. The first few:` : `${count}:`;
  return [el("p", {}, lead), table(columns, rows)];
}

/** A long list is folded away, unless spellings were joined in it. */
function folded(summary, columns, rows, isOpen = false) {
  if (!rows.length) return [];
  const details = el("details", {}, el("summary", {}, summary), table(columns, rows));
  return [Object.assign(details, { open: isOpen || rows.length <= MOST_UNFOLDED })];
}

function sizes(groups, title, summary) {
  const hasJoined = groups.some((each) => each.spellings.length > 1);
  const columns = [title, "People", ...(hasJoined ? ["Also typed as"] : [])];
  const rows = groups.map(({ name, size, spellings }) =>
    [name, String(size), spellings.slice(1).join(", ")].slice(0, columns.length),
  );
  return folded(summary, columns, rows, hasJoined);
}

function whoIsGrouped({ groups, teams, kept_apart }) {
  const pairs = `${counted(kept_apart.length, "pair")} kept apart`;
  return [
    ...sizes(groups, "Group", `${counted(groups.length, "group")} kept apart`),
    ...sizes(teams, "Team", counted(teams.length, "team")),
    ...folded(pairs, ["Name", "Kept from"], kept_apart),
  ];
}

function showPreview(found) {
  lastPreview = found;
  showChoices(found);
  $("#preview").replaceChildren(
    ...notices(found.notices),
    ...(found.is_sure ? [...firstFew(found), ...whoIsGrouped(found.grouping)] : []),
  );
  onRead(found);
}

/** Say whether the rules are made for teams. A sheet that is open is then read again. */
export async function expectTeams(areExpected) {
  if (areExpected === wantsTeams) return;
  wantsTeams = areExpected;
  if (lastPreview && rosterFile()) await attempt($("#sheet"), preview);
}

function takeFrom(name) {
  source = name;
  chosen = {};
}

/** `listener` gets each preview, once it is shown. */
export function watchSheet(listener) {
  onRead = listener;
  field("pasted").oninput = () => source === "pasted" || takeFrom("pasted");
  field("roster").onchange = () => {
    takeFrom("roster");
    return field("roster").files[0] && attempt(field("roster"), preview);
  };
  $("#read").onclick = () => attempt(field(source), preview);
  field("sheet").onchange = () => {
    chosen = { sheet: field("sheet").value };
    return attempt(field("sheet"), preview);
  };
  for (const choice of CHOICES) {
    field(choice).onchange = () => {
      chosen[choice] = field(choice).value;
      return attempt(field(choice), preview);
    };
  }
}
