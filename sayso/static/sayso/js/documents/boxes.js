// Signature boxes on the pictures of pages. A box is in fractions of its page.

export const sheets = [...document.getElementById("sheets").children];

export function showBox(element, { page, x, y, width, height }) {
  const percent = (fraction) => `${100 * fraction}%`;
  Object.assign(element.style, { left: percent(x), top: percent(y), width: percent(width), height: percent(height) });
  if (element.parentElement !== sheets[page]) sheets[page].append(element);
}

export function newBox(tag, text) {
  return Object.assign(document.createElement(tag), { className: "signature-box", textContent: text });
}
