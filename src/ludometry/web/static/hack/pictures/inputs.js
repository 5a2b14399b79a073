// The ways in which a picture arrives: chosen, pasted, dropped, or followed.
import { attempt } from "../../shared/action.js";
import { $ } from "../../shared/dom.js";
import { isSameTerminal } from "../terminal/edits.js";
import { cluesOf, withReading } from "../terminal/readings.js";
import { current, holdPicture, lastTerminal } from "../terminal/store.js";
import { Follower, SOURCES } from "./follow.js";
import { asJpeg, read, release, snapshotOfFile } from "./snapshots.js";

const chooser = $("[name=image]");
const near = $("#sources");

/** Give a function that adds a reading and its picture to a game. */
async function editFor(reading, canvas) {
  const blob = await asJpeg(canvas);
  const { width, height } = canvas;
  return (game) => withReading(game, reading, { id: holdPicture(blob), width, height });
}

function showFollowing(status) {
  $("#following").hidden = !status;
  if ($("#following p").textContent !== status) $("#following p").textContent = status;
}

/** `act.start` is called with the game that a picture shows, and `act.edit` as a stream goes on. */
export function listenForPictures(act) {
  let latest = null;

  function start({ words }, take) {
    act.keepTyping();
    // A bad picture may have passed for another terminal. A good one goes back to the right one.
    const wasMisread = current().sight?.doubts.length && !isSameTerminal(current(), words);
    if (wasMisread && lastTerminal() && isSameTerminal(lastTerminal(), words)) act.bringBack();
    act.start(take(current()));
  }

  async function onReading(reading, canvas) {
    const isKnown = isSameTerminal(current(), reading.words);
    const entries = current().moves.map((move) => move.logged?.join());
    const isNews = cluesOf(reading).some((clue) => !entries.includes(clue.join()));
    if (reading.doubtful && isKnown && !isNews) return; // A blurred frame adds nothing.
    const take = await editFor(reading, canvas);
    if (isKnown) act.edit(take(current()));
    else start(reading, take);
  }
  const follower = new Follower({ video: $("video"), onReading, onStatus: showFollowing });

  async function readFile(file) {
    latest = file;
    follower.stop();
    $("#busy span").textContent = "Reading the picture";
    $("#busy").hidden = false;
    let canvas;
    try {
      canvas = await snapshotOfFile(file);
      const reading = latest === file && (await read(canvas));
      const take = reading && (await editFor(reading, canvas));
      if (take && latest === file) start(reading, take);
    } catch (error) {
      if (latest !== file) return;
      const message = error.message.replace(/^./, (first) => first.toUpperCase());
      throw new Error(
        current().words.length ? `${message} The advice is for the earlier words.` : message,
      );
    } finally {
      if (canvas) release(canvas);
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
