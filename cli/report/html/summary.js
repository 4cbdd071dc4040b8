// The title, a freeze, and the verdict and headline figures of the selection.

// By the kind of a part of a path: its words, after the thread's name if it is work, and its colour.
const PATH_PARTS = {
  thread: [', at work', 'cpu'], waiting: [', asleep or waiting', 'frame'],
  app: [', its own code', 'cpu'], driver: [', in the driver', 'driver'],
  preempted: [', waiting for a core', 'mark'], gpu: ['GPU', 'gpu'], display: ['waiting for the display', 'good'],
  limiter: ['in a limiter', 'good'], blocked: ['blocked', 'hitch'], unknown: ['unexplained', 'quiet'],
};

function showTitle() {
  const apis = data.apis.map(api => (api === 'gl' ? 'OpenGL' : 'Vulkan')).join(' and ');
  const started = new Date(1000 * data.started_unix_s).toISOString().slice(0, 16).replace('T', ' ');
  const about = [
    `${figure(data.seconds)} s${data.start_s > 0 ? ` from ${figure(data.start_s)} s` : ''}`,
    data.gaps.length && `${figure(data.recorded_s)} s of it recorded`,
    apis, data.device, data.started_unix_s > 0 && `${started} UTC`];
  document.title = `${shown(data.program)} – drawprof report`;
  byId('program').textContent = shown(data.program);
  byId('about').textContent = shown(about.filter(Boolean).join(' · '));

  const share = ms => percent(ratio(ms, 1000 * data.recorded_s));
  const { hud_gpu_ms: ofPanel, queries_gpu_ms: ofQueries, ...onCpu } = data.overhead;
  const costs = Object.entries(onCpu).map(([name, ms]) => `${name.slice(0, -3)} ${share(ms)}`);
  byId('footer').textContent = `drawprof ${data.version}. `
    + (costs.length ? `Its own cost, of one core: ${costs.join(', ')}. ` : '')
    + (ofQueries ? `Its queries take ${share(ofQueries)} of the GPU. ` : '')
    + (ofPanel ? `Its panel takes ${share(ofPanel)} of the GPU. ` : '')
    + '~ marks what was sampled, and – what was not measured.';
}

function loadMeter(name, ms, share, words) {
  const bar = element('div', {
    style: { width: `${100 * clamp(share || 0, 0, 1)}%`, background: `var(--${name})` },
  });
  return [element('b', {}, name.toUpperCase()), element('div', { className: 'meter' }, bar),
    span('quiet', Number.isFinite(ms) ? `${figure(ms)} ms${words}` : 'not measured')];
}

function pathBar(title, path) {
  const total = sum(path.map(part => part.ms));
  const parts = path.filter(part => part.ms >= 0.02 * total).sort((a, b) => b.ms - a.ms).map(part => {
    const [words, colour] = PATH_PARTS[part.kind];
    const isWork = words.startsWith(',');
    const label = `${isWork ? shown(part.thread || 'another thread') : ''}${words}`;
    return { ms: part.ms, label: isWork && part.isInferred ? `${label} (inferred)` : label, colour: `var(--${colour})` };
  });
  return total > 0 ? [element('h4', {}, title),
    stackedBar(parts, total),
    paragraph('legend', ...parts.map(part => keyed(part.colour, `${figure(part.ms)} ms ${part.label}`)))] : [];
}

const hasFreeze = ({ from, to }) => Boolean(freeze) && to > hitchStart(freeze) && from < freeze.end_s;

// A hitch counts where it ends.
const unendedHitch = ({ to, endFrame }) => data.hitches.rows.find(
  hitch => !hitch.unfinished && hitch.frame === endFrame && hitchStart(hitch) < to - 0.001);

function coverageWords(range, steady) {
  const [hitch, seconds] = [unendedHitch(range), steady.ns / 1e9];
  return present([
    steady.count && seconds < (range.to - range.from) / 2
      && `The verdict and the rates are of ${counted(steady.count, 'frame', 'frames')}, or ${figure(seconds)} s of it${hasFreeze(range) ? ': then it froze' : ''}.`,
    hitch && `The range ends within frame ${count(hitch.frame)}, a hitch of ${figure(hitch.ms)} ms, which is in no rate here.`,
  ]).join(' ');
}

