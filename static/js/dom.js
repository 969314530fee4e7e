/** An element. Strings among its children stay text. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const tones = {};

/** A colour of the severity palette in tones.css. Reading one makes the browser work out the whole page's styles. */
export function tone(name) {
  return (tones[name] ||= getComputedStyle(document.documentElement).getPropertyValue(`--tone-${name}`).trim());
}

/** The smallest of 1, 2 or 5 times a power of ten that is at least `least`. */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= least);
}

/** A widget that starts once, though the page may move it, and updates when a watched data attribute changes. */
export class Widget extends HTMLElement {
  connectedCallback() {
    if (this.started) return;
    this.started = true;
    this.start();
    this.update();
  }

  attributeChangedCallback() {
    if (this.started) this.update();
  }

  update() {}
}

export function distanceToSegment([x, y], [ax, ay], [bx, by]) {
  const [dx, dy] = [bx - ax, by - ay];
  const along = Math.max(0, Math.min(1, ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy || 1)));
  return Math.hypot(x - ax - along * dx, y - ay - along * dy);
}
