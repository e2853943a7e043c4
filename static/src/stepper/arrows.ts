// Draws an arrow from each reference to its object. The page's text says the same.

const HEAD = 7;
/** How far below a box's top an arrow arrives. */
const TITLE = 13;

function svg(tag: string, attributes: Record<string, string>): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function arrow(from: DOMRect, to: DOMRect, origin: DOMRect): SVGElement {
  const x = from.left + from.width / 2 - origin.left;
  const y = from.top + from.height / 2 - origin.top;
  // An object that is not to the right is reached from its own right side.
  const side = to.left > from.right ? -1 : 1;
  const endX = (side < 0 ? to.left : to.right) - origin.left + side;
  const endY = to.top + TITLE - origin.top;
  const neck = endX + side * HEAD;
  const bend = side < 0 ? (neck - x) * 0.6 : 24 + Math.min(Math.abs(endY - y) / 8, 24);
  const out = side < 0 ? x + bend : Math.max(x, neck) + bend;
  const group = svg("g", {});
  group.append(
    svg("path", { d: `M${x},${y} C${out},${y} ${neck + side * bend},${endY} ${neck},${endY}` }),
    svg("polygon", { points: `${endX},${endY} ${neck},${endY - 4} ${neck},${endY + 4}` }),
  );
  return group;
}

export function drawArrows(sheet: HTMLElement): void {
  sheet.querySelector("svg")?.remove();
  const layer = svg("svg", { "aria-hidden": "true" });
  const origin = sheet.getBoundingClientRect();
  for (const pointer of sheet.querySelectorAll<HTMLElement>(".pointer")) {
    const target = sheet.querySelector(`.objects [data-node="${Number(pointer.dataset.ref)}"]`);
    const cell = pointer.parentElement;
    if (!target || !cell) continue;
    const line = arrow(pointer.getBoundingClientRect(), target.getBoundingClientRect(), origin);
    line.classList.toggle("lit", cell.classList.contains("changed"));
    cell.onpointerenter = () => line.classList.add("pointed");
    cell.onpointerleave = () => line.classList.remove("pointed");
    layer.append(line);
  }
  sheet.append(layer);
}
