// The ways in which a picture arrives: chosen, pasted, dropped, or followed.
import { attempt } from "../../shared/action.js";
import { $ } from "../../shared/dom.js";
import { isSameTerminal } from "../terminal/edits.js";
import { withReading } from "../terminal/readings.js";
import { current, holdPicture } from "../terminal/store.js";
import { Follower, SOURCES } from "./follow.js";
import { asJpeg, read, snapshotOfFile } from "./look.js";

const chooser = $("[name=image]");
const near = $("#sources");

/** Give a function that adds a reading and its picture to a game. */
async function takerOf(reading, canvas, options) {
  const blob = await asJpeg(canvas);
  const { width, height } = canvas;
  return (game) => withReading(game, reading, { id: holdPicture(blob), width, height }, options);
}

function showFollowing(status) {
  $("#following").hidden = !status;
  if ($("#following p").textContent !== status) $("#following p").textContent = status;
}

/** `act.start` is called with the game that a picture shows, and `act.edit` as a stream goes on. */
export function listenForPictures(act) {
  let latest = null;

  async function onReading(reading, canvas) {
    const { words, moves } = current();
    const isKnown = isSameTerminal(words, reading.words);
    const isNews = reading.log.some(([word]) => moves.every((move) => move.word !== word));
    if (reading.doubtful && isKnown && !isNews) return; // A blurred frame adds nothing.
    const take = await takerOf(reading, canvas, { isLive: true });
    (isKnown ? act.edit : act.start)(take(current()));
  }
  const follower = new Follower({ video: $("video"), onReading, onStatus: showFollowing });

  async function readFile(file) {
    latest = file;
    follower.stop();
    $("#busy span").textContent = "Reading the picture";
    $("#busy").hidden = false;
    try {
      const canvas = await snapshotOfFile(file);
      const reading = latest === file && (await read(canvas));
      const take = reading && (await takerOf(reading, canvas));
      if (take && latest === file) act.start(take(current()));
    } catch (error) {
      if (latest !== file) return;
      // The last terminal's advice must not pass for this one's. Undo brings it back.
      if (error.name === "Unreadable") act.clear();
      throw new Error(error.message.replace(/^./, (first) => first.toUpperCase()));
    } finally {
      if (latest === file) $("#busy").hidden = true;
    }
  }

  function onFiles(event, [file]) {
    if (!file) return;
    event.preventDefault();
    attempt(near, () => readFile(file));
  }

  chooser.onchange = (event) => {
    onFiles(event, chooser.files);
    chooser.value = ""; // So the same file can be chosen again.
  };
  if (chooser.files.length) chooser.dispatchEvent(new Event("change")); // Before the page was ready.
  document.addEventListener("paste", (event) => {
    const { target, clipboardData } = event;
    const isText = target.matches("input, textarea") && clipboardData.getData("text/plain");
    if (!isText) onFiles(event, clipboardData.files);
  });
  document.addEventListener("drop", (event) => onFiles(event, event.dataTransfer.files));
  document.addEventListener("dragover", (event) => event.preventDefault());
  for (const [name, source] of Object.entries(SOURCES)) {
    $(`#follow-${name}`).hidden = !source;
    $(`#follow-${name}`).onclick = () => attempt(near, () => follower.follow(source));
  }
  $("#following button").onclick = () => follower.stop();
}
