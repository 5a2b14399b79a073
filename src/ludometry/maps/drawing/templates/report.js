const data = JSON.parse(document.getElementById("data").textContent);
const tip = document.getElementById("tip");

function describe(region) {
  return [
    region.name,
    [region.continent, region.terrain, region.kind].filter(Boolean).join(" · "),
    `Neighbours: ${region.degree}`,
    `Mean distance: ${region.mean_distance?.toFixed(2) ?? "none"}`,
    `Betweenness: ${region.betweenness.toFixed(2)} (${region.betweenness_normalised.toFixed(3)})`,
  ].join("\n");
}

function showTip(event) {
  const region = data.regions[event.target.closest?.("[data-region]")?.dataset.region];
  tip.hidden = !region;
  if (!region) return;
  tip.textContent = describe(region);
  tip.style.left = `${Math.max(4, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4)}px`;
}

for (const type of ["pointermove", "pointerdown"]) document.addEventListener(type, showTip);
document.addEventListener("scroll", () => (tip.hidden = true), true);

function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

const source = (section) => new XMLSerializer().serializeToString(section.querySelector("svg"));
const actions = {
  zoom: (section, button) => button.setAttribute("aria-pressed", section.querySelector("figure").classList.toggle("large")),
  csv: () => save(new Blob([data.csv], { type: "text/csv" }), "regions.csv"),
  svg: (section) => save(new Blob([source(section)], { type: "image/svg+xml" }), `${section.id}.svg`),
  async png(section) {
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(source(section))}`;
    await image.decode();
    const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    save(await canvas.convertToBlob(), `${section.id}.png`);
  },
};
for (const button of document.querySelectorAll("[data-do]")) {
  button.onclick = () => actions[button.dataset.do](button.closest("section"), button);
}

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const body = heading.closest("table").tBodies[0];
  const text = (row) => row.cells[heading.cellIndex].textContent;
  const compare = heading.matches(".figure")
    ? (a, b) => (parseFloat(a) || 0) - (parseFloat(b) || 0)
    : new Intl.Collator(undefined, { numeric: true }).compare;
  body.append(...[...body.rows].sort((a, b) => sign * compare(text(a), text(b))));
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
}
for (const heading of document.querySelectorAll(".sortable th")) {
  const button = Object.assign(document.createElement("button"), { textContent: heading.textContent });
  button.onclick = () => sortBy(heading);
  heading.replaceChildren(button);
}
