// The three edits that need the server's geometry. Other edits may go on while one is awaited.
import { formData } from "../../shared/api.js";
import { fromDocument, settled, toDocument } from "../document/map.js";
import { nextName } from "../document/regions.js";
import { ask } from "./asking.js";
import { desk, edit } from "./desk.js";

const placed = () => toDocument(settled(desk.map));

async function reshape(path, body, chosen) {
  const reply = await ask(path, body);
  if (!reply) return;
  const next = ({ suggestions, faults, file, picture }) => ({
    ...fromDocument(reply.map),
    suggestions,
    faults,
    file,
    picture,
  });
  edit(next, { selection: [chosen] });
}

export const merge = (names) => reshape("merge", { map: placed(), names }, names[0]);

export function split(name, line) {
  const half = nextName(desk.map);
  return reshape("split", { map: placed(), name, line, new_name: half }, half);
}

export function pick([x, y]) {
  const name = nextName(desk.map);
  const map = new File([JSON.stringify(placed())], "the map");
  const picture = new File([desk.picture.blob], desk.picture.file);
  return reshape("pick", formData({ map, picture, x, y, name }), name);
}
