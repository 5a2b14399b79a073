// A player signs up. The tab keeps its token and its link, so that a reload loses neither.
import { onSubmit } from "../shared/action.js";
import { api, formData } from "../shared/api.js";
import { $ } from "../shared/dom.js";

const form = $("#join");
const TOKEN = `token of ${location.pathname}`;
const LINK = `link of ${location.pathname}`;

/** The server counts the same answers with the same token once, so a retry is safe. */
function token() {
  if (!sessionStorage.getItem(TOKEN)) {
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    const digits = [...bytes].map((byte) => byte.toString(16).padStart(2, "0"));
    sessionStorage.setItem(TOKEN, digits.join(""));
  }
  return sessionStorage.getItem(TOKEN);
}

function show() {
  const link = sessionStorage.getItem(LINK);
  (form ?? $("#closed")).hidden = Boolean(link);
  $("#done").hidden = !link;
  $("#another").hidden = !form;
  $("#link").textContent = link;
  for (const anchor of [$("#link"), $("#open")]) anchor.href = link ?? "";
}

async function signUp({ photo, ...answers }) {
  const fields = [...form.querySelectorAll("[data-heading]")];
  const details = Object.fromEntries(fields.map((field) => [field.dataset.heading, field.value]));
  const body = formData({ ...answers, details: JSON.stringify(details), token: token() });
  if (photo.size) body.append("photo", photo);
  const { link } = await api(`games/${form.dataset.game}/sign-up`, body);
  sessionStorage.setItem(LINK, link);
  sessionStorage.removeItem(TOKEN);
  form.reset();
  show();
  $("#done").focus();
}

async function accept(values) {
  location.assign(new URL((await api($("#accept").dataset.api, values)).link).pathname);
}

if (new URLSearchParams(location.search).has("another")) {
  sessionStorage.removeItem(LINK);
  history.replaceState(null, "", location.href.replace(/another&?/, "").replace(/\?$/, ""));
}
if (form) onSubmit(form, signUp, $("#sending"));
$("#another").onclick = () => location.replace(`${location.pathname}?another`);
if ($("#accept")) onSubmit($("#accept"), accept);
else show();
