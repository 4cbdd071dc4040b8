// The flame graph of the selection, from its callers down or from its functions up.
// Only boxes of two pixels or more are made.

const FLAME_ROW_PX = 19;
const MODULE_HUES = [28, 200, 140, 280, 345, 175, 235, 85, 310, 5];

// `zoom` and `cursor` are ways from the top box, as lists of keys, so that they outlast a redraw.
const flame = { root: null, zoom: [], cursor: [], hues: new Map() };

const countedUs = (times, id) => times.running[id] + (flame.waits ? times.blocked[id] : 0);

// A box stands for some nodes, each with the stacks that lead to it.
class Box {
  constructor(parent, node) {
    this.parent = parent;
    this.node = node;
    this.key = node.code ?? node;
    this.depth = parent ? parent.depth + 1 : 0;
    this.parts = [];
    this.running = this.blocked = this.usual = 0;
  }

  get way() {
    return this.parent ? [...this.parent.way, this.key] : [];
  }

  get us() {
    return this.running + this.blocked;
  }

  get name() {
    return this.node.code?.name ?? (this.node.id ? laneName(this.node.lane) : 'All threads');
  }

  // `part` is 'self' or 'total' of the node numbered `id`.
  add(node, id, part) {
    this.parts.push({ node, id });
    this.running += flame.times[part].running[id];
    this.blocked += flame.waits ? flame.times[part].blocked[id] : 0;
    this.usual += flame.usual ? countedUs(flame.usual[part], id) : 0;
    return this;
  }

  get children() {
    if (!this.known) {
      const boxes = new Map();
      const boxOf = node => getOrAdd(boxes, node.code ?? node, () => new Box(this, node));
      if (!flame.isBottomUp) {
        for (const child of this.parts.flatMap(part => part.node.children)) boxOf(child).add(child, child.id, 'total');
      } else if (this.parent) {
        for (const { node, id } of this.parts) if (node.code) boxOf(node.parent).add(node.parent, id, 'self');
      } else {
        for (const { id, lane, outline } of treeNodes.slice(1)) {
          const has = times => times && countedUs(times.self, id);
          if ((!this.node.id || lane === this.node.lane) && (has(flame.times) || has(flame.usual))) boxOf(outline).add(outline, id, 'self');
        }
      }
      this.known = [...boxes.values()].filter(box => box.us > 0).sort((a, b) => b.us - a.us);
    }
    return this.known;
  }

  // As far as the way still exists.
  follow(way) {
    const next = way.length ? this.children.find(box => box.key === way[0]) : null;
    return next ? next.follow(way.slice(1)) : this;
  }
}

function moduleColour(module) {
  if (!module) return 'hsl(220 8% var(--fill-lightness))';
  const hue = getOrAdd(flame.hues, module, () => MODULE_HUES[flame.hues.size % MODULE_HUES.length]);
  return `hsl(${hue} 52% var(--fill-lightness))`;
}

const growthColour = share => `color-mix(in srgb, var(--grown) ${100 * clamp(share, 0, 1)}%, ${moduleColour('')})`;
const isMatch = code => flame.query !== '' && Boolean(code)
  && (code.lowerCase ??= `${code.name} ${code.module}`.toLowerCase()).includes(flame.query);
const growthWords = box => `${box.us < box.usual ? '-' : '+'}${figure(Math.abs(box.us - box.usual) / 1000)} ms`;

function boxElement(box, left, width, className) {
  const label = flame.usual ? `${box.name} ${growthWords(box)}` : box.name;
  const made = document.createElement('div');
  const colour = flame.usual ? growthColour(box.usual ? (1 - box.usual / box.us) / 3 : 1) : moduleColour(box.node.code?.module);
  made.box = box;
  made.className = isMatch(box.node.code) ? 'match' : className;
  made.style.cssText = `top: ${box.depth * FLAME_ROW_PX}px; left: ${left}px; width: ${width}px; background: ${colour}`;
  if (width > 28) made.textContent = label;
  return made;
}

function flameStatus(totalUs) {
  const { frame } = selection;
  if (frame && !frame.events) return 'The page lacks the samples of this frame.';
  if (!totalUs) return `${flame.root.id ? 'This thread has no' : 'There are no'} samples${flame.waits ? '' : ' while running'}${flame.stalls ? ' in stalls' : ''} in the selection.`;
  return present([`${figure(totalUs / 1000)} ms ${flame.waits ? 'sampled' : 'running'}.`,
    flame.stalls && `A stall begins ${figure(data.stacks.stall_ms)} ms after a present.`,
    data.stacks.left_out && `The ${count(data.stacks.left_out)} thinnest branches of the run are not named.`,
    data.sums.sample_ms && !frame && !selection.isWhole
      && `In this long capture, a stack's time in a range may be off by about ${figure(data.sums.sample_ms)} ms.`,
    'Click a function to zoom, or use the arrows and Enter.']).join(' ');
}

