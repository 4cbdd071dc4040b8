// Sortable tables. A column is its heading, its kind and a function from a row to its value.

const perSecond = value => ratio(value, data.seconds);
const perFrame = value => ratio(value, data.frames.count);

function timeColumns(ms, number, counts) {
  return [
    ['ms/s', 'bar', row => perSecond(ms(row))],
    ['ms/frame', 'figure', row => perFrame(ms(row))],
    [counts, 'count', number],
    ['µs each', 'figure', row => 1000 * ratio(ms(row), number(row))],
  ];
}

const TABLES = [{
  title: 'Passes', ...data.passes, colour: 'gpu', empty: 'Not measured: no GPU work was timed.',
  columns: [['Label', 'text', row => row.label], ['Kind', 'text', row => row.kind],
    ...timeColumns(row => row.ms, row => row.count, 'Count'),
    ['Longest ms', 'figure', row => row.max_ms],
    ['Fragments/s', 'count', row => perSecond(row.counters?.fragment_invocations)],
    ['Overdraw', 'figure', row => row.counters?.overdraw]],
}, {
  title: 'Pipelines', ...data.pipelines, colour: 'gpu', empty: 'Not measured: run with --gpu draw.',
  note: !data.draws_trusted && 'These times and their order cannot be trusted on this driver.',
  columns: [['Shaders', 'text', row => row.hash], ['Label', 'text', row => row.label],
    ...timeColumns(row => row.ms, row => row.draws, 'Draws')],
}, {
  title: 'Calls', colour: 'cpu', empty: 'No thread called the API.',
  rows: Object.entries(data.calls).map(([name, call]) => ({ name, ...call })),
  columns: [['Command', 'text', row => row.name], ['Stage', 'text', row => row.stage],
    ...timeColumns(row => row.ms, row => row.count, 'Calls')],
}, {
  title: 'Threads', ...data.threads, colour: 'cpu', empty: 'No thread called the API.',
  columns: [['Thread', 'text', row => row.name], ['Id', 'text', row => String(row.tid)],
    ['Running ms/s', 'bar', row => 1000 * ratio(row.running_ms, row.ms)],
    ['Waiting for a core ms/s', 'figure', row => 1000 * ratio(row.runnable_ms, row.ms)],
    ['Blocked ms/s', 'figure', row => 1000 * ratio(row.blocked_ms, row.ms)]],
}, {
  title: 'Zones', ...data.zones, colour: 'cpu', empty: 'The program marks no zones with drawprof.h.',
  columns: [['Path', 'text', row => row.path],
    ...timeColumns(row => row.self_ms, row => row.count, 'Count'),
    ['With inner zones ms/s', 'figure', row => perSecond(row.total_ms)]],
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
  const rows = [...table.rows].sort((a, b) => order * (sortBy[1] === 'text'
    ? sortBy[2](a).localeCompare(sortBy[2](b), 'en', { numeric: true }) : keyOf(a) - keyOf(b)));
  const bar = table.columns.find(([, kind]) => kind === 'bar');
  const largest = Math.max(...rows.map(row => bar[2](row) || 0));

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
