// The frames that the page has moment by moment. page_excerpts.c writes them. Times are seconds.

const WAIT_WORDS = ['waiting', 'in a system call', 'waiting for a thread', 'waiting for an event',
  'waiting for a file', 'waiting for a lock', 'asleep'];

const excerpts = data.excerpts.map(([firstFrame, frameCount, startUs, endUs, text]) => (
  { firstFrame, frameCount, start: startUs / 1e6, end: endUs / 1e6, text }))
  .sort((a, b) => a.firstFrame - b.firstFrame);
const excerptFirsts = excerpts.map(excerpt => excerpt.firstFrame);
const excerptEnds = excerpts.map(excerpt => excerpt.end);

class ExcerptReader extends Unpacker {
  lastUs = 0;

  span() {
    this.lastUs += this.signed();
    return { start: this.lastUs / 1e6, end: (this.lastUs + this.next()) / 1e6 };
  }

  counted(readItem) {
    const leftOut = this.next();
    return Object.assign(this.list(readItem), { leftOut });
  }

  part() {
    const [thread, sampled] = this.flagged();
    const uploadBytes = this.next();
    const [running, runnable] = [this.measured() / 1e6, this.measured() / 1e6];
    const rules = this.list(() => ({ name: shown(data.names[this.next()]), ms: this.next() / 1e6, sampled: true, isRule: true }));
    const stages = this.list(() => {
      const [stage, ms] = [STAGES[this.next()], this.next() / 1e6];
      if (stage.name !== 'app') return { ...stage, ms, sampled: sampled && !stage.slow, isCall: true };
      const app = (name, partMs) => ({ name, ms: partMs, sampled: sampled || rules.length > 0 });
      const waiting = this.measured() / 1e6;
      return Number.isNaN(waiting) ? app('app', ms) : [app('app running', Math.max(ms - waiting, 0)), app('app waiting', waiting)];
    });
    return { lane: rowNames.thread[thread], uploadBytes, running, runnable, stages: [...stages.flat(), ...rules] };
  }

  frame(number) {
    const { start, end } = this.span();
    const kind = FRAME_KINDS[this.next()];
    const [cpu, gpu] = [this.measured() / 1e6, this.measured() / 1e6];
    const [draws, isEstimated] = this.flagged();
    const timed = () => ({ row: this.next(), lane: rowNames.thread[this.next()], ms: this.next() / 1000 });
    return {
      number, start, end, kind, cpu, gpu, draws, isEstimated,
      ms: 1000 * (end - start),
      parts: this.list(() => this.part()),
      calls: this.counted(timed),
      zones: this.counted(timed),
      pipelines: this.counted(() => (
        { ...pipelineNames(this.next()), isFirstUse: this.next() === 1, ms: this.measured() / 1000 })),
    };
  }

  wait() {
    const span = this.span();
    const [index, isCall] = this.flagged();
    return { ...span, isCall, name: isCall ? data.names[index] : WAIT_WORDS[index] };
  }

  events(firstFrame) {
    const threads = new Map(this.list(() => {
      const [lane, hasWaits] = this.flagged();
      return [lane, { hasWaits, waits: this.list(() => this.wait()), samples: [] }];
    }));
    const samples = this.list(() => Object.assign(this.span(), { row: this.next() }));
    for (const sample of samples) threads.get(laneOfRow(sample.row))?.samples.push(sample);
    return {
      threads,
      samples,
      spans: this.list(() => Object.assign(this.span(),
        { queue: this.next(), name: data.names[this.next()], frame: firstFrame + this.signed() })),
      route: this.list(() => Object.assign(this.span(), { lane: this.next() - 1, waits: this.next() === 1 }))
        .sort((a, b) => a.start - b.start),
      usualFrames: this.next(),
      usual: this.list(() => ({ stack: this.next(), running: this.next(), blocked: this.next() })),
    };
  }
}

// Its frames, and its events or null.
function openExcerpt(excerpt) {
  if (!excerpt.frames) {
    const reader = new ExcerptReader(excerpt.text);
    excerpt.frames = Array.from({ length: excerpt.frameCount }, (_, i) => reader.frame(excerpt.firstFrame + i));
    excerpt.events = reader.isDone ? null : reader.events(excerpt.firstFrame);
  }
  return excerpt;
}

// With the events of its excerpt. Null if the page lacks it.
function frameDetail(number) {
  const excerpt = excerpts[firstAbove(excerptFirsts, number) - 1];
  if (!excerpt || number >= excerpt.firstFrame + excerpt.frameCount) return null;
  return { ...openExcerpt(excerpt).frames[number - excerpt.firstFrame], events: excerpt.events };
}

function detailedFrameAt(seconds) {
  const excerpt = excerpts[firstAbove(excerptEnds, seconds)];
  return excerpt?.start <= seconds ? openExcerpt(excerpt).frames.find(({ end }) => seconds < end) : undefined;
}

// Those with events.
function excerptsBetween(from, to) {
  return excerpts.slice(firstAbove(excerptEnds, from), firstAbove(excerptEnds, to) + 1)
    .filter(excerpt => excerpt.start < to && openExcerpt(excerpt).events);
}

const overlapOf = (a, b) => Math.max(Math.min(a.end, b.end) - Math.max(a.start, b.start), 0);
