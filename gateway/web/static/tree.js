// A state that has no drawing, as a tree. A dotted type names the line's ancestors.

import { html } from "./kit.js";
import { linesOf, spell } from "./page.js";

function nest(lines) {
  const roots = [];
  const open = [];
  for (const line of lines) {
    while (open.length && !line.type.startsWith(`${open.at(-1).type}.`)) open.pop();
    const parent = open.at(-1);
    const name = parent ? line.type.slice(parent.type.length + 1) : line.type;
    const node = { type: line.type, name, data: line.data, children: nest(linesOf(line)) };
    (parent?.children ?? roots).push(node);
    open.push(node);
  }
  return roots;
}

function branches(nodes, path, folded) {
  const counts = new Map();
  const items = nodes.map((node) => {
    counts.set(node.name, (counts.get(node.name) ?? 0) + 1);
    const key = `${path}/${node.name}${counts.get(node.name)}`;
    const fields = Object.entries(node.data)
      .filter(([name]) => name !== "#lines")
      .map(([name, value]) => [
        " ",
        html("span", {}, name !== "#text" && html("i", {}, `${name}: `), spell(value)),
      ]);
    const label = [html("b", {}, node.name), fields];
    if (!node.children.length) return html("li", {}, html("div", {}, label));
    const ontoggle = ({ target }) => (target.open ? folded.delete(key) : folded.add(key));
    const summary = html("summary", { "data-key": key }, label);
    const rest = branches(node.children, key, folded);
    return html("li", {}, html("details", { open: !folded.has(key), ontoggle }, summary, rest));
  });
  return html("ul", {}, items);
}

/** `folded` remembers the closed branches from one position to the next. */
export function drawTree(blocks, folded) {
  const roots = nest(blocks.flatMap(linesOf));
  return html("div", { class: "tree", tabindex: 0 }, branches(roots, "", folded));
}
