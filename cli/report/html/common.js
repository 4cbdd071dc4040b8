// What every part of the page uses. Text from the capture only ever becomes a text node.

const byId = id => document.getElementById(id);
const data = JSON.parse(byId('data').textContent);

function element(tag, properties = {}, ...children) {
  const { style = {}, attributes = {}, ...rest } = properties;
  const made = Object.assign(document.createElement(tag), rest);
  Object.assign(made.style, style);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter(child => child !== null));
  return made;
}

const span = (className, ...children) => element('span', { className }, ...children);
const paragraph = (className, ...children) => element('p', { className }, ...children);
const line = (left, right) => element('div', { className: 'line' }, left, right);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const sum = values => values.reduce((total, value) => total + value, 0);
const themeColours = new Map();
const themeColour = name => getOrAdd(themeColours, `${document.documentElement.dataset.theme} ${name}`,
  () => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`));

// Control characters and direction overrides would hide or reorder the text around them.
const shown = text => text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');

// A browser would break a line inside an option, after its dashes.
const prose = text => shown(text).split(/(--[a-z][a-z-]*)/)
  .map((part, place) => (place % 2 ? span('option', part) : part));

function keyed(colour, ...label) {
  return span('', element('i', { className: 'swatch', style: { background: colour } }), ...label);
}

// Each part has ms and a colour, and may have a title.
const stackedBar = (parts, wholeMs) => element('div', { className: 'stack' }, ...parts.map(
  ({ ms, colour, title = '' }) => element('div', { title, style: { width: `${100 * ms / wholeMs}%`, background: colour } })));

const wholeNumbers = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const count = value => (Number.isFinite(value) ? wholeNumbers.format(value) : '–');
const greatest = values => values.reduce((most, value) => Math.max(most, value), -Infinity);
const present = values => values.filter(Boolean);
const ratio = (part, whole) => (part === null || !whole ? NaN : part / whole);
const counted = (number, one, many) => `${count(number)} ${number === 1 ? one : many}`;

// About three digits, as in the text report.
function figure(value) {
  if (!value || !(value < 99.95)) return count(value);
  if (value < 0.0005) return '<0.001';
  return value.toFixed(value < 0.0995 ? 3 : value < 9.995 ? 2 : 1);
}

function percent(share) {
  if (!Number.isFinite(share)) return '–';
  if (share > 0 && share < 0.0005) return '<0.1%';
  return `${(100 * share).toFixed(share === 0 || share >= 0.0995 ? 0 : 1)}%`;
}

// The index of the first item of an ascending array that is greater than the value.
function firstAbove(values, value) {
  let low = 0;
  for (let high = values.length; low < high;) {
    const middle = (low + high) >> 1;
    if (values[middle] > value) high = middle;
    else low = middle + 1;
  }
  return low;
}

function getOrAdd(map, key, make) {
  if (!map.has(key)) map.set(key, make());
  return map.get(key);
}

// Reads the numbers that page_packing.c writes.
class Unpacker {
  constructor(text) {
    Object.assign(this, { text, at: 0 });
  }

  get isDone() {
    return this.at >= this.text.length;
  }

  next() {
    for (let value = 0, scale = 1; ; scale *= 45) {
      const code = this.text.charCodeAt(this.at++);
      const digit = code - 35 - (code > 60) - (code > 92);
      if (!(digit >= 45)) return value + digit * scale;
      value += (digit - 45) * scale;
    }
  }

  signed() {
    const value = this.next();
    return value % 2 ? -(value + 1) / 2 : value / 2;
  }

  measured() {
    return (this.next() || NaN) - 1;
  }

  // A number, and the flag in its lowest bit.
  flagged() {
    const value = this.next();
    return [Math.floor(value / 2), value % 2 === 1];
  }

  list(readItem) {
    return Array.from({ length: this.next() }, readItem);
  }

  rest(readItem) {
    const items = [];
    while (!this.isDone) items.push(readItem(this));
    return items;
  }
}

function hashOf(text) {
  let hash = 7;
  for (const character of text) hash = (hash * 131 + character.codePointAt(0)) % 1000003;
  return hash;
}

function showTip(event, ...children) {
  const tip = byId('tip');
  tip.replaceChildren(...children);
  tip.hidden = false;
  tip.style.left = '0';
  const [right, below] = [event.clientX + 14, event.clientY + 14];
  const fitsRight = right + tip.offsetWidth < innerWidth - 16;
  const fitsBelow = below + tip.offsetHeight < innerHeight;
  tip.style.left = `${fitsRight ? right : Math.max(0, right - 28 - tip.offsetWidth)}px`;
  tip.style.top = `${fitsBelow ? below : Math.max(0, below - 28 - tip.offsetHeight)}px`;
}

function hideTip() {
  byId('tip').hidden = true;
}

// A redraw replaces elements, so the focus goes to the new one with the same key.
function keepingFocus(redraw) {
  const key = document.activeElement?.dataset?.key;
  redraw();
  if (key && document.activeElement === document.body) {
    document.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
  }
}

// What the reader chose, for every report. A browser may refuse a file its storage.
const preferences = {
  values: {},
  load() {
    try {
      Object.assign(this.values, JSON.parse(localStorage.getItem('drawprof')));
    } catch { /* then they last as long as the page */ }
  },
  set(name, value) {
    this.values[name] = value;
    try {
      localStorage.setItem('drawprof', JSON.stringify(this.values));
    } catch { /* likewise */ }
  },
};
preferences.load();

// Buttons of which one is pressed, at first the one at `first`.
function fillSegments(container, labels, choose, first = 0) {
  const buttons = labels.map((label, index) => element('button', {
    type: 'button',
    onclick() {
      buttons.forEach((button, other) => button.setAttribute('aria-pressed', other === index));
      choose(index);
    },
  }, label));
  container.replaceChildren(...buttons);
  buttons[first].click();
}

function leaveEmpty(section, why) {
  section.replaceChildren(section.querySelector('h2'), paragraph('empty', why));
}
