// Placing one signer's box, by pointer or keyboard.

import { newBox, sheets, showBox } from "./boxes.js";

const USUAL_PT = { width: 200, height: 64 };
const KEY_STEP = 0.01;
const CORNER_PX = 18;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

function inFractions(page, points) {
  const { width, height } = sheets[page].dataset;
  return { width: points.width / width, height: points.height / height };
}

function pageAt(clientY) {
  const page = sheets.findIndex((sheet) => sheet.getBoundingClientRect().bottom > clientY);
  return page < 0 ? sheets.length - 1 : page;
}

function pointOn(page, { clientX, clientY }) {
  const { left, top, width, height } = sheets[page].getBoundingClientRect();
  return { x: (clientX - left) / width, y: (clientY - top) / height };
}

export function makePlaceable(row, leastPt, offset) {
  const [input, toggle, status] = ["input", "button", "[role=status]"].map((what) => row.querySelector(what));
  const element = newBox("button", row.dataset.name);
  element.setAttribute("aria-describedby", "how");
  let box = null;

  function set(wanted) {
    box = wanted;
    if (box) {
      const least = inFractions(box.page, { width: leastPt.width + 1, height: leastPt.height + 1 });
      box.width = clamp(box.width, least.width, 1);
      box.height = clamp(box.height, least.height, 1);
      box.x = clamp(box.x, 0, 1 - box.width);
      box.y = clamp(box.y, 0, 1 - box.height);
      showBox(element, box);
    } else {
      element.remove();
    }
    input.value = box ? JSON.stringify(box) : "";
    status.textContent = box ? `Signs on page ${box.page + 1}.` : "Signs on the added page.";
    toggle.textContent = box ? "Remove the box" : "Place a box";
    toggle.ariaLabel = `${toggle.textContent} for ${row.dataset.name}`;
  }

  toggle.addEventListener("click", () => {
    if (box) return set(null);
    const middle = { clientX: 0, clientY: innerHeight / 2 };
    const page = pageAt(middle.clientY);
    const size = inFractions(page, USUAL_PT);
    const y = Math.max(pointOn(page, middle).y, 0.1) + Math.floor(offset / 2) * 1.2 * size.height;
    set({ page, x: offset % 2 ? 0.55 : 0.1, y, ...size });
    element.focus();
  });

  element.addEventListener("pointerdown", (down) => {
    const { right, bottom } = element.getBoundingClientRect();
    const resizing = right - down.clientX < CORNER_PX && bottom - down.clientY < CORNER_PX;
    const [start, grabbed] = [{ ...box }, pointOn(box.page, down)];
    const dragging = new AbortController();
    const move = (event) => {
      const page = resizing ? start.page : pageAt(event.clientY);
      const at = pointOn(page, event);
      const [dx, dy] = [at.x - grabbed.x, at.y - grabbed.y];
      set({ ...start, ...(resizing ? { width: start.width + dx, height: start.height + dy } : { page, x: start.x + dx, y: start.y + dy }) });
    };
    addEventListener("pointermove", move, { signal: dragging.signal });
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => dragging.abort(), { signal: dragging.signal });
  });

  element.addEventListener("keydown", (event) => {
    const turn = { PageUp: -1, PageDown: 1 }[event.key];
    if (!turn && !ARROWS[event.key]) return;
    event.preventDefault();
    const [dx, dy] = (ARROWS[event.key] ?? [0, 0]).map((step) => step * KEY_STEP);
    const change = event.shiftKey ? { width: box.width + dx, height: box.height + dy } : { x: box.x + dx, y: box.y + dy };
    set({ ...box, ...change, page: clamp(box.page + (turn ?? 0), 0, sheets.length - 1) });
    element.focus();
  });

  set(JSON.parse(row.querySelector("script").textContent));
}
