// The exports in the programs that they are for. tests/cli/views_capture.c has the figures.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { launch } from './browser.mjs';
import { build, drawprofBytes as drawprof, newFile, writeCapture } from './fixtures.mjs';
import { startTraceProcessor } from './trace_processor.mjs';

const HOSTILE = '=1</script><img src=x onerror=alert(1)>"\'\\\x1b[31m\x9b,\n?漢';
const root = fileURLToPath(new URL('../../..', import.meta.url));
const { load, query } = await startTraceProcessor();

const sum = values => values.reduce((total, value) => total + value, 0);

const knownCapture = (...knobs) => writeCapture('cli/views-capture', ...knobs);

function assertNear(actual, expected, margin, what) {
  assert.ok(Math.abs(actual - expected) <= margin, `${what}: ${actual}, not ${expected}`);
}

// Loads the export, and returns the report of the same time.
function open(format, capture, ...options) {
  load(drawprof('export', format, capture, ...options));
  assert.deepEqual(query(`select name, value from stats where value != 0 and
    (severity != 'info' or name in ('misplaced_end_event', 'tokenizer_skipped_packets'))`), []);
  assert.deepEqual(query('select name from slice where dur < 0 or name is null'), []);
  return JSON.parse(drawprof('report', '--json', capture, ...options));
}

const ON_TRACKS = 'from slice join track on track.id = track_id';
const ON_THREADS = 'from slice join thread_track on thread_track.id = track_id join thread using (utid)';
const argument = name => `extract_arg(slice.arg_set_id, 'debug.${name}')`;
const counter = name => query(`select value from counter join counter_track on
  counter_track.id = track_id where name = '${name}' order by ts`).flat();

function checkFrames(report) {
  const lengths = query('select dur / 1e6 from slice where category = \'frame\' order by ts').flat();
  assert.equal(lengths.length, report.frames.count);
  counter('frame ms').forEach((ms, i) => assertNear(ms, lengths[i], 0.001, 'frame ms'));
  assertNear(sum(lengths.slice(0, report.startup.frames)), report.startup.ms, 0.01, 'start-up');

  const hitches = query(`select slice.name, ${argument('remark')}, ts + dur, dur ${ON_TRACKS}
    where track.name = 'Hitches' order by ts`);
  assert.equal(hitches.length, report.hitches.length);
  report.hitches.forEach((hitch, i) => {
    assert.deepEqual(hitches[i].slice(0, 2), [`hitch: ${hitch.cause}`, hitch.evidence]);
    assertNear(hitches[i][2] / 1e9, hitch.end_s, 1e-5, 'the end of a hitch');
    assertNear(hitches[i][3] / 1e6, hitch.ms, 0.001, 'a hitch');
  });
}

function checkPasses(report) {
  const rows = query(`select slice.name, category, count(), sum(dur) / 1e6 ${ON_TRACKS}
    where track.name like 'GPU: %' group by 1, 2`);
  assert.ok(rows.length > 0 && rows.length === report.gpu.passes.length);
  for (const pass of report.gpu.passes) {
    const [, , count, ms] = rows.find(row => row[0] === pass.label && row[1] === pass.kind);
    assert.equal(count, pass.count);
    assertNear(ms, pass.ms, count * 125e-6, pass.label);
  }
}

