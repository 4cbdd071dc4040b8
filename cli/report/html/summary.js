// The title, a freeze, the verdict and the headline figures.

const BOUND_COLOURS = { gpu: 'gpu', 'cpu-app': 'cpu', 'cpu-driver': 'cpu', paced: 'good' };
const boundColour = bound => BOUND_COLOURS[bound] ?? 'quiet';
const freeze = data.hitches.rows.find(hitch => hitch.unfinished);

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
  const { hud_gpu_ms: onGpu, ...onCpu } = data.overhead;
  const costs = Object.entries(onCpu).map(([name, ms]) => `${name.slice(0, -3)} ${share(ms)}`);
  byId('footer').textContent = `drawprof ${data.version}. `
    + (costs.length ? `Its own cost, of one core: ${costs.join(', ')}. ` : '')
    + (onGpu ? `Its panel takes ${share(onGpu)} of the GPU. ` : '')
    + '~ marks what was sampled, and – what was not measured.';
}

function loadMeter(name, times) {
  const share = name === 'gpu' ? data.gpu_busy_share : ratio(times?.mean, data.frames.ms.mean);
  const bar = element('div', {
    style: { width: `${100 * clamp(share || 0, 0, 1)}%`, background: `var(--${name})` },
  });
  const ofFrame = name === 'cpu' ? `, ${percent(share)} of a frame` : ` a frame, busy ${percent(share)}`;
  return [element('b', {}, name.toUpperCase()), element('div', { className: 'meter' }, bar),
    span('quiet', times ? `${figure(times.mean)} ms${ofFrame}` : 'not measured')];
}

function showFreeze() {
  byId('summary').before(element('section', { id: 'freeze', className: 'card' },
    element('h2', { style: { color: 'var(--hitch)' } },
      `Frozen for the last ${figure(freeze.ms / 1000)} s`),
    paragraph('', `No frame followed frame ${count(freeze.frame - 1)}. `, shown(freeze.evidence))));
}

function showSummary() {
  const { verdict, frames, pauses } = data;
  if (freeze) showFreeze();
  byId('summary').style.setProperty('--bound', `var(--${boundColour(verdict.bound)})`);
  byId('verdict-title').textContent = verdict.title;
  byId('verdict-evidence').append(...prose(verdict.evidence));
  byId('verdict-path').append(...prose(verdict.path));
  byId('verdict-advice').append(...prose(verdict.advice));
  if (frames.ms) {
    byId('loads').append(...loadMeter('cpu', frames.cpu_ms), ...loadMeter('gpu', frames.gpu_ms));
  }

  const figures = [
    ['Mean', figure(frames.fps), 'fps'], ['1% low', figure(frames.low_1_percent_fps), 'fps'],
    ['Frames', count(frames.count), ''], ['Median', figure(frames.ms?.p50), 'ms'],
    ['p99', figure(frames.ms?.p99), 'ms'], ['Hitches', count(data.hitches.count), '']];
  byId('figures').append(...figures.map(([name, value, unit]) => element('div', {},
    element('dt', {}, name), element('dd', {}, value, ' ', element('small', {}, unit)))));
  if (pauses.length) {
    const seconds = figure(sum(pauses.map(pause => pause.ms)) / 1000);
    byId('notes').append(element('li', {}, `It was paused for ${seconds} s: the window was hidden `
      + 'or the threads idled, so that time is in no rate.'));
  }
  byId('notes').append(...data.warnings.map(warning => element('li', {}, ...prose(warning))));
}
