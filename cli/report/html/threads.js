// The timeline: a lane for each thread and GPU queue, and the frames' path through them.

const [LANE_PX, BAR_PX, LANES_SHOWN, MOST_LANES] = [40, 18, 8, 100];
const LONGEST_IN_DETAIL_S = 3;

// Nanoseconds by step. The scheduler's account of a thread is better than its samples.
function busyByStep() {
  const sampled = totalsByStep('stack', 'us', row => (row & ROW_BLOCKED ? null : laneOfRow(row)));
  const exact = [...totalsByStep('thread', 'running', row => rowNames.thread[row])].filter(([, ns]) => sum(ns));
  return {
    threads: new Map([...[...sampled].map(([lane, us]) => [lane, us.map(each => 1000 * each)]), ...exact]),
    queues: totalsByStep('gpu', 'ns', row => (row ? row - 1 : null)),
    recorded: totalsByStep('time', 'ns', () => 0).get(0) ?? [],
  };
}

const timeline = { busy: null, frameAxis: null, lanes: [], excerpts: [] };

function chooseLanes(axis) {
  const [first, end] = [stepAt(axis.from), stepAt(axis.to) + 1];
  const onPath = new Set(timeline.excerpts.flatMap(({ events }) => events.route
    .filter(stretch => overlapOf(stretch, { start: axis.from, end: axis.to })).map(stretch => stretch.lane)));
  const callers = new Set(rowNames.thread);
  const known = new Set([...timeline.busy.threads.keys(),
    ...timeline.excerpts.flatMap(({ events }) => [...events.threads.keys()])]);
  const threads = [...known].filter(lane => lane >= 0).map(lane => {
    const byStep = timeline.busy.threads.get(lane);
    const ns = byStep ? sum(byStep.subarray(first, end)) : 0;
    return { lane, name: laneName(lane), byStep, ns, rank: 2 * onPath.has(lane) + (callers.has(lane) && ns > 0) };
  }).filter(lane => lane.ns || lane.rank).sort((a, b) => b.rank - a.rank || b.ns - a.ns);
  byId('all-lanes').parentNode.hidden = threads.length <= LANES_SHOWN;
  byId('lane-count').textContent = count(Math.min(threads.length, MOST_LANES));
  const chosen = threads.slice(0, byId('all-lanes').checked ? MOST_LANES : LANES_SHOWN)
    .sort((a, b) => callers.has(b.lane) - callers.has(a.lane) || a.lane - b.lane);
  const queues = [...timeline.busy.queues].sort(([a], [b]) => a - b).slice(0, LANES_SHOWN).map(
    ([queue, byStep]) => ({ queue, byStep, name: `GPU: ${shown(rowNames.queue[queue])}` }));
  return [...chosen, ...queues];
}

function layOutTimeline(plot) {
  const { axis } = plot;
  const isNear = axis !== view || axis.to - axis.from <= LONGEST_IN_DETAIL_S;
  timeline.excerpts = isNear ? excerptsBetween(axis.from, axis.to) : [];
  timeline.lanes = chooseLanes(axis);
  plot.canvas.style.height = `${Math.max(timeline.lanes.length, 1) * LANE_PX + 44}px`;
  const covered = sum(timeline.excerpts.map(excerpt => overlapOf(excerpt, { start: axis.from, end: axis.to })));
  const lacks = timeline.excerpts.length ? 'Between its frames in detail, a' : 'The page has no detail here. A';
  byId('timeline-status').textContent = covered > 0.9 * (axis.to - axis.from) ? ''
    : `${isNear ? lacks : `Select a frame, or at most ${LONGEST_IN_DETAIL_S} s, for calls, functions and the path. A`}`
      + ' bar is as high as the share of a step in which the thread ran or the queue worked.';
}

const barTop = (plot, index) => plot.top + index * LANE_PX + 15;

// The API call that a stack is in, or else its innermost function that says something.
function activityOf(node) {
  if (node.activity === undefined) {
    const way = [];
    for (let caller = node; caller.code; caller = caller.parent) way.push(caller);
    node.activity = (way.findLast(({ code }) => code.isCall)
      ?? way.find(({ code, isInlined }) => !code.isSystem && !isInlined) ?? way[0])?.code ?? null;
  }
  return node.activity;
}

const sampleAt = (thread, seconds, isBlocked) => thread.samples.find(
  sample => sample.start <= seconds && seconds < sample.end && Boolean(sample.row & ROW_BLOCKED) === isBlocked);