// A sample is a millisecond. Where the capture's have other weights, a function's are rounded.
function checkSamples(report, share = 0) {
  const counts = new Map(query('select tid, count() from perf_sample join thread using (utid) group by 1'));
  assert.ok(counts.size > 0);
  for (const { tid, name, running_ms: ms } of report.samples.threads) {
    assert.deepEqual(query(`select name from thread where tid = ${tid}`), [[name]]);
    assertNear(counts.get(tid) ?? 0, ms, 1, name);
  }

  const totals = new Map(query(`
    with recursive stack(utid, leaf, samples, callsite) as (
      select utid, callsite_id, count(), callsite_id from perf_sample group by 1, 2
      union all select utid, leaf, samples, parent_id
      from stack join stack_profile_callsite c on c.id = callsite where parent_id is not null)
    select tid || module || name, sum(samples) from (
      select distinct tid, leaf, samples, f.name, substr(m.name, 2) module
      from stack join thread using (utid) join stack_profile_callsite c on c.id = callsite
      join stack_profile_frame f on f.id = frame_id join stack_profile_mapping m on m.id = mapping)
    group by 1`));
  for (const { tid, module, name, total_running_ms: ms } of report.functions.slice(0, 200)) {
    assertNear(totals.get(tid + module + name) ?? 0, ms, 2 + share * ms, name);
  }
}

function checkStates(report) {
  for (const thread of report.samples.threads) {
    for (const state of ['running', 'blocked']) {
      const [[ms]] = query(`select total(iif(category = '${state}', dur / 1e6,
        ${argument(`${state}_us`)} / 1e3)) ${ON_THREADS} where tid = ${thread.tid}`);
      assertNear(ms, thread[`${state}_ms`], 0.01 * ms, `${thread.name} ${state}`);
    }
  }
}

test('Perfetto sums an emulator\'s trace as the report does, from a fifth of the JSON', () => {
  const capture = writeCapture('support/synthetic-emulator', '8');
  const report = open('perfetto', capture);
  assert.deepEqual(query(`select name from process where pid = ${report.pid}`), [['emulator']]);
  assert.equal(report.hitches.length, 2);
  checkFrames(report);
  checkPasses(report);
  checkSamples(report, 0.01);
  checkStates(report);
  assert.deepEqual(query(`select distinct slice.name ${ON_THREADS} where thread.name = 'Guest'
    order by 1`).flat(), ['blocked in clock_nanosleep < Guest::Throttle', 'running']);
  assert.deepEqual(query('select count() from slice where name = \'vkQueuePresentKHR\''),
    [[report.frames.count]]);
  const [binary, json] = ['perfetto', 'trace'].map(format => drawprof('export', format, capture));
  assert.ok(binary.length <= json.length / 5, `${binary.length} of ${json.length} bytes`);
});

test('it does so for real runs, also with gaps', () => {
  for (const name of ['version-1.dprof', 'version-2.dprof']) {
    const report = open('perfetto', join(root, 'tests/captures', name));
    checkFrames(report);
    checkPasses(report);
    checkSamples(report, 0.05);
  }
});

test('it has gaps, marks, zones, counters and the warnings, and names stay text', () => {
  const report = open('perfetto', knownCapture('gaps=1', 'marks=1', 'hostile=1'));
  checkFrames(report);
  checkPasses(report);
  checkSamples(report);
  const on = name => query(`select slice.name, ts / 1e9, dur / 1e9 ${ON_TRACKS}
    where track.name = '${name}' order by ts`);
  assert.deepEqual(on('Gaps'), [['not kept', 3.08, 60], ['paused', 63.08, 20]]);
  assert.deepEqual(on('Marks'), [[`mark 1: ${HOSTILE}`, 2.08, 0], ['mark 2', 83.58, 0]]);
  assert.deepEqual(query(`select ${argument('remark')} from slice where name = 'warning'`).flat(),
    report.warnings);
  assert.deepEqual(query(`select slice.name, ts / 1e6, dur / 1e6, depth ${ON_THREADS}
    where ${argument('frame')} = 150 order by ts`),
  [[HOSTILE, 1506.5, 83.5, 0], ['vkCreateGraphicsPipelines', 1510, 80, 1]]);
  assert.deepEqual(counter('draws'), Array(400).fill(500));
  assertNear(sum(counter('gpu ms')), report.gpu.busy_ms, 1e-6, 'gpu ms');
});

