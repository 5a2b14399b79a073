// Turns the mouse, fingers and wheel into taps, drags, panning and zooming.

const SLACK = { mouse: 4, touch: 10 }; // Pixels that a tap may wander.
const AGAIN = { milliseconds: 400, pixels: 12 };
const WHEEL_LINE = 33;

export const apart = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
export const minus = (one, other) => [one[0] - other[0], one[1] - other[1]];
const between = (one, other) => [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2];

/**
 * A press is {point, target, isTouch, isAdding, isAgain}.
 *
 * `tap` is given each press that does not move. `grab` is given one that does, and may take it by
 * giving {move(point), end(point), cancel()}. Otherwise it pans.
 */
export function followGestures(view, { tap = () => {}, grab = () => null } = {}) {
  const { element } = view;
  const pointers = new Map();
  let press = null;
  let drag = null;
  let lastTap = null;

  function pinch(from, to, other) {
    view.pan(minus(between(to, other), between(from, other)));
    view.zoom(apart(to, other) / Math.max(apart(from, other), 1), between(to, other));
  }

  function letGo() {
    drag?.cancel();
    press = drag = null;
  }

  element.onpointerdown = (event) => {
    if (event.button > 1) return;
    element.focus({ preventScroll: true }); // What was being typed is taken before anything moves.
    element.setPointerCapture(event.pointerId);
    const point = view.pointOf(event);
    pointers.set(event.pointerId, point);
    letGo();
    if (pointers.size > 1 || event.button) return;
    const isAdding = event.shiftKey || event.ctrlKey || event.metaKey;
    press = { point, target: event.target, isTouch: event.pointerType === "touch", isAdding };
  };

  element.onpointermove = (event) => {
    const [from, to] = [pointers.get(event.pointerId), view.pointOf(event)];
    if (!from || (press && apart(press.point, to) < SLACK[press.isTouch ? "touch" : "mouse"]))
      return;
    pointers.set(event.pointerId, to);
    if (press) drag = grab(press);
    press = null;
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) pinch(from, to, other);
    else if (drag) drag.move(to);
    else view.pan(minus(to, from));
  };

  element.onpointerup = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    const [tapped, dragged] = [press, drag];
    press = drag = null;
    dragged?.end(view.pointOf(event));
    if (!tapped) return;
    const isSoon = lastTap && event.timeStamp - lastTap.time < AGAIN.milliseconds;
    const isAgain = isSoon && apart(lastTap.point, tapped.point) < AGAIN.pixels;
    lastTap = { point: tapped.point, time: event.timeStamp };
    tap({ ...tapped, isAgain });
  };

  element.onpointercancel = (event) => {
    pointers.delete(event.pointerId);
    letGo();
  };

  // Two taps are no double click if a key or a control was used between them.
  function forgetTap(event) {
    if (event.type === "keyup" || !element.contains(event.target)) lastTap = null;
  }
  document.addEventListener("pointerdown", forgetTap);
  document.addEventListener("keyup", forgetTap);

  function turnWheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? WHEEL_LINE : 1);
    const pace = event.ctrlKey ? 0.01 : 0.002; // A pinch on a touchpad comes with Ctrl.
    view.zoom(Math.exp(-Math.max(-0.5, Math.min(0.5, pixels * pace))), view.pointOf(event));
  }
  element.addEventListener("wheel", turnWheel, { passive: false });
}