// `label` is asked only for a box with room for it.
function paintBox(plot, { start, end }, top, colour, label) {
  const { context } = plot;
  const [left, right] = [Math.max(plot.x(start), plot.left), Math.min(plot.x(end), plot.left + plot.width)];
  if (right <= left) return;
  context.fillStyle = colour;
  context.fillRect(left, top, Math.max(right - left - (right - left > 6 ? 1 : 0), 0.3), BAR_PX);
  if (right - left < 30 || !label) return;
  context.save();
  context.beginPath();
  context.rect(left, top, right - left - 3, BAR_PX);
  context.clip();
  context.fillStyle = plot.colours.text;
  context.fillText(label(), left + 3, top + 13);
  context.restore();
}

function paintShares(plot, { byStep, queue }, top) {
  plot.context.fillStyle = plot.colours[queue === undefined ? 'cpu' : 'gpu'];
  for (let step = stepAt(plot.axis.from); byStep && step <= stepAt(plot.axis.to); step++) {
    const height = BAR_PX * Math.min(ratio(byStep[step], timeline.busy.recorded[step]) || 0, 1);
    const [left, right] = [Math.round(plot.x(stepEdges[step])), Math.round(plot.x(stepEdges[step + 1]))];
    if (right > left && height) plot.context.fillRect(left, top + BAR_PX - height, right - left, height);
  }
}

// Samples in a row with the same activity are one box.
function runsOf(thread) {
  if (!thread.runs) {
    thread.runs = [];
    for (const { start, end, row } of thread.samples.filter(sample => !(sample.row & ROW_BLOCKED))) {
      const [code, last] = [activityOf(nodeOfRow(row)), thread.runs.at(-1)];
      if (last?.code === code && start - last.end < (end - start) / 2) last.end = Math.max(last.end, end);
      else thread.runs.push({ start, end, code });
    }
  }
  return thread.runs;
}

function waitWords(thread, wait) {
  if (wait.isCall) return `waiting in ${shown(wait.name)}`;
  const sample = sampleAt(thread, (wait.start + wait.end) / 2, true);
  const code = sample && activityOf(nodeOfRow(sample.row));
  return code ? `${wait.name} in ${code.name}` : wait.name;
}

function paintEvents(plot, lane, excerpt, top) {
  const { colours } = plot;
  const thread = excerpt.events.threads.get(lane.lane);
  if (thread && !thread.hasWaits) return;
  paintBox(plot, { start: excerpt.start, end: excerpt.end + 1.5 * (plot.axis.to - plot.axis.from) / plot.width },
    top, thread ? colours.awake : colours.well);
  for (const run of thread ? runsOf(thread) : []) {
    paintBox(plot, run, top, run.code?.isCall ? colours.call : colours.running, () => run.code?.name ?? '');
  }
  for (const wait of thread?.waits ?? []) paintBox(plot, wait, top, colours.waiting, () => waitWords(thread, wait));
  for (const work of excerpt.events.spans.filter(({ queue }) => queue === lane.queue)) {
    paintBox(plot, work, top, colours.pass, () => shown(work.name));
  }
}

// On the GPU it is drawn in the queue that worked most at the time.
function laneOfStretch(stretch, { spans }) {
  const worked = ({ queue }) => sum(spans.map(work => (work.queue === queue ? overlapOf(work, stretch) : 0)));
  const queues = timeline.lanes.filter(lane => lane.queue !== undefined);
  return timeline.lanes.indexOf(stretch.lane >= 0 ? timeline.lanes.find(({ lane }) => lane === stretch.lane)
    : queues.length > 1 ? queues.sort((a, b) => worked(b) - worked(a))[0] : queues[0]);
}

// Steps from lane to lane are left out where they would hide what lies beneath.
function paintPath(plot) {
  const { context } = plot;
  let last = null;
  context.fillStyle = themeColour('path');
  for (const { events } of timeline.excerpts) {
    for (const stretch of events.route.filter(each => each.end > plot.axis.from && each.start < plot.axis.to)) {
      const index = laneOfStretch(stretch, events);
      const [left, right, y] = [plot.x(stretch.start), plot.x(stretch.end), barTop(plot, index) + BAR_PX + 1];
      if (index < 0) continue;
      context.fillRect(left, y, Math.max(right - left, 0.5), 3);
      if (last && left - last.right < 2 && right - last.left > 40) {
        context.fillRect(left - 0.5, Math.min(y, last.y), 1.5, Math.abs(y - last.y) + 3);
      }
      last = { left, right, y };
    }
  }
}

