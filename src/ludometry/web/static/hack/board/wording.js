// Small pieces of English for messages.

export const counted = (count, noun, plural = `${noun}s`) =>
  `${count} ${count === 1 ? noun : plural}`;

export const quoted = (text) => (text.length <= 60 ? `'${text}'` : `'${text.slice(0, 57)}...'`);

export function listed(items, { most = 8, last = "and" } = {}) {
  const texts =
    items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return texts.length > 1
    ? `${texts.slice(0, -1).join(", ")} ${last} ${texts.at(-1)}`
    : texts.join("");
}

/** An error that names the form's field to blame. */
export const mistake = (message, field) => Object.assign(new Error(message), { field });
