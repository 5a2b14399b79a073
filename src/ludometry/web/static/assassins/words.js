// Numbers and names in sentences.
export const number = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function named(names, most = 8) {
  const isCut = names.length > most + 1;
  const parts = isCut ? [...names.slice(0, most), `${number(names.length - most)} more`] : names;
  return new Intl.ListFormat("en-GB").format(parts);
}
