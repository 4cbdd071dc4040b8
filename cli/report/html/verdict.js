// The verdict of a range: as in analysis/verdicts.c, the bound of its windows that held longest.

const BOUND_COLOURS = { gpu: 'gpu', 'cpu-app': 'cpu', 'cpu-driver': 'driver', paced: 'good', idle: 'frame' };
const boundColour = bound => BOUND_COLOURS[bound.name] ?? 'quiet';
const BOUNDS = data.verdicts.bounds;

function unpackVerdicts() {
  const packed = new Unpacker(data.verdicts.packed);
  const readPath = () => packed.list(() => {
    const [kind, thread] = [data.names[packed.next()], data.names[packed.next()]];
    const [us, isInferred] = packed.flagged();
    return { kind, thread, ms: us / 1000, isInferred };
  });
  const runPath = readPath();
  let [endUs, told] = [0, 0];
  const windows = packed.rest(() => {
    const startUs = endUs + packed.next();
    endUs = startUs + packed.next();
    const [bound, isTold] = packed.flagged();
    return {
      start: startUs / 1e6,
      end: endUs / 1e6,
      bound: BOUNDS[bound],
      evidence: isTold ? data.verdicts.evidences[told++] : null,
      judgedUs: packed.next(),
      frames: packed.next(),
      path: readPath(),
    };
  });
  return [runPath, windows];
}

const [runPath, verdictWindows] = unpackVerdicts();
const verdictStretches = [];
for (const { start, end, bound } of verdictWindows) {
  const last = verdictStretches.at(-1);
  if (last?.bound === bound && last.end === start) last.end = end;
  else verdictStretches.push({ start, end, bound });
}

function meanPath(windows) {
  const [parts, frames] = [new Map(), sum(windows.map(each => each.share * each.frames))];
  for (const { path, share, frames: own } of frames ? windows : []) {
    for (const part of path) {
      getOrAdd(parts, `${part.kind} ${part.thread}`, () => ({ ...part, ms: 0 })).ms += part.ms * share * own / frames;
    }
  }
  return [...parts.values()];
}

// The sentences are those of the window whose frames are nearest to the mean.
function typicalWindow(windows) {
  const frameUs = each => ratio(each.judgedUs, each.frames) || 0;
  const mean = ratio(sum(windows.map(each => each.share * each.judgedUs)),
    sum(windows.map(each => each.share * each.frames))) || 0;
  const distance = each => Math.abs(frameUs(each) - mean) + (each.share < 0.5 ? mean : 0);
  return windows.filter(each => each.evidence).sort((a, b) => distance(a) - distance(b))[0];
}

// A window that the range cuts weighs as much as its normal frames in the range.
function shareOfWindow(each, { from, to }) {
  const share = ratio(overlapOf(each, { start: from, end: to }), each.end - each.start);
  if (share < 0.001 || share > 0.999 || each.bound.name === 'idle') return share;
  const [first, last] = [Math.max(each.start, from) + 1e-5, Math.min(each.end, to) - 1e-5].map(stepAt);
  return Math.min(ratio(new RangeSums(first, last + 1).row('frames', 'ordinary').ns / 1000, each.judgedUs) || 0, 1);
}

function verdictOfRange(range) {
  const { from, to, isWhole } = range;
  const windows = verdictWindows.map(each => ({ ...each, share: shareOfWindow(each, range) })).filter(each => each.share > 0.001);
  const times = BOUNDS.map(bound => sum(windows.map(each => (each.bound === bound ? each.share * each.judgedUs : 0))));
  const isPaused = data.pauses.some(pause => pause.start_s < to && pause.start_s + pause.ms / 1000 > from);
  const rests = isPaused || windows.some(each => each.bound.name === 'idle');
  const longest = sum(times) ? BOUNDS[times.indexOf(greatest(times))] : BOUNDS.find(({ name }) => name === (rests ? 'idle' : 'unknown'));
  const bound = isWhole ? BOUNDS[data.verdicts.bound] : longest;
  const others = BOUNDS.map((other, i) => ({ bound: other, share: times[i] / sum(times) }))
    .filter(other => other.bound !== bound && other.share >= 0.05);
  if (isWhole) return { bound, others, path: runPath, evidence: data.verdicts.evidence, advice: data.verdicts.advice };

  const own = windows.filter(each => each.bound === bound);
  const typical = typicalWindow(own);
  const which = own.length > 1 ? 'In a typical second, the one' : 'In the second';
  return {
    bound,
    others,
    path: meanPath(own),
    evidence: typical ? `${which} from ${typical.start.toFixed(1)} s: ${typical.evidence}`
      : own.length ? '' : !range.sums.row('time', 'all').ns ? 'Nothing was recorded in this range.'
        : isPaused ? 'It is paused.' : 'No normal frame ends in this range.',
    advice: windows.some(each => each.start < from - 0.001 || each.end > to + 0.001)
      ? 'A second that the range cuts is judged whole.' : '',
  };
}

// Where its own path lay, by lane and by whether that worked.
function pathOfFrame(frame) {
  const parts = new Map();
  for (const stretch of frame.events?.route ?? []) {
    const { lane, waits } = stretch;
    getOrAdd(parts, `${lane} ${waits}`, () => (lane < 0 ? { kind: 'gpu', ms: 0 }
      : { kind: waits ? 'waiting' : 'thread', thread: laneName(lane), ms: 0 }))
      .ms += 1000 * overlapOf(stretch, frame);
  }
  return [...parts.values()];
}
