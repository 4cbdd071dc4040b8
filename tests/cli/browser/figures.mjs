// The figures that the page shows, and those that the command prints, under the same names.
import assert from 'node:assert/strict';
import { drawprof } from './fixtures.mjs';

const BOUND_TITLES = {
  unknown: 'Limit unknown', gpu: 'GPU-bound', 'cpu-app': 'CPU-bound in the program',
  'cpu-driver': 'CPU-bound in the driver', paced: 'Paced', idle: 'Idle',
};

// It runs in the page, and reads only what a reader sees there.
function readPage([from, to]) {
  const find = (selector, within = document) => [...within.querySelectorAll(selector)];
  const byId = id => document.getElementById(id);
  [byId('from').value, byId('to').value] = [from, to];
  byId('selection-form').requestSubmit();

  // A thread's label depends on the others in the range.
  const tids = new Map(JSON.parse(byId('data').textContent).lanes);
  const figures = {};
  const showAll = container => {
    while (container.querySelector('.more button')) container.querySelector('.more button').click();
    return container;
  };
  const readTable = (container, title, keys) => {
    showAll(container);
    for (const row of find('tbody tr', container)) {
      const cells = Object.fromEntries(find('td', row).map(cell => [cell.dataset.label, cell.textContent]));
      cells.Thread = tids.get(cells.Thread);
      for (const [heading, text] of Object.entries(cells)) figures[[title, ...keys.map(key => cells[key] ?? ''), heading].join('|')] = text;
    }
  };
  for (const each of find('#figures > div')) figures[each.firstChild.textContent] = each.lastChild.firstChild.textContent;
  for (const meter of find('#loads b')) {
    const words = meter.nextSibling.nextSibling.textContent;
    figures[meter.textContent] = words.split(' ms')[0].replace('not measured', '–');
    if (meter.textContent === 'GPU') figures.Busy = words.match(/busy <?(.*)%/)?.[1] ?? '–';
  }
  const tables = {
    Passes: ['Label'], 'Per draw': ['Stage'], Stages: ['Thread', 'Stage'], Calls: ['Command'], Zones: ['Path'], Pipelines: ['Shaders', 'Label'],
  };
  for (const [title, keys] of Object.entries(tables)) {
    find('#table-tabs button').find(tab => tab.textContent === title).click();
    readTable(byId('table'), title, keys);
  }
  if (byId('flame-thread')) {
    byId('flame-thread').selectedIndex = 0;
    byId('flame-thread').dispatchEvent(new Event('input', { bubbles: true }));
    readTable(byId('function-table'), 'Functions', ['Thread', 'Function']);
  }
  return {
    figures,
    options: byId('selection-command').textContent.split(' ').slice(3),
    verdict: byId('verdict-title').textContent,
    hitches: find('[data-frame]', showAll(byId('hitch-list') ?? document.head)).map(button => Number(button.dataset.frame)).sort((a, b) => a - b),
  };
}

// The rows of the first table of the text report's section, each split into its cells.
function textRows(text, title) {
  const [, , ...lines] = text.split('\n\n').find(section => title.test(section))?.split('\n') ?? [];
  const end = lines.findIndex(line => !/\S {2,}[~<\d]/.test(line));
  return lines.slice(0, end < 0 ? Infinity : end).map(line => line.replace(/[\u2588-\u258f]/g, '').trim().split(/ {2,}/));
}

// Rates that only the text has. Rows whose names it cuts short are left out.
function ratesOfText(text, report) {
  const figures = {};
  for (const [name, ...cells] of textRows(text, /^Calls  (?!thread \d)/)) {
    if (!report.calls[name]) continue;
    ['ms/s', 'Calls/s', 'µs each'].forEach((heading, i) => { figures[`Calls|${name}|${heading}`] = cells[i]; });
  }
  for (const [name, ...cells] of textRows(text, /^GPU  (?!thread \d)/)) {
    const label = report.gpu.passes.find(pass => pass.label === name)?.label;
    if (label) Object.assign(figures, { [`Passes|${label}|ms/s`]: cells[0], [`Passes|${label}|Count/s`]: cells[1] });
  }
  for (const [hash, ...cells] of textRows(text, /^Pipelines  (?!thread \d)/)) {
    const [pipeline, other] = report.gpu.pipelines.filter(each => each.hash === hash);
    if (pipeline && !other) figures[`Pipelines|${hash}|${pipeline.label}|ms/s`] = cells.at(-3);
  }
  for (const { tid } of report.threads) {
    for (const [stage, rate] of textRows(text, new RegExp(`^.*  thread ${tid}:`))) figures[`Stages|${tid}|${stage}|ms/s`] = rate;
  }
  return figures;
}

