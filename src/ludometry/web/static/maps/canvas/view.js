// Which part of a map is in sight. A point on the screen is the map's point times `scale`, plus
// `shift`.

const MARGIN = 48;
const MOST_OUT = 1 / 8;
const MOST_IN = 60;

export class View {
  scale = 1;
  shift = [0, 0];
  #fitted = 1;
  #box = null; // While nobody has moved the view, the box that it keeps in sight.
  #size = [0, 0];

  constructor(element, onChange) {
    this.element = element;
    this.onChange = onChange;
    new ResizeObserver(() => this.#resized()).observe(element);
  }

  get size() {
    const { width, height } = this.element.getBoundingClientRect();
    return [width, height];
  }

  get centre() {
    return this.size.map((length) => length / 2);
  }

  /** Give the place of a pointer's event, in pixels from the element's corner. */
  pointOf({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  toMap(point) {
    return point.map((value, axis) => (value - this.shift[axis]) / this.scale);
  }

  pan(by) {
    this.#box = null;
    this.shift = this.shift.map((value, axis) => value + by[axis]);
    this.onChange();
  }

  /** What lies under `point` stays there. */
  zoom(factor, point = this.centre) {
    const held = this.toMap(point);
    const wanted = this.scale * factor;
    this.#box = null;
    this.scale = Math.min(this.#fitted * MOST_IN, Math.max(this.#fitted * MOST_OUT, wanted));
    this.#put(held, point);
  }

  fit(box) {
    this.#box = box;
    this.#size = this.size;
    this.scale = this.#fitted = this.#scaleFor(box);
    this.#put(middleOf(box), this.centre);
  }

  /** Bring a box to the middle, at no less than this scale unless it would not fit. */
  reveal(box, leastScale) {
    this.#box = null;
    this.scale = Math.min(Math.max(this.scale, leastScale), this.#scaleFor(box));
    this.#put(middleOf(box), this.centre);
  }

  #scaleFor([low, high]) {
    const room = this.size.map((length) => Math.max(length - 2 * MARGIN, length * 0.85, 1));
    return Math.min(...room.map((length, axis) => length / (high[axis] - low[axis])));
  }

  #put(place, point) {
    this.shift = point.map((value, axis) => value - place[axis] * this.scale);
    this.onChange();
  }

  #resized() {
    const grown = this.size.map((length, axis) => (length - this.#size[axis]) / 2);
    this.#size = this.size;
    if (this.#box) this.fit(this.#box);
    else this.pan(grown);
  }
}

const middleOf = ([low, high]) => low.map((value, axis) => (value + high[axis]) / 2);
