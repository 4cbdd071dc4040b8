// The time that the capture does not cover, and the figures that stay of each of its seconds.

const gaps = data.gaps.map(gap => ({ ...gap, end_s: gap.start_s + gap.ms / 1000 }));
const gapStarts = gaps.map(gap => gap.start_s);
const gapWords = gap => (gap.reason === 'paused' ? 'recording paused' : 'not kept');

// Like the points of frames, so that both are plotted alike.
const gapSeconds = {
  length: data.gap_seconds.end.length,
  ...Object.fromEntries(Object.entries(data.gap_seconds).map(
    ([name, values]) => [name, Float64Array.from(values, value => value ?? NaN)])),
};

function gapAt(seconds) {
  const gap = gaps[firstAbove(gapStarts, seconds) - 1];
  return seconds < gap?.end_s ? gap : null;
}

function hatching(context) {
  const tile = element('canvas', { width: 8, height: 8 }).getContext('2d');
  tile.fillStyle = themeColour('line');
  for (let i = 0; i < 8; i++) tile.fillRect(i, 7 - i, 1, 1);
  return context.createPattern(tile.canvas, 'repeat');
}

function paintGaps(plot) {
  const { context } = plot;
  const pattern = hatching(context);
  context.textAlign = 'center';
  for (const gap of gaps) {
    const left = plot.x(Math.max(gap.start_s, plot.axis.from));
    const width = plot.x(Math.min(gap.end_s, plot.axis.to)) - left;
    if (width <= 0) continue;
    context.fillStyle = pattern;
    context.fillRect(left, plot.top, width, plot.bottom - plot.top);
    if (width > context.measureText(gapWords(gap)).width + 16) {
      context.fillStyle = themeColour('quiet');
      context.fillText(gapWords(gap), left + width / 2, plot.top - 5);
    }
  }
}

const gapTitle = gap => line(element('b', {}, `${gap.start_s.toFixed(1)} to ${gap.end_s.toFixed(1)} s`),
  span('quiet', gapWords(gap)));

function describeGap(gap, seconds) {
  const second = firstAbove(gapSeconds.end, seconds);
  if (!(gapSeconds.start[second] <= seconds)) return [gapTitle(gap)];
  const hitches = gapSeconds.hitches[second];
  return [gapTitle(gap),
    line(span('', `The second from ${gapSeconds.start[second].toFixed(1)} s`),
      span('', `${figure(gapSeconds.fps[second])} fps`)),
    ...[['peak', 'longest frame', 'peak'], ['cpu', 'CPU', 'cpu'], ['gpu', 'GPU', 'gpu']].map(
      ([colour, name, series]) => line(keyed(`var(--${colour})`, name),
        span('', `${figure(gapSeconds[series][second])} ms`))),
    ...hitches ? [span('quiet', counted(hitches, 'hitch', 'hitches'))] : []];
}
