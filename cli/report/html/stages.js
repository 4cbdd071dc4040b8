// A thread's stages, stacked over time.

// In the order of stacking: work at the bottom, and what is often idle time on top.
const STAGE_COLOURS = new Map(Object.entries({
  draw: '#2f7ed8', dispatch: '#5b5fd6', clear: '#8fbdf0', descriptors: '#1fa898',
  constants: '#8ad6c2', buffers: '#4c9a3f', pipeline: '#a9c94a', state: '#7a8c2e',
  targets: '#41b9dd', upload: '#f09a2e', readback: '#b5651d', copy: '#f0cc5a', compile: '#e0504a',
  barrier: '#a67c6b', query: '#d9a9a0', commands: '#b8508f', resources: '#ec8fbf',
  submit: '#8a56c9', wait: '#7e8aa3', present: '#b7a6e0',
  app: '#98a0ad99', 'app running': '#98a0ad99', 'app waiting': '#98a0ad33',
}));

const stageColour = name => STAGE_COLOURS.get(name) ?? `hsl(${hashOf(name) * 47 % 360} 42% 60%)`;

function layersOf(thread) {
  const layer = (name, label, shares) => ({ label, shares, colour: stageColour(name) });
  const layers = [...STAGE_COLOURS.keys()].filter(name => thread.per_10000[name])
    .map(name => layer(name, name, thread.per_10000[name]));
  const byRules = Object.entries(thread.rules_per_10000)
    .map(([name, shares]) => layer(name, `~${shown(name)}`, shares));
  layers.splice(layers.filter(({ label }) => !label.startsWith('app')).length, 0, ...byRules);
  return layers;
}

const shareIn = (layer, bin) => (layer.shares[bin] ?? 0) / 10000;

function paintStages(plot, thread, layers) {
  const edges = thread.edges_s;
  const y = plot.useScale(1, 0.25, percent);
  paintGaps(plot);
  const first = Math.max(firstAbove(edges, view.from) - 1, 0);
  const end = Math.min(firstAbove(edges, view.to), edges.length - 1);
  const below = new Float64Array(edges.length);
  for (const layer of layers) {
    plot.context.fillStyle = layer.colour;
    for (let bin = first; bin < end; bin++) {
      const share = shareIn(layer, bin);
      const [left, right] = [Math.round(plot.x(edges[bin])), Math.round(plot.x(edges[bin + 1]))];
      const top = y(below[bin] + share);
      if (share && right > left) plot.context.fillRect(left, top, right - left, y(below[bin]) - top);
      below[bin] += share;
    }
  }
  paintSelectedFrame(plot);
  paintMarks(plot);
}

// Each with its share of the thread's time in the selection.
function selectedStages(tid) {
  const isOwn = ({ lane }) => laneTid(lane) === tid;
  if (selection.frame) {
    const { stages = [] } = selection.frame.parts.find(isOwn) ?? {};
    return stages.map(stage => ({ ...stage, share: stage.ms / sum(stages.map(each => each.ms)) }));
  }
  const period = periodOfFrames(selection.sums);
  return threadTimes(period).filter(isOwn).flatMap(thread => stageRows(period, thread))
    .map(row => ({ ...row, share: row.msPerSecond / 1000 }));
}

function showStageLegend(thread) {
  const stages = selectedStages(thread.tid).filter(({ share }) => share > 0).sort((a, b) => b.share - a.share);
  byId('stage-legend').replaceChildren(
    ...stages.map(({ name, share, isRule }) => keyed(stageColour(name),
      `${isRule ? '~' : ''}${shown(name)} ${percent(share)}`)),
    stages.length ? '' : span('', 'It has no part in the selection.'),
    stages.length && thread.sampled && data.counts_draws ? span('', '~ sampled by light zones') : '');
}

function describeStages(seconds, thread, layers) {
  if (gapAt(seconds)) return [gapTitle(gapAt(seconds))];
  const edges = thread.edges_s;
  const bin = firstAbove(edges, seconds) - 1;
  if (bin < 0 || bin >= edges.length - 1) return null;
  const largest = layers.filter(layer => shareIn(layer, bin) > 0)
    .sort((a, b) => shareIn(b, bin) - shareIn(a, bin)).slice(0, 8);
  const lengthMs = 1000 * (edges[bin + 1] - edges[bin]);
  return [element('b', {}, `${edges[bin].toFixed(2)} to ${edges[bin + 1].toFixed(2)} s`),
    ...largest.map(layer => line(keyed(layer.colour, layer.label),
      span('', `${figure(shareIn(layer, bin) * lengthMs)} ms, ${percent(shareIn(layer, bin))}`)))];
}

function showStages() {
  if (data.stages.length === 0) {
    leaveEmpty(byId('stages'), data.recorded_s === 0 && gaps.length ? 'Not recorded.' : 'No thread called the API.');
    return;
  }
  let [thread, layers] = [];
  fillSegments(byId('stage-threads'), data.stages.map(each => shown(each.name)), index => {
    thread = data.stages[index];
    layers = layersOf(thread);
    showStageLegend(thread);
    redrawPlots();
  });
  onSelection(() => showStageLegend(thread));
  new Plot(byId('stage-plot'), {
    paint: plot => paintStages(plot, thread, layers),
    describe: seconds => describeStages(seconds, thread, layers),
  });
}
