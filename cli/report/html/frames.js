// The plot of frame times, the list of hitches, and the frame that is chosen.

const MARKERS_SHOWN = 60;

function unpackPoints(packed) {
  const toMs = us => (us < 0 ? NaN : us / 1000);
  let [index, endUs] = [0, 0];
  return {
    length: packed.us.length,
    frame: new Float64Array(packed.step).map(step => (index += step)),
    end: new Float64Array(packed.us).map((us, i) => (endUs += packed.gap_us[i] + us) / 1e6),
    ms: new Float64Array(packed.us).map(toMs),
    cpu: new Float64Array(packed.cpu_us).map(toMs),
    gpu: new Float64Array(packed.gpu_us).map(toMs),
  };
}

const points = unpackPoints(data.points);
const hitchesByFrame = new Map(data.hitches.rows.map(hitch => [hitch.frame, hitch]));
const pointAt = seconds => Math.min(firstAbove(points.end, seconds), points.length - 1);
const pointStart = point => points.end[point] - points.ms[point] / 1000;
const isStartUp = frame => frame < data.startup_frames;
const pauseStarts = data.pauses.map(pause => pause.start_s);
let chosenFrame = null;

function isPaused(point) {
  const middle = points.end[point] - points.ms[point] / 2000;
  const pause = data.pauses[firstAbove(pauseStarts, middle) - 1];
  return middle < pause?.start_s + pause?.ms / 1000;
}

// Why a frame is in no rate, if it is not.
const leftOutAs = point => (isStartUp(points.frame[point]) ? 'start-up' : isPaused(point) && 'pause');

// It covers the frames that it stands for, but no gap.
function columnStart(point) {
  const start = pointStart(point);
  const gap = gaps[firstAbove(gapStarts, start + 1e-5) - 1];
  return point === 0 || gap?.end_s > points.end[point - 1] ? start : points.end[point - 1];
}

// A point where it is wider than a pixel, and else the mean and the peak of those in a pixel.
function visibleColumns(plot, source, startOf) {
  const columns = [];
  const last = Math.min(firstAbove(source.end, timeline.to) + 1, source.length - 1);
  const peaks = source.peak ?? source.ms;
  for (let first = Math.max(Math.min(firstAbove(source.end, timeline.from), last), 0), end; first <= last; first = end) {
    const left = plot.x(startOf(first));
    for (end = first + 1; end <= last && plot.x(source.end[end]) <= left + 1.5;) end++;
    const isFaint = source !== points || leftOutAs(first);
    const column = { left, right: plot.x(source.end[end - 1]), peak: 0, isFaint };
    if (column.right < plot.left || left > plot.left + plot.width) continue;
    for (const series of ['ms', 'cpu', 'gpu']) {
      let [total, measured] = [0, 0];
      for (let i = first; i < end; i++) {
        if (source[series][i] >= 0) { total += source[series][i]; measured++; }
      }
      column[series] = total / measured;
    }
    for (let i = first; i < end; i++) column.peak = Math.max(column.peak, peaks[i] || 0);
    columns.push(column);
  }
  return columns;
}

// Hitches would flatten all else, so by default they run into the top.
function scaleTop(frames, seconds) {
  const columns = [...frames, ...seconds];
  const steady = [...frames.filter(column => !column.isFaint), ...seconds.filter(column => column.ms > 0)];
  const sorted = (steady.length ? steady : columns).map(column => column.ms).sort((a, b) => a - b);
  const peak = Math.max(...(steady.length ? steady : columns).map(column => column.peak));
  const usual = sorted[Math.floor(0.9 * (sorted.length - 1))];
  return 1.1 * (byId('peaks').checked ? peak : Math.min(peak, 2.5 * usual)) || 1;
}

function paintSpan(plot, endS, ms, top, colour) {
  const [left, right] = [plot.x(endS - ms / 1000), plot.x(endS)];
  plot.context.fillStyle = colour;
  plot.context.fillRect(left, top, Math.max(right - left, 1), plot.bottom - top);
}

