// Panels are built anew after each change, and then patched into the page. So the focus, a press
// that has begun and half-typed text all stay where they are.
//
// An element with a `data-key` is replaced, not patched, when that changes.

const HANDLERS = ["onclick", "onchange", "onsubmit"];
const PAGES_OWN = ["open", "aria-busy", "aria-invalid", "aria-describedby"];

/** Flatten lists of nodes, and drop whatever a condition left out. */
export const present = (nodes) => nodes.flat(Infinity).filter((node) => node || node === 0);

export function patch(parent, nodes) {
  const olds = [...parent.childNodes].filter((node) => node.id !== "problem");
  const news = present(nodes);
  for (const [at, node] of news.entries()) {
    const old = olds[at];
    if (!old) parent.append(node);
    else if (isAlike(old, node)) patchNode(old, node);
    else old.replaceWith(node);
  }
  for (const old of olds.slice(news.length)) old.remove();
}

const isAlike = (old, node) =>
  old.nodeName === node.nodeName && old.dataset?.key === node.dataset?.key;

function patchNode(old, node) {
  if (old === node) return;
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== node.data) old.data = node.data;
    return;
  }
  const { value, checked } = node;
  const hasNewValue = old.getAttribute("value") !== node.getAttribute("value");
  for (const name of new Set([...old.getAttributeNames(), ...node.getAttributeNames()])) {
    if (PAGES_OWN.includes(name) || old.getAttribute(name) === node.getAttribute(name)) continue;
    if (node.hasAttribute(name)) old.setAttribute(name, node.getAttribute(name));
    else old.removeAttribute(name);
  }
  for (const handler of HANDLERS) old[handler] = node[handler];
  patch(old, [...node.childNodes]);
  if (old.matches("select") || (old.matches("input") && hasNewValue)) old.value = value;
  if (old.matches("input")) Object.assign(old, { checked, indeterminate: node.indeterminate });
}
