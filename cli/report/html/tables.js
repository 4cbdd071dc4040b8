// The tables of the selection. Each has one form for a range, and one for a frame.

const timeColumns = counts => [['ms/s', 'bar', 'msPerSecond'], ['ms/frame', 'figure', 'msPerFrame'],
  [`${counts}/s`, 'figure', 'perSecond'], ['µs each', 'figure', 'usEach']];
const PIPELINE_COLUMNS = [['Shaders', 'text', 'hash'], ['Label', 'text', 'name']];
const [THREAD_COLUMN, MS_COLUMN] = [['Thread', 'text', 'thread'], ['ms', 'bar', 'ms']];
const UNTRUSTED = !data.draws_trusted && 'These times and their order cannot be trusted on this driver.';

const withThreads = rows => rows.map(row => ({ ...row, thread: laneName(row.lane) }));
const leftOutNote = ({ leftOut }) => leftOut && `${count(leftOut)} more are not on the page.`;

function over(period, table) {
  const hasStartUp = period.scope === 'all' && !selection.phase && leftOutAs(pointAt(selection.from)) === 'start-up';
  return { ...table, notes: [...table.notes ?? [], hasStartUp && 'These include start-up, since the range has too little else.'] };
}

const pipelineCreations = new Unpacker(data.tables.creations).rest(
  packed => ({ pipeline: packed.next(), seconds: packed.next() / 1e6 }));

const costlyDraws = new Unpacker(data.tables.draws.packed).rest(packed => ({
  frame: packed.next(), isSteady: packed.next() === 1, ...pipelineNames(packed.next()),
  pass: data.names[packed.next()], index: packed.next(), ms: packed.next() / 1e6,
}));

function costlyDrawTable(isWanted) {
  return {
    columns: [['Frame', 'text', 'number'], ...PIPELINE_COLUMNS, ['Pass', 'text', 'pass'], ['Draw', 'count', 'index'], MS_COLUMN],
    rows: costlyDraws.filter(isWanted).map((draw, key) => ({ ...draw, key, number: String(draw.frame) })),
    choose: draw => selectFrame(draw.frame),
    empty: costlyDraws.length ? 'None of the costliest draws that were recorded is in the selection.'
      : 'Not measured: run with --gpu draw.',
    notes: [UNTRUSTED, data.tables.draws.thinned && `The page has only the ${count(costlyDraws.length)} costliest of the run.`],
  };
}

function shaderTable(pipelines) {
  return {
    columns: [...PIPELINE_COLUMNS, ['Compile ms', 'bar', 'compile_ms'], ['Cache', 'text', 'cache'],
      ['Registers', 'count', 'registers'], ['Spills', 'count', 'spills'], ['Occupancy', 'count', 'occupancy'],
      ['Files', 'text', 'files']],
    rows: data.tables.shaders.rows.filter(row => !pipelines || pipelines.has(row.pipeline))
      .map(row => ({ ...row, ...pipelineNames(row.pipeline) })),
    notes: [data.tables.shaders.count > data.tables.shaders.rows.length
      && `The page has the costliest ${count(data.tables.shaders.rows.length)} of ${count(data.tables.shaders.count)}.`],
  };
}

const counterTable = () => ({
  columns: [['Pass', 'text', 'pass'], ['Counter', 'text', 'name'], ['Mean', 'text', 'mean'],
    ['Per second', 'text', 'per_second'], ['Per frame', 'text', 'per_frame'], ['Meaning', 'text', 'meaning']],
  rows: data.tables.counters,
  notes: [!selection.isWhole && 'These are not of the selection, but of the whole run. The command at the top gives those of a range.'],
});

function sensorTable({ from, to }) {
  const rows = Object.values(data.tables.sensors.by_id).flatMap(sensor => {
    const scale = sensor.unit === 'bytes' ? 1e-6 : 1;
    const values = sensor.values.filter((_, i) => overlapOf(verdictWindows[sensor.windows[i]], { start: from, end: to }) > 0.001)
      .map(value => scale * value);
    return values.length ? [{
      ...sensor,
      unit: scale < 1 ? 'MB' : sensor.unit,
      least: -greatest(values.map(value => -value)),
      mean: sum(values) / values.length,
      most: greatest(values),
    }] : [];
  });
  return {
    columns: [['Sensor', 'text', 'name'], ['Least', 'figure', 'least'], ['Mean', 'figure', 'mean'],
      ['Most', 'figure', 'most'], ['Unit', 'text', 'unit'], ['Meaning', 'text', 'meaning']],
    rows,
    notes: [!selection.isWhole && 'These are of the whole seconds that the selection touches.',
      data.tables.sensors.spacing > 1 && `The page has one reading in ${data.tables.sensors.spacing}.`],
  };
}