function paintSeries(context, columns, series, y) {
  context.beginPath();
  let reached = -Infinity;
  for (const column of columns.filter(each => each[series] >= 0)) {
    context[column.left > reached + 0.5 ? 'moveTo' : 'lineTo'](column.left, y(column[series]));
    context.lineTo(column.right, y(column[series]));
    reached = column.right;
  }
  Object.assign(context, { strokeStyle: themeColour(series), lineWidth: 1.5, lineJoin: 'round' });
  context.stroke();
}

function paintFrames(plot) {
  const { context } = plot;
  const frames = visibleColumns(plot, points, columnStart);
  const seconds = visibleColumns(plot, gapSeconds, second => gapSeconds.start[second]);
  const columns = [...seconds, ...frames].sort((a, b) => a.left - b.left);
  const most = scaleTop(frames, seconds);
  const y = plot.useScale(most, roundStep(most / 5), ms => `${+ms.toPrecision(3)} ms`);
  const [frameColour, peakColour, hitchColour] = ['frame', 'peak', 'hitch'].map(themeColour);
  paintGaps(plot);
  for (const { left, right, ms, peak, isFaint } of columns) {
    const from = Math.floor(left);
    const width = Math.max(Math.floor(right) - from - (right - left > 5 ? 1 : 0), 1);
    context.fillStyle = isFaint ? `${peakColour}88` : peakColour;
    context.fillRect(from, y(peak), width, plot.bottom - y(peak));
    context.fillStyle = isFaint ? peakColour : frameColour;
    context.fillRect(from, y(ms), width, plot.bottom - y(ms));
  }

  const hitches = data.hitches.rows.filter(
    hitch => hitch.end_s > timeline.from && hitch.end_s - hitch.ms / 1000 < timeline.to);
  for (const hitch of placeMarkers(plot, hitches)) {
    paintSpan(plot, hitch.end_s, hitch.ms, y(hitch.ms), `${hitchColour}80`);
  }
  const chosen = points.frame.indexOf(chosenFrame);
  if (chosen >= 0) {
    paintSpan(plot, points.end[chosen], points.ms[chosen], plot.top, `${themeColour('text')}22`);
  }
  paintSeries(context, columns, 'gpu', y);
  paintSeries(context, columns, 'cpu', y);
  paintMarks(plot);
  for (const [from, to, bound] of data.verdict.stretches) {
    context.fillStyle = themeColour(bound === 'unknown' ? 'line' : boundColour(bound));
    context.fillRect(plot.x(from), plot.bottom + 3, plot.x(to) - plot.x(from), 4);
  }
  byId('range').textContent = `${timeline.from.toFixed(2)} to ${timeline.to.toFixed(2)} s`;
}

// The worst come first, so a marker never hides a worse one. Returns the hitches that got one.
function placeMarkers(plot, hitches) {
  const taken = [];
  const markers = new Map();
  for (const hitch of hitches) {
    const x = clamp(plot.x(hitch.end_s - hitch.ms / 2000), plot.left, plot.left + plot.width);
    if (taken.length === MARKERS_SHOWN || taken.some(other => Math.abs(other - x) < 12)) continue;
    taken.push(x);
    const marker = hitchButton(hitch);
    marker.title = `Frame ${count(hitch.frame)}: ${figure(hitch.ms)} ms, ${hitch.cause}`;
    marker.style.left = `${x}px`;
    markers.set(hitch, marker);
  }
  byId('markers').replaceChildren(...markers.values());
  return markers.keys();
}