function paintFrameEdges(plot) {
  plot.context.fillStyle = `${themeColour('quiet')}88`;
  for (const frame of timeline.excerpts.flatMap(excerpt => excerpt.frames)) {
    const [left, right] = [plot.x(frame.start), plot.x(frame.end)];
    if (right - left > 12) plot.context.fillRect(right, 4, 1, plot.bottom - 4);
    if (right - left > 80) plot.context.fillText(`Frame ${count(frame.number)}`, Math.max(left, plot.left) + 4, 12);
  }
}

function paintTimeline(plot) {
  const { context } = plot;
  plot.colours = Object.fromEntries(['cpu', 'gpu', 'text', 'well', 'awake', 'running', 'call', 'waiting', 'pass']
    .map(name => [name, themeColour(name)]));
  plot.clip();
  context.textAlign = 'left';
  timeline.lanes.forEach((lane, index) => {
    const top = barTop(plot, index);
    paintBox(plot, { start: plot.axis.from, end: plot.axis.to }, top, plot.colours.well);
    paintShares(plot, lane, top);
    for (const excerpt of timeline.excerpts) paintEvents(plot, lane, excerpt, top);
  });
  paintFrameEdges(plot);
  paintGaps(plot);
  paintPath(plot);
  paintMarks(plot);
  context.fillStyle = plot.colours.text;
  timeline.lanes.forEach((lane, index) => context.fillText(lane.name, plot.left + 2, barTop(plot, index) - 3));
  byId('timeline-plot').setAttribute('aria-label', `Timeline of ${timeline.lanes.map(lane => lane.name).join(', ')}`);
}

function describeMoment(lane, { events }, seconds) {
  const holds = ({ start, end }) => start <= seconds && seconds < end;
  const lasting = ({ start, end }) => span('', `${figure(1000 * (end - start))} ms`);
  const thread = events.threads.get(lane.lane);
  if (!thread) {
    const work = events.spans.find(each => each.queue === lane.queue && holds(each));
    return [work ? line(span('', `${shown(work.name)}, of frame ${count(work.frame)}`), lasting(work)) : span('quiet', 'idle')];
  }
  const wait = thread.waits.find(holds);
  const sample = sampleAt(thread, seconds, Boolean(wait));
  const way = [];
  for (let node = sample && nodeOfRow(sample.row); node?.code && way.length < 8; node = node.parent) {
    way.push(paragraph('code', node.code.name));
  }
  return [wait ? line(span('', waitWords(thread, wait)), lasting(wait))
    : span('', sample ? 'running' : 'running or waiting for a core, between samples'),
  ...events.route.some(stretch => stretch.lane === lane.lane && holds(stretch))
    ? [paragraph('', keyed('var(--path)', 'The frame waits for this.'))] : [], ...way];
}

function describeTimeline(seconds, y) {
  const lane = timeline.lanes[Math.floor((y - 18) / LANE_PX)];
  if (gapAt(seconds)) return [gapTitle(gapAt(seconds))];
  if (!lane) return null;
  const excerpt = timeline.excerpts.find(({ start, end }) => start <= seconds && seconds < end);
  const title = line(element('b', {}, lane.name), span('quiet', `${seconds.toFixed(excerpt ? 4 : 2)} s`));
  if (excerpt && excerpt.events.threads.get(lane.lane)?.hasWaits !== false) {
    return [title, ...describeMoment(lane, excerpt, seconds)];
  }
  const step = stepAt(seconds);
  return [title, span('', `${lane.queue === undefined ? 'Ran' : 'Worked'} for `
    + `${percent(ratio(lane.byStep?.[step] ?? null, timeline.busy.recorded[step]))} of `
    + `${stepEdges[step].toFixed(1)} to ${stepEdges[step + 1].toFixed(1)} s`)];
}

function showTimeline() {
  timeline.busy = busyByStep();
  if (timeline.busy.threads.size + timeline.busy.queues.size === 0) {
    leaveEmpty(byId('timeline'), 'Not measured: the capture has no times of threads or of the GPU.');
    return;
  }
  onSelection(() => {
    const { frame } = selection;
    timeline.frameAxis = frame && new Axis(view.start, view.end);
    timeline.frameAxis?.set(frame.start - frame.ms / 8000, frame.end + frame.ms / 8000);
  });
  byId('timeline-legend').append(...[['running', 'in a function'], ['call', 'in an API call'], ['awake', 'awake'],
    ['waiting', 'waiting'], ['pass', 'GPU work'], ['path', "the frames' path"]].map(
    ([colour, words]) => keyed(`var(--${colour})`, words)));
  byId('all-lanes').onchange = redrawPlots;
  new Plot(byId('timeline-plot'), {
    axis: () => timeline.frameAxis, layOut: layOutTimeline, paint: paintTimeline, describe: describeTimeline,
  });
}
