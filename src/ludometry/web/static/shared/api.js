// Calling the server. A failure is an Error that carries the reply's code, field and status.
import { showProgress } from "./progress.js";

function failure(message, details) {
  return Object.assign(new Error(message), details);
}

function requestFor(body, headers) {
  if (!body) return { headers };
  if (body instanceof FormData) return { method: "POST", body, headers };
  const json = { ...headers, "Content-Type": "application/json" };
  return { method: "POST", body: JSON.stringify(body), headers: json };
}

async function fileOf(reply) {
  const notices = JSON.parse(reply.headers.get("Notices") ?? "[]");
  return Object.assign(await reply.blob(), { notices });
}

async function contentOf(reply) {
  if (reply.ok) return reply.headers.has("Content-Disposition") ? fileOf(reply) : reply.json();
  // A proxy in front of the server has error pages of its own, which are not JSON.
  const otherwise = { error: `The server failed (${reply.status}). Try again.`, code: "failed" };
  const { error, code, field } = await reply.json().catch(() => otherwise);
  throw failure(error, { code, field, status: reply.status });
}

/** GET, or POST a body. The reply is JSON, or a Blob if it is a file. A `quiet` one shows no bar. */
export async function api(path, body, headers = {}, { quiet = false } = {}) {
  const ticket = crypto.getRandomValues(new Uint32Array(3)).join("-");
  const request = requestFor(body, { ...headers, Ticket: ticket });
  const hideProgress = quiet ? null : showProgress(ticket);
  try {
    const reply = await fetch(`/api/${path}`, request).catch(() => {
      throw failure("The server does not answer. Check the connection.", { code: "offline" });
    });
    return await contentOf(reply);
  } finally {
    hideProgress?.();
  }
}

/** Make a multipart body. A list gives its field several values, and empty values are left out. */
export function formData(values) {
  const data = new FormData();
  for (const [name, value] of Object.entries(values)) {
    for (const each of [value].flat()) {
      if (each !== "" && each !== undefined) data.append(name, each);
    }
  }
  return data;
}