function hitchButton(hitch, ...children) {
  return element('button', {
    type: 'button',
    attributes: { 'data-frame': hitch.frame, 'aria-current': hitch.frame === chosenFrame },
    onclick() {
      const length = timeline.to - timeline.from;
      const around = Math.max(hitch.ms + 120 * hitch.usual_ms, 3 * hitch.ms) / 1000;
      if (length > 10 * around || hitch.end_s < timeline.from || hitch.end_s > timeline.to) {
        const middle = hitch.end_s - hitch.ms / 2000;
        timeline.show(middle - around / 2, middle + around / 2);
      }
      chooseFrame(hitch.frame);
    },
  }, ...children);
}

function describeFrame(seconds) {
  if (gapAt(seconds)) return describeGap(gapAt(seconds), seconds);
  if (points.length === 0) return null;
  const point = pointAt(seconds);
  if (freeze && seconds > points.end[point]) {
    return [line(element('b', {}, 'Frozen'), span('', `${figure(freeze.ms)} ms`))];
  }
  const cause = hitchesByFrame.get(points.frame[point])?.cause;
  const verdict = data.verdict.stretches.find(([, to]) => seconds <= to);
  const remark = cause ? `hitch: ${cause}` : leftOutAs(point) || verdict?.[3];
  return [line(element('b', {}, `Frame ${count(points.frame[point])}`), span('quiet', remark ?? '')),
    ...[['frame', 'frame', 'ms'], ['cpu', 'CPU', 'cpu'], ['gpu', 'GPU', 'gpu']].map(
      ([colour, name, series]) => line(keyed(`var(--${colour})`, name),
        span('', `${figure(points[series][point])} ms`)))];
}

function threadPart(part, frameMs) {
  const stages = Object.entries(part.stages).sort((a, b) => b[1] - a[1]);
  const facts = [`running ${figure(part.running_ms)} ms`,
    part.upload_bytes >= 1e4 && `${figure(part.upload_bytes / 1e6)} MB uploaded`];
  return element('div', { className: 'part' },
    line(span('', shown(part.name)), span('quiet', facts.filter(Boolean).join(' · '))),
    element('div', { className: 'stack' }, ...stages.map(([name, ms]) => element('div', {
      title: `${name}: ${figure(ms)} ms`,
      style: { width: `${100 * ms / frameMs}%`, background: stageColour(name) },
    }))),
    paragraph('legend', ...stages.slice(0, 6).map(
      ([name, ms]) => keyed(stageColour(name), `${name} ${part.sampled ? '~' : ''}${figure(ms)}`))));
}

const titled = (title, rows) => (rows?.length ? [element('h4', {}, title), ...rows] : []);

function grownFunction({ name, way, thread, excess_ms: ms, blocked }) {
  const text = shown([name, ...way].join(' → '));
  return line(element('span', { className: 'code', title: text }, text),
    span('', span('quiet', `${shown(thread)}${blocked ? ', blocked' : ''} `), `+${figure(ms)} ms`));
}

function chooseFrame(frame) {
  chosenFrame = frame;
  const point = points.frame.indexOf(frame);
  const hitch = hitchesByFrame.get(frame);
  const detail = data.details[frame];
  const ms = hitch?.ms ?? points.ms[point];
  const facts = [`${figure(ms)} ms${hitch ? `, usually ${figure(hitch.usual_ms)}` : ''}`,
    `CPU ${figure(points.cpu[point])}`, `GPU ${figure(points.gpu[point])}`,
    detail && data.counts_draws && `${detail.estimated ? 'about ' : ''}${counted(detail.draws, 'draw', 'draws')}`,
    `at ${(hitch?.end_s ?? points.end[point]).toFixed(2)} s`, hitch?.time, leftOutAs(point)];
  const advice = hitch?.unfinished ? 'No frame followed.' : hitch?.advice;
  byId('frame').replaceChildren(
    element('h3', {}, `Frame ${count(frame)}`, hitch ? span('chip', hitch.cause) : null,
      span('quiet', facts.filter(Boolean).join(' · '))),
    ...hitch ? [paragraph('', shown(hitch.evidence))] : [],
    ...advice ? [paragraph('quiet', ...prose(advice))] : [],
    ...titled('Stages, in ms', detail?.threads.map(part => threadPart(part, ms))),
    ...titled('Functions that grew', hitch?.functions?.map(grownFunction)),
    ...titled('Slowest calls', detail?.calls.map(([name, thread, callMs]) => line(
      span('code', shown(name)), span('', span('quiet', `${shown(thread)} `), `${figure(callMs)} ms`)))),
    ...detail || hitch?.unfinished ? [] : [paragraph('hint', 'The page of a long capture has the stages of its worst '
      + `hitches only. For this frame: drawprof report --frame ${frame}`)]);
  for (const button of byId('hitch-list').querySelectorAll('button')) {
    button.setAttribute('aria-current', Number(button.dataset.frame) === frame);
  }
  timeline.redraw();
}

