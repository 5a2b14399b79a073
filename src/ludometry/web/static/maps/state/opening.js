// Turning what the server read into maps in storage.
import { api, formData } from "../../shared/api.js";
import { withFaults } from "../document/fixes.js";
import { fromDocument } from "../document/map.js";
import { begin } from "./autosave.js";

/** Give a picture as it is kept, with the size at which it is drawn. */
export async function pictureOf(file) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  try {
    await image.decode();
    return {
      file: file.name,
      width: image.naturalWidth,
      height: image.naturalHeight,
      blob: await copyOf(file),
    };
  } catch {
    throw new Error(`This browser cannot show ${file.name}. Save it as PNG or JPEG.`);
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

/** A chosen file is only a pointer to the disk, where it may change. */
const copyOf = async (file) => new Blob([await file.arrayBuffer()], { type: file.type });

async function pictureFor(reply, files) {
  const file = files.find(({ name }) => name === (reply.picture?.file ?? reply.backdrop));
  return file && { ...(await pictureOf(file)), ...reply.picture };
}

function mapOf({ map, places, findings = [], suggestions = [], original }) {
  const file = { namesakes: original?.namesakes };
  return withFaults({ ...fromDocument(map, places), suggestions, file }, findings);
}

export async function openBoard(name) {
  begin(mapOf(await api(`maps/boards/${name}`)), {}, {}, { isFiled: true });
}

export async function openGenerated(title, asked) {
  const { map, summary } = await api("maps/generate", asked);
  const play = asked.game === "conquest" ? {} : { game: asked.game };
  const settings = { colouring: "continent", players: asked.geography.players, play };
  begin(mapOf({ map: { ...map, name: title || map.name } }), { generated: summary }, settings);
}

/** Open each map among some files, the first one last. Give how that was read, and any notices. */
export async function openFiles(files, choices, beforeOpening = () => {}) {
  const reply = await api("maps/read", formData({ files, ...choices }));
  const notices = [...reply.notices];
  const failed = (error) => void notices.push(error.message);
  for (const other of files.filter(({ name }) => reply.others?.includes(name))) {
    const more = await openFiles([other], {}).catch(failed);
    if (more)
      notices.push(
        `${other.name} was opened as a map of its own. Compare the two under Maps.`,
        ...more.notices,
      );
  }
  if (reply.layers?.length > 1 && !choices.layer) {
    notices.push(
      `To trace one layer alone, name it under Maps and open the file again: ${reply.layers.join(", ")}.`,
    );
  }
  const picture = await pictureFor(reply, files).catch(failed);
  const settings = reply.tickets ? { tickets: reply.tickets, colouring: "traffic" } : {};
  await beforeOpening();
  begin(mapOf(reply), { picture, original: reply.original }, settings, { isFiled: !reply.picture });
  return { notices, read: reply.read, file: reply.file };
}
