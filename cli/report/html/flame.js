// A flame graph for each thread, with callers on top. Only boxes of a pixel or more are drawn.

const FLAME_ROW_PX = 19;
const FIGURES_OF_NODE = 6;
const MODULE_HUES = [28, 200, 140, 280, 345, 175, 235, 85, 310, 5];

function unpackFlame({ nodes, labels }) {
  const all = [{ children: [] }];
  for (let at = 0; at < nodes.length; at += FIGURES_OF_NODE) {
    const parent = all[nodes[at]];
    const node = { parent, label: labels[nodes[at + 1]], at, children: [], isThread: !nodes[at] };
    parent.children.push(node);
    all.push(node);
  }
  return all[0].children;
}

const flame = { threads: unpackFlame(data.flame), thread: null, focus: null, hues: new Map() };
const moduleOf = node => (node.isThread ? '' : data.flame.modules[node.label[1]]);

// Running and blocked microseconds.
function flameTimes(node) {
  const at = node.at + (flame.stalls ? 4 : 2);
  return [data.flame.nodes[at], flame.waits ? data.flame.nodes[at + 1] : 0];
}

const flameUs = node => sum(flameTimes(node));

function moduleColour(module) {
  if (!module) return 'hsl(220 8% var(--fill-lightness))';
  if (!flame.hues.has(module)) flame.hues.set(module, MODULE_HUES[flame.hues.size % MODULE_HUES.length]);
  return `hsl(${flame.hues.get(module)} 52% var(--fill-lightness))`;
}

function isMatch(node) {
  return flame.query !== '' && !node.isThread
    && `${node.label[0]} ${moduleOf(node)}`.toLowerCase().includes(flame.query);
}

// A match inside another counts once.
const matchedUs = node => (isMatch(node) ? flameUs(node) : sum(node.children.map(matchedUs)));

function flameBox(node, depth, left, width, className) {
  return element('div', {
    node,
    className: isMatch(node) ? 'match' : className,
    style: {
      top: `${depth * FLAME_ROW_PX}px`,
      left: `${left}px`,
      width: `${width}px`,
      background: moduleColour(moduleOf(node)),
    },
  }, width > 28 ? shown(node.label[0]) : '');
}

function flameStatus(totalUs) {
  const facts = [`${figure(totalUs / 1000)} ms sampled.`];
  if (flame.query) {
    const us = matchedUs(flame.thread);
    facts.push(us ? `Matches: ${figure(us / 1000)} ms, ${percent(us / totalUs)}.` : 'Nothing matches.');
  }
  if (flame.stalls) facts.push(`A stall begins ${figure(data.flame.stall_ms)} ms after a present.`);
  if (data.flame.left_out) {
    facts.push(`The ${count(data.flame.left_out)} thinnest branches are part of their callers.`);
  }
  return totalUs ? `${facts.join(' ')} Click a function to zoom.`
    : `This thread has no samples${flame.stalls ? ' in stalls' : ' while running'}.`;
}

function drawFlame() {
  const graph = byId('flame-graph');
  flame.stalls = byId('flame-stalls').checked;
  flame.waits = byId('flame-waits').checked;
  flame.query = byId('flame-search').value.trim().toLowerCase();
  if (flameUs(flame.focus) === 0) flame.focus = flame.thread;

  const width = graph.clientWidth;
  const pxPerUs = width / flameUs(flame.focus);
  const callers = [];
  for (let node = flame.focus; !node.isThread; node = node.parent) callers.unshift(node.parent);
  const boxes = document.createDocumentFragment();
  boxes.append(...callers.map((node, depth) => flameBox(node, depth, 0, width, 'caller')));
  const modules = new Set();
  let rows = 0;
  (function place(node, depth, left) {
    if (!(flameUs(node) * pxPerUs >= 1)) return;
    boxes.append(flameBox(node, depth, left, flameUs(node) * pxPerUs, ''));
    modules.add(moduleOf(node));
    rows = Math.max(rows, depth + 1);
    for (const child of node.children.sort((a, b) => flameUs(b) - flameUs(a))) {
      place(child, depth + 1, left);
      left += flameUs(child) * pxPerUs;
    }
  }(flame.focus, callers.length, 0));

  graph.replaceChildren(boxes);
  graph.style.height = `${rows * FLAME_ROW_PX}px`;
  graph.classList.toggle('searching', flame.query !== '');
  byId('flame-status').textContent = flameStatus(flameUs(flame.thread));
  byId('flame-legend').replaceChildren(...[...modules].filter(Boolean).slice(0, 16).map(
    module => keyed(moduleColour(module), shown(module))));
}

function describeBox(event) {
  const { node } = event.target;
  if (!node) {
    hideTip();
    return;
  }
  const [running, blocked] = flameTimes(node);
  const own = flameUs(node) - sum(node.children.map(flameUs));
  showTip(event, paragraph('code', shown(node.label[0])), paragraph('quiet', shown(moduleOf(node))),
    paragraph('', `${figure(flameUs(node) / 1000)} ms, `
      + `${percent(flameUs(node) / flameUs(flame.thread))} of the thread; own ${figure(own / 1000)} ms`),
    paragraph('', `running ${figure(running / 1000)} ms`,
      flame.waits ? `, blocked ${figure(blocked / 1000)} ms` : ''));
}

function showFlame() {
  if (flame.threads.length === 0) {
    leaveEmpty(byId('flame'), 'Not measured: the capture has no stack samples.');
    return;
  }
  const drawsMost = thread => thread.label[1] === data.stages[0]?.tid;
  const runningUs = thread => data.flame.nodes[thread.at + 2];
  flame.threads.sort((a, b) => drawsMost(b) - drawsMost(a) || runningUs(b) - runningUs(a));
  const select = byId('flame-thread');
  select.append(...flame.threads.map(
    ({ label: [name, tid] }) => element('option', {}, `${shown(name)} (${tid})`)));
  select.onchange = () => {
    flame.thread = flame.focus = flame.threads[select.selectedIndex];
    drawFlame();
  };
  for (const id of ['flame-stalls', 'flame-waits', 'flame-search']) byId(id).oninput = drawFlame;
  Object.assign(byId('flame-graph'), {
    onpointermove: describeBox,
    onpointerleave: hideTip,
    onclick(event) {
      flame.focus = event.target.node ?? flame.focus;
      drawFlame();
    },
  });
  select.onchange();

  // A scroll bar that appears changes the width as a new window size does.
  let width = byId('flame-graph').clientWidth;
  new ResizeObserver(() => requestAnimationFrame(() => {
    if (width !== byId('flame-graph').clientWidth) drawFlame();
    width = byId('flame-graph').clientWidth;
  })).observe(byId('flame-scroll'));
}