// The one box that the Tab key reaches.
function placeCursor(top, takesFocus) {
  const boxes = [...byId('flame-graph').children];
  let box = top.follow(flame.cursor);
  while (box.parent && !boxes.some(each => each.box === box)) box = box.parent;
  const [before, cursor] = [byId('flame-graph').querySelector('[tabindex]'), boxes.find(each => each.box === box)];
  if (!cursor) return;
  Object.assign(cursor, { tabIndex: 0, role: 'button', ariaLabel: `${box.name}, ${figure(box.us / 1000)} ms` });
  if (takesFocus) cursor.focus();
  if (before !== cursor) before?.removeAttribute('tabindex');
}

function drawFlame() {
  const graph = byId('flame-graph');
  const hadFocus = graph.contains(document.activeElement);
  const top = new Box(null, flame.root).add(flame.root, flame.root.id, 'total');
  const focus = top.follow(flame.zoom);
  const { width } = flame;
  const pxPerUs = width / focus.us;
  const boxes = document.createDocumentFragment();
  for (let box = focus.parent; box; box = box.parent) boxes.prepend(boxElement(box, 0, width, 'caller'));
  const modules = new Set();
  let rows = 0;
  (function place(box, left) {
    if (!(box.us * pxPerUs >= 2)) return;
    boxes.append(boxElement(box, left, box.us * pxPerUs, ''));
    modules.add(box.node.code?.module);
    rows = Math.max(rows, box.depth + 1);
    for (const child of box.children) {
      place(child, left);
      left += child.us * pxPerUs;
    }
  }(focus, 0));

  graph.replaceChildren(boxes);
  graph.style.height = `${rows * FLAME_ROW_PX}px`;
  graph.classList.toggle('searching', flame.query !== '');
  flame.top = top;
  placeCursor(top, hadFocus);
  byId('flame-status').textContent = flameStatus(top.us);
  byId('flame-legend').replaceChildren(...flame.usual
    ? [keyed(growthColour(0), 'as in the usual frame'), keyed(growthColour(1 / 3), 'longer'),
      keyed(growthColour(1), 'not in the usual frame')]
    : present([...modules]).slice(0, 16).map(module => keyed(moduleColour(module), module)));
}

// Outlines the boxes of a function, and brings the widest into view.
function markInFlame(code) {
  const boxes = [...byId('flame-graph').children];
  for (const each of boxes) each.classList.toggle('chosen', each.box.node.code === code);
  const [widest] = boxes.filter(each => each.box.node.code === code).sort((a, b) => b.box.us - a.box.us);
  const scroller = byId('flame-scroll');
  if (!widest) return;
  const top = widest.box.depth * FLAME_ROW_PX;
  if (top < scroller.scrollTop || top > scroller.scrollTop + scroller.clientHeight - 4 * FLAME_ROW_PX) {
    scroller.scrollTop = top - 3 * FLAME_ROW_PX;
  }
}

function describeBox(box, where) {
  const own = box.us - sum(box.children.map(child => child.us));
  showTip(where, paragraph('code', box.name), paragraph('quiet', box.node.code?.module ?? ''),
    paragraph('', `${figure(box.us / 1000)} ms, ${percent(box.us / flame.top.us)} of the graph`,
      flame.isBottomUp ? '' : `; own ${figure(Math.max(own, 0) / 1000)} ms`),
    paragraph('', flame.waits ? `running ${figure(box.running / 1000)} ms, blocked ${figure(box.blocked / 1000)} ms` : ''),
    paragraph('', flame.usual ? `${figure(box.usual / 1000)} ms in the usual frame` : ''));
}

function zoomFlame(box) {
  flame.zoom = flame.cursor = box.way;
  drawFlame();
  placeCursor(flame.top, true);
  if (box.node.code) chooseFunction(box.node.code);
}

function moveInFlame(event) {
  const { box } = event.target;
  const beside = side => box.parent?.children[box.parent.children.indexOf(box) + side];
  const moves = { ArrowUp: () => box.parent, ArrowDown: () => box.children[0], ArrowLeft: () => beside(-1), ArrowRight: () => beside(1) };
  if (event.key === 'Enter' || event.key === ' ') {
    zoomFlame(box);
  } else if (event.key === 'Escape' && flame.zoom.length) {
    flame.zoom = [];
    drawFlame();
  } else if (moves[event.key]) {
    flame.cursor = (moves[event.key]() ?? box).way;
    placeCursor(flame.top, true);
  } else {
    return;
  }
  event.preventDefault();
}

function setUpFlame() {
  const graph = byId('flame-graph');
  Object.assign(graph, {
    onpointermove: event => (event.target.box ? describeBox(event.target.box, event) : hideTip()),
    onpointerleave: hideTip,
    onclick: event => event.target.box && zoomFlame(event.target.box),
    onkeydown: moveInFlame,
  });
  graph.addEventListener('focusin', ({ target }) => {
    const { left, bottom } = target.getBoundingClientRect();
    if (target.matches(':focus-visible')) describeBox(target.box, { clientX: left, clientY: bottom - 10 });
  });
  graph.addEventListener('focusout', hideTip);

  // A scroll bar that appears changes the width as a new window size does.
  flame.width = graph.clientWidth;
  new ResizeObserver(() => requestAnimationFrame(() => {
    if (flame.width === graph.clientWidth) return;
    flame.width = graph.clientWidth;
    drawFlame();
  })).observe(byId('flame-scroll'));
}