function figuresOfCommand(capture, options) {
  const report = JSON.parse(drawprof('report', capture, '--json', ...options));
  const { frames } = report;
  const figures = {
    Mean: frames.fps, '1% low': frames.low_1_percent_fps, Frames: frames.count, Median: frames.ms?.p50,
    p99: frames.ms?.p99, Hitches: report.hitches.length,
    ...frames.ms && { CPU: frames.cpu_ms?.mean, GPU: frames.gpu_ms?.mean },
    ...frames.gpu_ms && { Busy: 100 * report.gpu.busy_share },
    ...ratesOfText(drawprof('report', capture, '--all', ...options), report),
  };
  for (const [stage, { per_draw: cost }] of Object.entries(report.stages)) {
    if (!cost || stage === 'wait' || stage === 'present' || !cost.calls) continue;
    Object.assign(figures, { [`Per draw|${stage}|µs`]: cost.us, [`Per draw|${stage}|Calls`]: cost.calls });
    if (cost.lead_in_us !== null) figures[`Per draw|${stage}|Lead-in µs`] = cost.lead_in_us;
  }
  for (const [name, { us }] of Object.entries(report.per_draw?.rule_stages ?? {})) figures[`Per draw|app: ${name}|µs`] = us;
  for (const { path, frame_self_ms: ms } of report.zones) {
    if (ms) figures[`Zones|${path}|ms/frame`] = ms.mean;
  }
  const isOnly = each => report.functions.filter(({ name, tid }) => name === each.name && tid === each.tid).length === 1;
  for (const each of report.functions.slice(0, 20).filter(row => row.total_running_ms && isOnly(row))) {
    const key = `Functions|${each.tid}|${each.name}`;
    Object.assign(figures, { [`${key}|Self ms`]: each.self_running_ms, [`${key}|Total ms`]: each.total_running_ms });
  }
  return { figures, report };
}

const numberOf = text => (typeof text === 'string' ? parseFloat(text.replace(/[~<,]/g, '')) : text ?? NaN);

// One unit of the last digit that is shown.
const unitOf = text => (typeof text === 'string' && text !== '0' ? 10 ** -(text.split('.')[1]?.length ?? 0) : 0);

// Selects a range, and returns the names of the figures that were compared.
export async function compareRange(page, capture, range, options = []) {
  const shown = await page.evaluate(readPage, range);
  const { figures, report } = figuresOfCommand(capture, [...shown.options, ...options]);
  const differences = Object.entries(figures).filter(([name, expected]) => {
    const [a, b] = [numberOf(shown.figures[name]), numberOf(expected)];
    const slack = Math.max(unitOf(shown.figures[name]), unitOf(expected)) + 0.001 * b + 0.0005;
    return !(Math.abs(a - b) <= slack || (Number.isNaN(a) && !b));
  }).map(([name, expected]) => `${name}: ${shown.figures[name]} on the page, and ${expected} by the command`);
  const where = `from ${range[0]} to ${range[1]} s, or ${shown.options.join(' ')}`;
  assert.deepEqual(differences, [], `${where}:\n${differences.join('\n')}`);
  assert.deepEqual(shown.hitches, report.hitches.map(hitch => hitch.frame), where);
  assert.equal(shown.verdict, BOUND_TITLES[report.verdict.bound], where);
  return Object.keys(figures);
}

// Numbers from 0 to 1.
export function seededRandom(seed) {
  let state = seed;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}
