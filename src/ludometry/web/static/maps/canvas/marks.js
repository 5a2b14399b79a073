// A mark is {key, tag, text, …attributes}. A layer holds marks, and touches only what has changed.
import { svg } from "../../shared/dom.js";

export class Layer {
  #drawn = new Map();

  constructor(name) {
    this.element = svg("g", { class: name });
  }

  draw(marks) {
    const before = this.#drawn;
    this.#drawn = new Map();
    for (const mark of marks) {
      const old = before.get(mark.key) ?? {
        node: this.element.appendChild(svg(mark.tag)),
        mark: {},
      };
      before.delete(mark.key);
      change(old.node, old.mark, mark);
      this.#drawn.set(mark.key, { node: old.node, mark });
    }
    for (const { node } of before.values()) node.remove();
  }
}

function change(node, old, mark) {
  for (const name in mark) {
    if (mark[name] === old[name] || name === "key" || name === "tag") continue;
    if (name === "text") node.textContent = mark.text;
    else node.setAttribute(name, mark[name]);
  }
}

export const pathOf = (points) =>
  `M${points.map(([x, y]) => `${tenths(x)} ${tenths(y)}`).join("L")}`;
export const tenths = (number) => Math.round(10 * number) / 10;
