// The form with which the umpire mails the players.
import { onSubmit } from "../../shared/action.js";
import { $, el, notices } from "../../shared/dom.js";
import { named } from "../words.js";
import { call } from "./game.js";

const MOST_NAMED = 20;

function refusalList(refusals) {
  if (!refusals.length) return [];
  const items = refusals.map(({ name, to, reason }) =>
    el("li", {}, el("strong", {}, name), ` (${to}): ${reason}`),
  );
  return [
    el("p", { class: "problem" }, "Not sent to these players. Send tries them again."),
    el("ul", { class: "tall", tabindex: 0 }, items),
  ];
}

function offerToGoOn(left) {
  if (!left.length) return [];
  const names = named(
    left.map(({ name, to }) => name || to),
    MOST_NAMED,
  );
  const reason = left.find((each) => each.reason)?.reason;
  const why = reason ? ` The server's last word: ${reason}` : "";
  return [
    ...notices([`Time ran out. Still to send: ${names}.${why}`]),
    el("p", {}, el("button", { value: "send", class: "primary" }, "Send the rest")),
  ];
}

function report(mailing) {
  const count = `Messages ${mailing.dry_run ? "to send" : "sent"}: ${mailing.messages.length}.`;
  const missing = mailing.without_address.join(", ");
  return [
    el("p", {}, count),
    ...notices(mailing.notices),
    ...offerToGoOn(mailing.left),
    ...refusalList(mailing.refusals),
    ...notices(missing ? [`No usable address for ${missing}. Tell them another way.`] : []),
  ];
}

function letter({ name, to, subject, body }) {
  return el(
    "details",
    {},
    el("summary", {}, `${name} (${to})`),
    el("strong", {}, subject),
    el("p", { style: "white-space: pre-wrap" }, body),
  );
}

/** `afterwards` follows each mailing. */
export function offerMail(afterwards) {
  const [outcome, letters] = [$("#mailed"), $("#letters")];
  onSubmit(
    $("#mail"),
    async (values, how) => {
      if (how === "send" && !values.host) {
        throw Object.assign(new Error("Name the mail server."), { field: "host" });
      }
      outcome.replaceChildren();
      letters.replaceChildren();
      const server = { ...values, sender: values.sender || values.user, port: values.port || 587 };
      const mailing = await call("/mail", { server: how === "send" ? server : null });
      outcome.replaceChildren(...report(mailing));
      letters.replaceChildren(...mailing.messages.map(letter));
      afterwards();
    },
    outcome,
  );
}