function listHitches() {
  const { rows, count: total } = data.hitches;
  const inOrder = [...rows].sort((a, b) => a.frame - b.frame);
  const causes = data.hitch_causes.map(
    group => `${count(group.count)} ${group.cause} (${figure(group.excess_ms)} ms lost)`);
  byId('hitch-list').append(
    element('h3', {}, total ? counted(total, 'hitch', 'hitches') : 'No hitches'),
    paragraph('hint', total ? causes.join(', ') : 'No frame stands out from its neighbours.',
      rows.length < total ? `. The worst ${count(rows.length)} are listed and marked.` : ''),
    element('div', { className: 'scroll' }, ...inOrder.map(hitch => hitchButton(hitch,
      span('quiet', `${(hitch.end_s - (hitch.unfinished ? hitch.ms / 1000 : 0)).toFixed(2)} s`),
      span('quiet', hitch.time),
      span('', `Frame ${count(hitch.frame)}`), span('quiet', hitch.cause),
      span('', `${figure(hitch.ms)} ms`)))));
}

function stepFrame(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step || points.length === 0) return;
  event.preventDefault();
  const point = clamp(firstAbove(points.frame, chosenFrame) - 1 + step, 0, points.length - 1);
  const shift = Math.max(points.end[point] - timeline.to, 0)
    + Math.min(points.end[point] - timeline.from - 0.001, 0);
  timeline.show(timeline.from + shift, timeline.to + shift);
  chooseFrame(points.frame[point]);
}

function showFrames() {
  if (points.length + gapSeconds.length === 0) {
    leaveEmpty(byId('frames'), data.presented || gaps.length ? 'No frame ends in this range.'
      : 'There are no frames: nothing was presented.');
    return;
  }
  const group = data.points.frames_per_point;
  byId('frame-legend').append(
    keyed('var(--frame)', group > 1 ? `worst of every ${group} frames` : 'frame'),
    keyed('var(--cpu)', data.frames.cpu_ms ? 'CPU' : 'CPU (not measured)'),
    keyed('var(--gpu)', data.frames.gpu_ms ? 'GPU' : 'GPU (not measured)'),
    keyed('var(--hitch)', 'hitch'),
    ...gapSeconds.length ? [keyed('var(--peak)', 'not kept: mean and longest of each second')] : [],
    span('', 'below the axis: the verdict of each second'));
  listHitches();
  byId('inspector').hidden = points.length === 0;
  if (points.length) chooseFrame(data.hitches.rows[0]?.frame ?? points.frame[points.length >> 1]);

  new Plot(byId('frame-plot'), {
    paint: paintFrames,
    describe: describeFrame,
    choose: seconds => points.length && !gapAt(seconds) && chooseFrame(points.frame[pointAt(seconds)]),
  });
  byId('frame-plot').onkeydown = stepFrame;
  byId('peaks').onchange = () => timeline.redraw();
  byId('zoom-in').onclick = () => timeline.zoom(0.5);
  byId('zoom-out').onclick = () => timeline.zoom(2);
  byId('zoom-all').onclick = () => timeline.show(timeline.start, timeline.end);
}
