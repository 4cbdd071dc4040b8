// Sortable tables. A column is its heading, its kind and a function from a row to its value.

const timeColumns = counts => [
  ['ms/s', 'bar', row => row.ms_per_second],
  ['ms/frame', 'figure', row => row.ms_per_frame],
  [`${counts}/s`, 'figure', row => row.per_second],
  ['µs each', 'figure', row => row.us_each],
];

function describeDraw({ us, sampled, lead_in_us: leadIn }) {
  return `A draw costs ${sampled ? '~' : ''}${figure(us)} µs in calls`
    + `${leadIn === null ? '' : `, and ${figure(leadIn)} µs of lead-in before them`}.`;
}

const TABLES = [{
  title: 'Passes', ...data.tables.passes, colour: 'gpu', empty: 'Not measured: no GPU work was timed.',
  columns: [['Label', 'text', row => row.name], ['Kind', 'text', row => row.kind],
    ...timeColumns('Count'), ['Longest ms', 'figure', row => row.max_ms],
    ['Fragments/s', 'count', row => row.fragments_per_second],
    ['Overdraw', 'figure', row => row.overdraw]],
}, {
  title: 'Pipelines', ...data.tables.pipelines, colour: 'gpu', empty: 'Not measured: run with --gpu draw.',
  note: !data.draws_trusted && 'These times and their order cannot be trusted on this driver.',
  columns: [['Shaders', 'text', row => row.hash], ['Label', 'text', row => row.name],
    ...timeColumns('Draws')],
}, {
  title: 'Shaders', ...data.tables.shaders, colour: 'gpu', empty: 'No pipeline was created.',
  columns: [['Shaders', 'text', row => row.hash], ['Label', 'text', row => row.name],
    ['Compile ms', 'bar', row => row.compile_ms], ['Cache', 'text', row => row.cache],
    ['Registers', 'count', row => row.registers], ['Spills', 'count', row => row.spills],
    ['Occupancy', 'count', row => row.occupancy], ['Files', 'text', row => row.files]],
}, {
  title: 'Counters', ...data.tables.counters, empty: 'Not measured: run with --hardware-counters auto.',
  columns: [['Pass', 'text', row => row.pass], ['Counter', 'text', row => row.name],
    ['Mean', 'text', row => row.mean], ['Per second', 'text', row => row.per_second],
    ['Per frame', 'text', row => row.per_frame], ['Meaning', 'text', row => row.meaning]],
}, {
  title: 'Sensors', ...data.tables.sensors, empty: 'No sensor was read.',
  columns: [['Sensor', 'text', row => row.name], ['Least', 'text', row => row.min],
    ['Mean', 'text', row => row.mean], ['Most', 'text', row => row.max],
    ['Meaning', 'text', row => row.meaning]],
}, {
  title: 'Per draw', ...data.tables.draws, colour: 'cpu',
  empty: data.counts_draws ? 'Nothing was drawn.' : 'Not measured with --flight.',
  note: `${describeDraw(data.tables.draws.whole)} ${shown(data.tables.draws.preset).replaceAll('`', '')}`.trim(),
  columns: [['Stage', 'text', row => row.stage], ['µs', 'bar', row => row.us],
    ['Calls', 'figure', row => row.calls], ['Lead-in µs', 'figure', row => row.lead_in_us]],
}, {
  title: 'Calls', ...data.tables.calls, colour: 'cpu', empty: 'No thread called the API.',
  note: !data.counts_draws && 'Only the calls that --flight wraps are measured.',
  columns: [['Command', 'text', row => row.name], ['Stage', 'text', row => row.stage],
    ...timeColumns('Calls')],
}, {
  title: 'Threads', ...data.tables.threads, colour: 'cpu', empty: 'No thread called the API.',
  columns: [['Thread', 'text', row => row.name], ['Id', 'text', row => String(row.tid)],
    ['Running ms/s', 'bar', row => row.running],
    ['Waiting for a core ms/s', 'figure', row => row.runnable],
    ['Blocked ms/s', 'figure', row => row.blocked]],
}, {
  title: 'Zones', ...data.tables.zones, colour: 'cpu', empty: 'The program marks no zones with drawprof.h.',
  columns: [['Path', 'text', row => row.name], ...timeColumns('Count'),
    ['With inner zones ms/s', 'figure', row => row.total_ms_per_second]],
}];

function tableCell(table, [, kind, valueOf], row, largest) {
  const value = valueOf(row);
  if (kind === 'text') return element('td', { className: kind, title: shown(value) }, shown(value));
  if (kind !== 'bar') return element('td', {}, kind === 'count' ? count(value) : figure(value));
  const colour = `var(--${table.colour})`;
  return element('td', {
    className: kind,
    style: {
      backgroundImage: `linear-gradient(${colour}, ${colour})`,
      backgroundSize: `calc((100% - 76px) * ${value / largest || 0}) 6px`,
    },
  }, `${row.sampled ? '~' : ''}${figure(value)}`);
}

function showTable(table, sortBy = table.columns.find(([, kind]) => kind === 'bar'), order = -1) {
  if (table.rows.length === 0) {
    byId('table').replaceChildren(paragraph('empty', table.empty));
    return;
  }
  const columns = table.columns.filter(([, kind, valueOf]) => table.rows.some(
    row => (kind === 'text' ? valueOf(row) : Number.isFinite(valueOf(row)))));
  const keyOf = row => (Number.isFinite(sortBy[2](row)) ? sortBy[2](row) : -1);
  const rows = !sortBy ? table.rows : [...table.rows].sort((a, b) => order * (sortBy[1] === 'text'
    ? sortBy[2](a).localeCompare(sortBy[2](b), 'en', { numeric: true }) : keyOf(a) - keyOf(b)));
  const bar = table.columns.find(([, kind]) => kind === 'bar');
  const largest = Math.max(...rows.map(row => bar?.[2](row) || 0));

  const headings = columns.map((column, index) => element('th', {
    className: column[1] === 'text' ? 'text' : '',
    attributes: column === sortBy ? { 'aria-sort': order > 0 ? 'ascending' : 'descending' } : {},
  }, element('button', {
    type: 'button',
    onclick() {
      showTable(table, column, column === sortBy ? -order : column[1] === 'text' ? 1 : -1);
      byId('table').querySelectorAll('th button')[index].focus();
    },
  }, column[0])));
  const notes = [table.note,
    table.with_startup && 'The run is too short to leave start-up out.',
    table.count > rows.length && `These are the largest ${count(rows.length)} of ${count(table.count)}.`];
  byId('table').replaceChildren(
    ...notes.filter(Boolean).map(note => paragraph('notes', note)),
    element('div', { className: 'scroll' }, element('table', {},
      element('thead', {}, element('tr', {}, ...headings)),
      element('tbody', {}, ...rows.map(row => element('tr', {},
        ...columns.map(column => tableCell(table, column, row, largest))))))));
}

function showTables() {
  fillSegments(byId('table-tabs'), TABLES.map(table => table.title),
    index => showTable(TABLES[index]), Math.max(TABLES.findIndex(table => table.rows.length), 0));
}
