// Every frame's times, or in a very long capture those of the worst of each few.

const FRAME_KINDS = ['normal', 'start-up', 'hitch', 'pause'];

function unpackPoints({ count: length, packed: text }) {
  const packed = new Unpacker(text);
  const made = { length, kind: new Uint8Array(length) };
  for (const name of ['frame', 'end', 'ms', 'cpu', 'gpu']) made[name] = new Float64Array(length);
  for (let i = 0, frame = 0, endUs = 0; i < length; i++) {
    const lead = packed.next();
    frame += lead & 1 ? packed.next() : 1;
    endUs += lead & 1 ? packed.signed() : 0;
    const us = packed.next();
    endUs += us;
    made.kind[i] = lead >> 1;
    made.frame[i] = frame;
    made.end[i] = endUs / 1e6;
    made.ms[i] = us / 1000;
    made.cpu[i] = packed.measured() / 1000;
    made.gpu[i] = packed.measured() / 1000;
  }
  return made;
}

const points = unpackPoints(data.points);
const hitchesByFrame = new Map(data.hitches.rows.map(hitch => [hitch.frame, hitch]));
const freeze = data.hitches.rows.find(hitch => hitch.unfinished);
const hitchStart = hitch => hitch.end_s - hitch.ms / 1000;
const pointAt = seconds => Math.min(firstAbove(points.end, seconds), points.length - 1);
const pointStart = point => points.end[point] - points.ms[point] / 1000;

const firstAfterStartUp = points.kind.findIndex(kind => FRAME_KINDS[kind] !== 'start-up'); // or -1

// Why a frame is in no rate, if it is not.
const leftOutAs = point => points.kind[point] % 2 === 1 && FRAME_KINDS[points.kind[point]];

// The steady points, shortest first, so that a range needs no sorting of its own.
let pointsByLength = null;

// By nearest rank, as in analysis/model/frame_statistics.c. Thinned points would give wrong ones.
function percentilesOf(firstFrame, endFrame) {
  if (data.points.frames_per_point > 1) return {};
  pointsByLength ??= Uint32Array.from(points.ms.keys()).filter(point => !leftOutAs(point))
    .sort((a, b) => points.ms[a] - points.ms[b]);
  const [first, end] = [firstFrame, endFrame].map(frame => firstAbove(points.frame, frame - 1));
  const sorted = new Float64Array(end - first);
  let length = 0;
  for (const point of pointsByLength) if (point >= first && point < end) sorted[length++] = points.ms[point];
  const slowest = sorted.subarray(length - Math.ceil(length / 100), length);
  return {
    p50: sorted[Math.ceil(length / 2) - 1],
    p99: sorted[Math.ceil(length * 99 / 100) - 1],
    low: 1000 * slowest.length / sum(slowest),
  };
}