function summaryOfRange(range) {
  const { sums, isWhole } = range;
  const { bound, others, path, evidence, advice } = verdictOfRange(range);
  const steady = sums.row('frames', 'steady');
  const [ms, cpu, gpu] = [['ns', 'count'], ['cpu_ns', 'cpu_count'], ['gpu_ns', 'gpu_count']].map(
    ([ns, frames]) => ratio(steady[ns] / 1e6, steady[frames]));
  const { p50, p99, low } = isWhole ? { ...data.frames.ms, low: data.frames.low_1_percent_fps }
    : percentilesOf(range.firstFrame, range.endFrame);
  const period = periodOfFrames(sums);
  const busy = ratio(sums.row('gpu', period.scope).ns / 1e9, period.seconds);
  const rest = others.map(other => `${percent(other.share)} is ${other.bound.title.replace(/^.(?=[a-z])/, first => first.toLowerCase())}`);
  const isThinned = !isWhole && data.points.frames_per_point > 1;
  return {
    title: bound.title,
    colour: boundColour(bound),
    evidence,
    advice: present([rest.length && `Of the time, ${rest.join(' and ')}.`, advice, coverageWords(range, steady),
      isThinned && 'The page has too few of the frames for the percentiles of a range.']).join(' '),
    path: pathBar('What a normal frame waits for', path),
    loads: steady.count ? [...loadMeter('cpu', cpu, cpu / ms, `, ${percent(cpu / ms)} of a frame`),
      ...loadMeter('gpu', gpu, busy, ` a frame, busy ${percent(busy)}`)] : [],
    figures: [['Mean', figure(isWhole ? data.frames.fps : 1000 / ms), 'fps'], ['1% low', figure(low), 'fps'],
      ['Frames', count(sums.row('frames', 'all').count), ''], ['Median', figure(p50), 'ms'], ['p99', figure(p99), 'ms'],
      ['Hitches', count(sum(hitchGroups(sums).map(group => group.count)) + hasFreeze(range)), '']],
  };
}

function summaryOfFrame(frame) {
  const hitch = hitchesByFrame.get(frame.number);
  const meter = name => loadMeter(name, frame[name], frame[name] / frame.ms, `, ${percent(frame[name] / frame.ms)} of the frame`);
  return {
    title: hitch ? `Hitch: ${hitch.cause}`
      : { normal: 'A normal frame', 'start-up': 'A frame of start-up', pause: 'A pause', hitch: 'A hitch' }[frame.kind],
    colour: hitch ? 'hitch' : 'quiet',
    evidence: hitch?.evidence ?? (['start-up', 'pause'].includes(frame.kind) ? 'It is in no rate.' : ''),
    advice: hitch?.advice ?? '',
    path: pathBar('What this frame waited for', pathOfFrame(frame)),
    loads: [...meter('cpu'), ...meter('gpu')],
    figures: [['Frame time', figure(frame.ms), 'ms'], ...hitch ? [['Usually', figure(hitch.usual_ms), 'ms']] : [],
      ['Draws', data.counts_draws ? `${frame.isEstimated ? '~' : ''}${count(frame.draws)}` : '–', '']],
  };
}

function summaryOfPhase({ phase }) {
  const isFreeze = phase === 'The freeze';
  return {
    title: isFreeze ? 'Frozen' : phase,
    colour: isFreeze ? 'hitch' : 'quiet',
    evidence: isFreeze ? freeze.evidence : 'It is in no rate. The timeline, the functions and the tables show where its time went.',
    advice: '',
    path: [],
    loads: [],
    figures: [['Time', figure((isFreeze ? freeze.ms : data.startup.ms) / 1000), 's'], ['Frames', count(isFreeze ? 0 : data.startup.frames), '']],
  };
}

function showSummary() {
  const summary = selection.frame ? summaryOfFrame(selection.frame) : (selection.phase ? summaryOfPhase : summaryOfRange)(selection);
  byId('summary').style.setProperty('--bound', `var(--${summary.colour})`);
  byId('verdict-title').textContent = summary.title;
  byId('verdict-evidence').replaceChildren(...prose(summary.evidence));
  byId('verdict-advice').replaceChildren(...prose(summary.advice));
  byId('verdict-path').replaceChildren(...summary.path);
  byId('loads').replaceChildren(...summary.loads);
  byId('figures').replaceChildren(...summary.figures.map(([name, value, unit]) => element('div', {},
    element('dt', {}, name), element('dd', {}, value, ' ', element('small', {}, unit)))));
}

function showFreeze() {
  byId('summary').before(element('section', { id: 'freeze', className: 'card' },
    element('h2', { style: { color: 'var(--hitch)' } },
      `Frozen for the last ${figure(freeze.ms / 1000)} s`),
    paragraph('', `No frame followed frame ${count(freeze.frame - 1)}. `, shown(freeze.evidence))));
}

function startUpNote() {
  const frames = firstAfterStartUp;
  if (frames < 1) return null;
  const created = pipelineCreations.filter(({ seconds }) => seconds <= points.end[frames - 1]).length;
  const longest = figure(greatest(points.ms.subarray(0, frames)));
  return element('li', {}, `Rates leave out start-up: ${counted(data.startup.frames, 'frame', 'frames')} in `
    + `${figure(data.startup.ms / 1000)} s, the longest ${longest} ms`
    + `${created ? `, with ${counted(created, 'pipeline', 'pipelines')} created` : ''}. `,
  element('button', { type: 'button', id: 'start-up', onclick: () => selectStartUp(points.end[frames - 1]) }, 'Show start-up'));
}

function showNotes() {
  if (freeze) showFreeze();
  const paused = figure(sum(data.pauses.map(pause => pause.ms)) / 1000);
  byId('notes').append(...present([startUpNote(),
    data.pauses.length && element('li', {}, `It was paused for ${paused} s: the window was hidden `
      + 'or the threads idled, so that time is in no rate.'),
    ...data.warnings.map(warning => element('li', {}, ...prose(warning)))]));
}
