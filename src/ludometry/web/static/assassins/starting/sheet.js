// Who plays: a sheet or pasted names, and how its columns are read.
import { attempt, question } from "../../shared/action.js";
import { formData } from "../../shared/api.js";
import { $, el, notices, setOptions, table } from "../../shared/dom.js";
import { asUmpire } from "../secret.js";
import { counted } from "../words.js";

const field = (name) => $(`#signup [name="${name}"]`);
const ROLES = [
  ["", "Not used"],
  ["name", "Name"],
  ["rest", "Rest of the name"],
  ["email", "Email"],
  ["pseudonym", "Pseudonym"],
  ["group", "Group"],
  ["exclusions", "Names to avoid"],
];
/** These follow from the sheet's layout, or from the two choices below the columns. */
const FIXED_ROLES = { teammate: "Teammate", apart: "Kept apart", teams: "Team" };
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

/** Give a column a role, and take it from the role that it had. Columns go by their numbers. */
function setRole(number, choice) {
  const holders = (role) =>
    lastPreview.table.flatMap((each, at) =>
      each.role === role && at + 1 !== number ? [at + 1] : [],
    );
  for (const [role] of ROLES) if (chosen[role] === String(number)) chosen[role] = "-";
  const former = lastPreview.table[number - 1].role;
  if (former) chosen[former] = holders(former).join("+") || "-";
  const role = choice === "rest" ? "name" : choice;
  const adds = choice === "rest" || choice === "exclusions";
  if (role) chosen[role] = [...(adds ? holders(role) : []), number].join("+");
}

function columnWithRole({ heading, role, cells }, at, { columns, is_sure }) {
  const select = el("select", { id: `role-${at}` });
  const isRest = role === "name" && !`${columns.name}`.startsWith(heading);
  const fixed = FIXED_ROLES[role];
  setOptions(
    select,
    fixed ? [fixed] : ROLES.slice(0, is_sure ? undefined : 2),
    isRest ? "rest" : role,
  );
  select.disabled = Boolean(fixed);
  select.onchange = () => {
    setRole(at + 1, select.value);
    return attempt($("#read-as"), preview);
  };
  const sample = el("small", {}, cells.map((cell) => cell || "–").join(" · "));
  return el("label", { class: role ? "" : "unused" }, el("span", {}, heading, sample), select);
}

function showChoices(found) {
  const { headings, columns, sheets, top, is_sure } = found;
  const focused = document.activeElement.id;
  const shown = found.table.length > 1 ? found.table : [];
  $("#roles").replaceChildren(...shown.map((each, at) => columnWithRole(each, at, found)));
  if (focused.startsWith("role-")) $(`#${focused}`)?.focus();

  const lines = top.map(({ line, text }) => [String(line), `Line ${line}: ${text}`]);
  const asking = found.first_line ? [] : [["", "Choose"]];
  setOptions(field("first_line"), [...asking, ...lines], String(found.first_line ?? ""));
  $("#top").hidden = new Set(top.map((each) => each.line)).size < 2;

  setOptions(field("apart"), [["", "No"], ...headings], chosen.apart ?? "");
  const likely = likelyTeams(found);
  const teams = columns.team ?? columns[likely] ?? likely;
  // A guess that takes several columns is no heading, so it stands for "not chosen".
  const guess = teams && !headings.includes(teams) ? [["", teams]] : [];
  const taken = chosen.teams || (guess.length ? "" : (teams ?? "-"));
  setOptions(field("teams"), [...guess, ["-", "No"], ...headings], taken);
  $("#columns").hidden = headings.length < 2;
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
  $("#read-as").replaceChildren(el("p", {}, found.summary), ...notices(found.notices));
  $("#preview").replaceChildren(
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
  field("first_line").onchange = () => {
    chosen = { sheet: chosen.sheet, first_line: field("first_line").value };
    return attempt(field("first_line"), preview);
  };
  for (const choice of ["apart", "teams"]) {
    field(choice).onchange = () => {
      chosen[choice] = field(choice).value;
      return attempt(field(choice), preview);
    };
  }
}