test('it has hardware counters, sensors and threads without samples', () => {
  const report = open('perfetto', join(build, 'tests/fuzz/vulkan.dprof'));
  for (const { name, value, mean } of [report.gpu.hardware_counters[0], ...report.sensors]) {
    assert.deepEqual([...new Set(counter(name))], [value ?? mean]);
  }
  assert.ok(counter('VRAM read size/s')[0] > 0);
  assert.match(query(`select ${argument('remark')} from slice`).join(), /tracks are estimates/);
  assert.match(query(`select slice.name ${ON_THREADS} where tid = 7`).join(), /^not sampled: ran/);
});

test('a range cuts it, and what was not measured has no track', () => {
  checkSamples(open('perfetto', knownCapture(), '--from', '1', '--to', '2'));
  assert.deepEqual(query('select start_ts, end_ts from trace_bounds'), [[1e9, 2e9]]);
  open('perfetto', knownCapture('bare=1'));
  assert.deepEqual(query('select name from track where name like \'gpu%\''), []);
  open('perfetto', knownCapture(), '--from', '100');
});

test('Perfetto finds the same slices in the JSON, and refuses a damaged trace', () => {
  const capture = knownCapture('gaps=1', 'hostile=1');
  const [binary, json] = ['perfetto', 'trace'].map(format => {
    open(format, capture);
    return query(`select ts, dur, name, category from slice
      where dur > 0 and category not in ('hitch', 'running', 'blocked', 'mixed') order by 1, 2, 3`);
  });
  assert.ok(json.length > 1600);
  assert.deepEqual(binary, json);

  const damaged = drawprof('export', 'perfetto', capture);
  damaged[damaged.length >> 1] ^= 1;
  assert.throws(() => load(damaged), /decompress/);
});

test('speedscope opens the exports and refuses a corrupt one', { timeout: 300000 }, async t => {
  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1100, height: 900 }, offline: true });
  page.setDefaultTimeout(120000);
  const complaints = [];
  page.on('pageerror', error => complaints.push(error.stack));
  page.on('console', message => (message.type() === 'error'
    || (message.type() === 'warning' && /event|slice/i.test(message.text())))
    && complaints.push(message.text()));
  page.on('dialog', dialog => {
    complaints.push(dialog.message());
    return dialog.dismiss();
  });

  // Its title, once it has either opened the file or complained.
  async function openInSpeedscope(name, bytes) {
    const speedscope = new URL('node_modules/speedscope/dist/release/index.html', import.meta.url);
    const script = newFile('js');
    writeFileSync(script, `speedscope.loadFileFromBase64("${name}", "${bytes.toString('base64')}")`);
    await page.goto('about:blank');
    await page.goto(`${speedscope}#localProfilePath=${encodeURIComponent(script)}`);
    while (await page.title() === 'speedscope' && complaints.length === 0) {
      await page.waitForTimeout(50);
    }
    return page.title();
  }

  const capture = knownCapture('hostile=1');
  const [trace, folded] = ['trace', 'folded'].map(format => drawprof('export', format, capture));
  assert.match(await openInSpeedscope('trace.json', trace), /trace\.json - speedscope$/);
  assert.match(await page.locator('body').innerText(), /\(1\/3\)/);

  assert.match(await openInSpeedscope('stacks.folded', folded), /stacks\.folded - speedscope$/);
  await page.getByText('Sandwich').click();
  const { functions } = JSON.parse(drawprof('report', '--json', capture));
  for (const name of ['main', 'rasterize', 'build_shader']) {
    const row = await page.locator('tr', { has: page.getByText(name, { exact: true }) }).innerText();
    assert.equal(parseInt(row.replaceAll(',', ''), 10),
      1000 * functions.find(each => each.name === name).total_ms);
  }
  assert.equal(await page.locator('img').count(), 0);
  assert.deepEqual(complaints, []);

  const corrupt = Buffer.from(trace.toString().replaceAll('"ph":', '"ph"'));
  assert.equal(await openInSpeedscope('corrupt.json', corrupt), 'speedscope');
  assert.match(complaints.join(), /Unrecognized format/);
});