function passesOfFrame({ events, number }) {
  const passes = new Map();
  for (const work of events?.spans.filter(({ frame }) => frame === number) ?? []) {
    const pass = getOrAdd(passes, work.name, () => ({ name: work.name, count: 0, ms: 0 }));
    pass.count++;
    pass.ms += 1000 * (work.end - work.start);
  }
  return [...passes.values()];
}

function drawTable(sums) {
  const { period, rows, whole } = drawCosts(sums);
  const leadIn = Number.isFinite(whole?.leadInUs) ? `, and ${figure(whole.leadInUs)} µs of lead-in before them` : '';
  return over(period, {
    columns: [['Stage', 'text', 'name'], ['µs', 'bar', 'us'], ['Calls', 'figure', 'calls'], ['Lead-in µs', 'figure', 'leadInUs']],
    rows,
    notes: [whole && `A draw costs ${whole.sampled ? '~' : ''}${figure(whole.us)} µs in calls${leadIn}. `
      + `${data.sums.preset.replaceAll('`', '')}`],
  });
}

function drawTableOfFrame({ parts, draws, isEstimated }) {
  const stages = new Map();
  for (const stage of parts.flatMap(part => part.stages).filter(each => each.isCall && !each.waits)) {
    getOrAdd(stages, stage.name, () => ({ ...stage, us: 0 })).us += 1000 * stage.ms / draws;
  }
  return {
    columns: [['Stage', 'text', 'name'], ['µs', 'bar', 'us']],
    rows: data.counts_draws && draws ? [...stages.values()] : [],
    notes: [`The calls during this frame, divided by the ${isEstimated ? 'estimated ' : ''}${count(draws)} draws that it shows.`],
  };
}

const TABLES = [{
  title: 'Passes', colour: 'gpu', empty: data.times_gpu ? 'No GPU work was timed in the selection.' : 'Not measured: no GPU work was timed.',
  range: ({ sums }, period = periodOfFrames(sums)) => over(period, {
    columns: [['Label', 'text', 'name'], ['Kind', 'text', 'kind'], ...timeColumns('Count'), ['Longest ms', 'figure', 'longestMs'],
      ['Fragments/s', 'count', 'fragmentsPerSecond'], ['Overdraw', 'figure', 'overdraw']],
    rows: passRows(period),
  }),
  frame: frame => ({ columns: [['Label', 'text', 'name'], MS_COLUMN, ['Count', 'count', 'count']], rows: passesOfFrame(frame) }),
}, {
  title: 'Per draw', colour: 'cpu', empty: data.counts_draws ? 'Nothing was drawn.' : 'Not measured with --flight.',
  range: ({ sums }) => drawTable(sums),
  frame: drawTableOfFrame,
}, {
  title: 'Stages', colour: 'cpu', empty: 'No thread called the API.',
  range: ({ sums }, period = periodOfFrames(sums)) => over(period, {
    columns: [['Stage', 'text', 'name'], THREAD_COLUMN, ...timeColumns('Calls')],
    rows: withThreads([...threadTimes(period).flatMap(thread => stageRows(period, thread)), ...otherThreadRows(period)]),
  }),
  frame: ({ parts }) => ({
    columns: [['Stage', 'text', 'name'], THREAD_COLUMN, MS_COLUMN],
    rows: withThreads(parts.flatMap(({ lane, stages }) => stages.map(stage => ({ ...stage, lane })))),
  }),
}, {
  title: 'Calls', colour: 'cpu', empty: 'No thread called the API.',
  range: ({ sums }, period = periodOfSlices(sums)) => over(period, {
    columns: [['Command', 'text', 'name'], ['Stage', 'text', 'stage'], ...timeColumns('Calls')],
    rows: callRows(period),
    notes: [!data.counts_draws && 'Only the calls that --flight wraps are measured.'],
  }),
  frame: ({ calls }) => ({
    columns: [['Command', 'text', 'name'], THREAD_COLUMN, MS_COLUMN],
    rows: withThreads(calls).map(call => ({ ...call, name: rowNames.call[call.row][0] })),
    empty: 'No call took over a millisecond, and only those are recorded by frame.',
    notes: ['Only calls of over a millisecond are recorded by frame.', leftOutNote(calls)],
  }),
}, {
  title: 'Threads', colour: 'cpu', empty: 'No thread called the API.',
  range: ({ sums }, period = periodOfFrames(sums)) => over(period, {
    columns: [THREAD_COLUMN, ['Id', 'text', 'tid'], ['Running ms/s', 'bar', 'running'],
      ['Waiting for a core ms/s', 'figure', 'runnable'], ['Blocked ms/s', 'figure', 'blocked']],
    rows: withThreads(threadTimes(period).filter(thread => thread.wall).map(({ lane, wall, running, runnable, blocked }) => (
      { lane, tid: laneTid(lane), running: 1000 * running / wall, runnable: 1000 * runnable / wall, blocked: 1000 * blocked / wall }))),
  }),
  frame: ({ parts }) => ({
    columns: [THREAD_COLUMN, ['Running ms', 'bar', 'running'], ['Waiting for a core ms', 'figure', 'runnable']],
    rows: withThreads(parts),
  }),
}, {
  title: 'Zones', colour: 'cpu',
  empty: rowNames.zone.length ? 'No zone ran in the selection.' : 'The program marks no zones with drawprof.h.',
  range: ({ sums }, period = periodOfFrames(sums)) => over(period, {
    columns: [['Path', 'text', 'name'], ...timeColumns('Count'), ['With inner zones ms/s', 'figure', 'totalMsPerSecond']],
    rows: zoneRows(period),
  }),
  frame: ({ zones }) => ({
    columns: [['Path', 'text', 'name'], THREAD_COLUMN, MS_COLUMN],
    rows: withThreads(zones).map(zone => ({ ...zone, name: zonePath(zone.row) })),
    ...rowNames.zone.length && { empty: 'No run of a zone took over a millisecond.' },
    notes: ['These are the runs of over a millisecond.', leftOutNote(zones)],
  }),
}, {
  title: 'Pipelines', colour: 'gpu',
  empty: sumKinds.pipeline.series.length ? 'No draw was timed in the selection.' : 'Not measured: run with --gpu draw.',
  range: ({ sums }, period = periodOfSlices(sums)) => over(period, {
    columns: [...PIPELINE_COLUMNS, ...timeColumns('Draws')], rows: pipelineRows(period), notes: [UNTRUSTED],
  }),
  frame: ({ pipelines }) => ({
    columns: [...PIPELINE_COLUMNS, ['In this frame', 'text', 'event'], ['Compile ms', 'bar', 'ms']],
    rows: pipelines.map(row => ({ ...row, event: row.isFirstUse ? 'first used' : 'created' })),
    empty: 'No pipeline was created or first used in this frame.',
    notes: [leftOutNote(pipelines)],
  }),
}, {
  title: 'Costliest draws', colour: 'gpu',
  range: ({ sums, firstFrame, endFrame }) => costlyDrawTable(draw => draw.frame >= firstFrame && draw.frame < endFrame
    && (draw.isSteady || periodOfFrames(sums).scope === 'all')),
  frame: ({ number }) => costlyDrawTable(draw => draw.frame === number),
}, {
  title: 'Shaders', colour: 'gpu', empty: 'No pipeline was created or timed in the selection.',
  range: ({ sums, from, to, isWhole }) => shaderTable(isWhole ? null : new Set([...sums.rows('pipeline', 'all').keys(),
    ...pipelineCreations.filter(({ seconds }) => seconds >= from && seconds < to).map(({ pipeline }) => pipeline)])),
  frame: ({ pipelines }) => shaderTable(new Set(pipelines.map(({ pipeline }) => pipeline))),
}, {
  title: 'Counters', empty: 'Not measured: run with --hardware-counters auto.', range: counterTable, frame: counterTable,
}, {
  title: 'Sensors', empty: 'No sensor was read.',
  range: sensorTable,
  frame: ({ start, end }) => sensorTable({ from: start - 0.001, to: end + 0.001 }),
}];

function showTables() {
  const tableOf = kind => ({ ...kind, ...selection.frame ? kind.frame(selection.frame) : kind.range(selection) });
  let chosen = 0;
  const show = () => showTable(byId('table'), tableOf(TABLES[chosen]));
  fillSegments(byId('table-tabs'), TABLES.map(table => table.title), index => {
    chosen = index;
    show();
  }, Math.max(TABLES.findIndex(kind => tableOf(kind).rows.length), 0));
  onSelection(show);
}
