// How a file was read, and the dialog in which its columns get other roles.
import { attempt, onSubmit } from "../../shared/action.js";
import { api, formData } from "../../shared/api.js";
import { $, el, setOptions } from "../../shared/dom.js";
import { discard } from "../state/autosave.js";
import { openFiles } from "../state/opening.js";
import { note, state } from "../state/state.js";
import { action, keys, part, quiet } from "./fields.js";

const QUESTIONS = ["columns_unclear", "no_references", "holds_tickets"];
const LABELS = {
  region: "Region",
  id: "Id",
  from: "From",
  to: "To",
  type: "Route type",
  tracks: "Number of tracks",
  lon: "Longitude",
  lat: "Latitude",
  ignore: "Not used",
};
const dialog = $("#columns-dialog");
const form = $("form", dialog);
let asked; // The files and choices in the dialog, and the id of any map that they have given.

const labelOf = (role) => LABELS[role] ?? role[0].toUpperCase() + role.slice(1);

function columnOf({ name, role, cells }, roles) {
  const [, path = "", last] = name.match(/^(?:(.*)\.)?(.+)$/);
  const select = el("select", { "aria-label": `The role of column ${name}`, "data-column": name });
  setOptions(
    select,
    roles.map((each) => [each, labelOf(each)]),
    role,
  );
  return el(
    "li",
    {},
    el("small", { title: path }, path),
    el("b", { title: last }, /^\d+$/.test(last) ? `Column ${last}` : last),
    select,
    el("div", {}, ...cells.map((cell) => el("span", { title: cell }, cell))),
  );
}

/** Fill the dialog, and say whether the file has columns to choose among. */
async function showColumns(header) {
  const { file, choices } = asked;
  const sent = formData({ file, sheet: choices.sheet, header });
  const { reading, roles } = await api("maps/columns", sent);
  const columns = reading?.columns ?? [];
  $("#columns").replaceChildren(...columns.map((column) => columnOf(column, roles)));
  form.elements.header.checked = reading?.has_header;
  form.elements.header.closest("label").hidden = reading?.has_header === null;
  return columns.length > 0;
}

async function ask(about, question) {
  asked = about;
  $("#columns-question").textContent = question;
  const hasColumns = await showColumns(about.choices.header);
  for (const choice of about.choices.column ?? []) {
    const [, name, role] = choice.match(/(.*)=(.*)/);
    const select = $(`[data-column="${CSS.escape(name)}"]`, form);
    if (select) select.value = role;
  }
  if (hasColumns) dialog.showModal();
  return hasColumns;
}

async function open(files, choices, beforeOpening) {
  const { notices, read, file } = await openFiles(files, choices, beforeOpening);
  const about = { files, choices, file: files.find(({ name }) => name === file) };
  note({ notices, reading: read && { read, ...about, id: state.record.id } });
}

/** Open some files. Where the columns of a lone one are in doubt, ask what they hold. */
export async function openOrAsk(files, choices) {
  try {
    await open(files, choices);
  } catch (error) {
    const isQuestion = QUESTIONS.includes(error.code) && files.length === 1;
    if (!(isQuestion && (await ask({ files, choices, file: files[0] }, error.message))))
      throw error;
  }
}

export function readingLine() {
  const { reading } = state.answers;
  const change = () => ask(reading, reading.read);
  return part(
    "div",
    { id: "reading" },
    reading && [quiet(reading.read), reading.file && keys(action("Change the columns", change))],
  );
}

form.elements.header.onchange = ({ target }) => attempt(form, () => showColumns(target.checked));
$("#columns-cancel").onclick = () => dialog.close();
onSubmit(form, async () => {
  const { files, choices, id } = asked;
  const column = [...form.querySelectorAll("select")].map(
    (it) => `${it.dataset.column}=${it.value}`,
  );
  const isUnchanged = id && id === state.record?.id && state.record.steps.length === 1;
  const chosen = { ...choices, column, header: form.elements.header.checked };
  await open(files, chosen, () => isUnchanged && discard(id));
  dialog.close();
});
