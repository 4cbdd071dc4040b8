// The plot of frame times.

const MARKERS_SHOWN = 60;

// It covers the frames that it stands for, but no gap.
function columnStart(point) {
  const start = pointStart(point);
  const gap = gaps[firstAbove(gapStarts, start + 1e-5) - 1];
  return point === 0 || gap?.end_s > points.end[point - 1] ? start : points.end[point - 1];
}

// A point where it is wider than a pixel, and else the mean and the peak of those in a pixel.
function visibleColumns(plot, source, startOf) {
  const columns = [];
  const last = Math.min(firstAbove(source.end, view.to) + 1, source.length - 1);
  const peaks = source.peak ?? source.ms;
  for (let first = Math.max(Math.min(firstAbove(source.end, view.from), last), 0), end; first <= last; first = end) {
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

  const hitches = data.hitches.rows.filter(hitch => hitch.end_s > view.from && hitchStart(hitch) < view.to);
  for (const hitch of placeMarkers(plot, hitches)) {
    paintSpan(plot, hitch.end_s, hitch.ms, y(hitch.ms), `${hitchColour}80`);
  }
  paintSelectedFrame(plot);
  paintSeries(context, columns, 'gpu', y);
  paintSeries(context, columns, 'cpu', y);
  paintMarks(plot);
  paintVerdicts(plot);
}

function paintSelectedFrame(plot) {
  const { frame } = selection;
  if (frame) paintSpan(plot, frame.end, frame.ms, plot.top, `${themeColour('text')}22`);
}

function paintVerdicts(plot) {
  const inView = verdictStretches.filter(({ start, end }) => end > view.from && start < view.to);
  for (const { start, end, bound } of inView) {
    plot.context.fillStyle = themeColour(boundColour(bound));
    plot.context.fillRect(plot.x(start), plot.bottom + 3, plot.x(end) - plot.x(start), 4);
  }
  byId('verdict-key').replaceChildren(span('', 'Below the axis, each second:'),
    ...[...new Set(inView.map(({ bound }) => bound))].map(
      bound => keyed(`var(--${boundColour(bound)})`, bound.title)));
}

// The worst come first, so a marker never hides a worse one. Returns the hitches that got one.
function placeMarkers(plot, hitches) {
  const taken = [];
  const markers = new Map();
  for (const hitch of hitches) {
    const x = clamp(plot.x(hitch.end_s - hitch.ms / 2000), plot.left, plot.left + plot.width);
    if (taken.length === MARKERS_SHOWN || taken.some(other => Math.abs(other - x) < 12)) continue;
    taken.push(x);
    const marker = hitchButton(hitch, 'marker');
    marker.title = `Frame ${count(hitch.frame)}: ${figure(hitch.ms)} ms, ${hitch.cause}`;
    marker.style.left = `${x}px`;
    markers.set(hitch, marker);
  }
  byId('markers').replaceChildren(...markers.values());
  return markers.keys();
}

function describeFrame(seconds) {
  if (gapAt(seconds)) return describeGap(gapAt(seconds), seconds);
  if (points.length === 0) return null;
  const point = pointAt(seconds);
  if (freeze && seconds > points.end[point]) {
    return [line(element('b', {}, 'Frozen'), span('', `${figure(freeze.ms)} ms`))];
  }
  const detail = data.points.frames_per_point > 1 && detailedFrameAt(seconds);
  const times = detail || { number: points.frame[point], ms: points.ms[point], cpu: points.cpu[point], gpu: points.gpu[point] };
  const cause = hitchesByFrame.get(times.number)?.cause;
  const verdict = verdictStretches.find(({ end }) => seconds <= end);
  const remark = cause ? `hitch: ${cause}` : leftOutAs(point) || verdict?.bound.title;
  return [line(element('b', {}, `Frame ${count(times.number)}`), span('quiet', remark ?? '')),
    ...[['frame', 'frame', 'ms'], ['cpu', 'CPU', 'cpu'], ['gpu', 'GPU', 'gpu']].map(
      ([colour, name, series]) => line(keyed(`var(--${colour})`, name),
        span('', `${figure(times[series])} ms`)))];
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
    ...gapSeconds.length ? [keyed('var(--peak)', 'not kept: mean and longest of each second')] : []);
  if (points.length) onSelection(showInspector);
  byId('inspector').hidden = points.length === 0;

  new Plot(byId('frame-plot'), { paint: paintFrames, describe: describeFrame });
  byId('peaks').onchange = redrawPlots;
  byId('zoom-in').onclick = () => view.zoom(0.5);
  byId('zoom-out').onclick = () => view.zoom(2);
  byId('zoom-all').onclick = () => selectWholeRun(view.start);
}
