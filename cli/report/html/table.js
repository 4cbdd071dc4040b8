// A sortable table. A column is its heading, its kind, and the field of a row that it shows.

const ROWS_AT_FIRST = 40;

function tableCell(table, [heading, kind, field], row, largest) {
  const value = row[field];
  const attributes = { 'data-label': heading };
  if (kind === 'text') {
    const text = shown(String(value ?? ''));
    const isLink = table.choose && field === table.columns[0][2];
    return element('td', { className: kind, title: text, attributes }, isLink ? element('button', {
      type: 'button',
      className: 'link',
      attributes: { 'data-key': `${table.title} ${row.key}` },
      onclick: () => table.choose(row),
    }, text) : text);
  }
  if (kind !== 'bar') return element('td', { attributes }, kind === 'count' ? count(value) : signedFigure(value));
  return element('td', {
    className: kind,
    attributes: { ...attributes, style: `--colour: var(--${table.colour}); --share: ${Math.max(value / largest, 0) || 0}` },
  }, `${row.sampled ? '~' : ''}${signedFigure(value)}`);
}

const signedFigure = value => (value < 0 ? `-${figure(-value)}` : figure(value));

// The column and the direction that the reader chose last for this table, or its bar, descending.
function sortingOf(table, columns) {
  const [heading, order] = [].concat(preferences.values[`sort ${table.title}`]);
  const chosen = columns.find(column => column[0] === heading);
  return chosen ? [chosen, order > 0 ? 1 : -1] : [columns.find(([, kind]) => kind === 'bar'), -1];
}

const byText = new Intl.Collator('en', { numeric: true }).compare;

function sortedRows(rows, [, kind, field], order) {
  const keyOf = row => (Number.isFinite(row[field]) ? row[field] : -Number.MAX_VALUE);
  return rows.toSorted((a, b) => order * (kind === 'text' ? byText(a[field], b[field]) : keyOf(a) - keyOf(b)));
}

// A long list would make each selection slow.
function moreRows(key, room, length, show) {
  return length > room ? paragraph('hint more', `${count(room)} of ${count(length)} `, element('button', {
    type: 'button', attributes: { 'data-key': `more ${key}` }, onclick: () => keepingFocus(() => show(5 * room)),
  }, 'Show more')) : '';
}

// `table` has title, columns, rows, colour and empty, and may have notes, choose(row) and staysScrolled.
function showTable(container, table, room = (table.staysScrolled && container.room) || ROWS_AT_FIRST) {
  container.room = room;
  const notes = present(table.notes ?? []).map(note => paragraph('notes', ...prose(note)));
  if (table.rows.length === 0) {
    container.replaceChildren(paragraph('empty', ...prose(table.empty)));
    return;
  }
  const columns = table.columns.filter(([, kind, field]) => table.rows.some(
    row => (kind === 'text' ? row[field] : Number.isFinite(row[field]))));
  const [sortBy, order] = sortingOf(table, columns);
  const rows = sortBy ? sortedRows(table.rows, sortBy, order) : table.rows;
  const bar = columns.find(([, kind]) => kind === 'bar');
  const largest = greatest(rows.map(row => row[bar?.[2]] || 0));

  const headings = columns.map(column => element('th', {
    className: column[1] === 'text' ? 'text' : '',
    attributes: column === sortBy ? { 'aria-sort': order > 0 ? 'ascending' : 'descending' } : {},
  }, element('button', {
    type: 'button',
    attributes: { 'data-key': `sort ${table.title} ${column[0]}` },
    onclick() {
      preferences.set(`sort ${table.title}`, [column[0], column === sortBy ? -order : column[1] === 'text' ? 1 : -1]);
      keepingFocus(() => showTable(container, { ...table, staysScrolled: false }, room));
    },
  }, column[0])));
  const scrolled = table.staysScrolled && container.querySelector('.scroll')?.scrollTop;
  container.replaceChildren(...notes,
    element('div', { className: 'scroll' }, element('table', {},
      element('thead', {}, element('tr', {}, ...headings)),
      element('tbody', {}, ...rows.slice(0, room).map(row => element('tr', { className: row.isChosen ? 'chosen' : '' },
        ...columns.map(column => tableCell(table, column, row, largest))))))),
    moreRows(table.title, room, rows.length, nextRoom => showTable(container, { ...table, staysScrolled: true }, nextRoom)));
  if (scrolled) container.querySelector('.scroll').scrollTop = scrolled;
}
