// The HTML report and the exports in a real browser. tests/cli/views_capture.c has the figures.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { launch } from './browser.mjs';

const build = process.env.DRAWPROF_TEST_BUILD
  ?? fileURLToPath(new URL('../../../build', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'drawprof-browser-'));
let [browser, page, complaints, files] = [null, null, [], 0];

const drawprof = (...words) => execFileSync(join(build, 'bin/drawprof'), words, { stdio: 'pipe' });
const textOf = selector => page.locator(selector).first().innerText();
const click = selector => page.locator(selector).first().click();

function makeCapture(...knobs) {
  const path = join(folder, `${files++}.dprof`);
  execFileSync(join(build, 'tests/cli/views-capture'), [path, ...knobs]);
  return path;
}

async function openReport(capture, ...options) {
  drawprof('report', capture, '--html', `${capture}.html`, ...options);
  await page.goto(pathToFileURL(`${capture}.html`).href);
}

before(async () => {
  browser = await launch();
  page = await browser.newPage({ viewport: { width: 1100, height: 900 }, offline: true });
  page.setDefaultTimeout(120000);
  page.on('pageerror', error => complaints.push(error.stack));
  page.on('console', message => message.type() === 'error' && complaints.push(message.text()));
  page.on('request', request => /^(file|data|blob):/.test(request.url())
    || complaints.push(request.url()));
  page.on('dialog', dialog => {
    complaints.push(dialog.message());
    return dialog.dismiss();
  });
});

afterEach(() => assert.deepEqual(complaints.splice(0), []));

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

test('the page gives the verdict, and a click shows a frame or a hitch', async () => {
  const capture = makeCapture();
  await openReport(capture);
  const { verdict } = JSON.parse(drawprof('report', capture, '--json'));
  assert.equal(await textOf('#verdict-evidence'), verdict.evidence);

  await page.locator('#frame-plot').click({ position: { x: 900, y: 150 } });
  assert.match(await textOf('#frame'), /^Frame 3\d\d\s+10\.0 ms · CPU 10\.0 · GPU 5\.00/);
  await click('#markers button');
  assert.match(await textOf('#frame'),
    /^Frame 150\s+compile\s+90\.0 ms.*compile 80\.0.*build_shader.*vkCreateGraphicsPipelines/s);
  await page.locator('#frame-plot').press('ArrowRight');
  assert.match(await textOf('#frame'), /^Frame 151/);
});

test('a freeze at the end comes before the verdict', async () => {
  await openReport(makeCapture('idle_s=4'));
  assert.match(await textOf('main section'), /^Frozen for the last 3\.92 s\s+No frame followed/);
  assert.match(await textOf('#frame'), /^Frame 400\s+gpu.*No frame followed/s);
});

test('marks come first, and a gap keeps the figures of its seconds', async () => {
  const capture = makeCapture('gaps=1', 'marks=1', 'flight=1', 'hostile=1');
  await openReport(capture);
  assert.match(await textOf('#about'), /84\.1 s · 4\.08 s of it recorded/);
  assert.match(await textOf('main section'), /^Marks\s+Mark 1: =1<\/script>.*Frame 150.*Mark 2.*No hitch/s);
  assert.match(await textOf('#stage-legend'), /unwrapped calls 29%/);
  await page.locator('#frame-plot').hover({ position: { x: 400, y: 100 } });
  assert.match(await textOf('#tip'), /not kept.*50\.0 fps/s);
  await click('#marks button');
  assert.match(await textOf('#range'), /^0\.00 to 7\.00 s/);
  assert.doesNotMatch(await textOf('#frame h3'), /draws/);

  await openReport(capture, '--from', '10', '--to', '0:20');
  await page.locator('#frame-plot').click({ position: { x: 400, y: 100 } });
  assert.match(await textOf('#notes'), /only the figures of each second/);
});

test('a drag zooms both plots', async () => {
  await openReport(makeCapture());
  assert.match(await textOf('#stage-legend'), /compile 2\.0%/);
  const box = await page.locator('#frame-plot').boundingBox();
  await page.mouse.move(box.x + 0.6 * box.width, box.y + 100);
  await page.mouse.down();
  await page.mouse.move(box.x + 0.8 * box.width, box.y + 100);
  await page.mouse.up();
  assert.match(await textOf('#range'), /^2\.\d\d to 3\.\d\d s/);
  assert.equal(await page.locator('#markers button').count(), 0);
  assert.match(await textOf('#stage-legend'), /^app running 70%\s+draw 30%$/);
  await click('#zoom-all');
  assert.equal(await textOf('#range'), '0.00 to 4.08 s');
});

test('the flame graph is searched, zoomed and cut down to stalls', async () => {
  await openReport(makeCapture());
  const boxes = selector => page.locator(`#flame-graph ${selector}`).allInnerTexts();
  await page.fill('#flame-search', 'DECODE');
  assert.deepEqual(await boxes('.match'), ['decode_texture']);
  assert.match(await textOf('#flame-status'), /Matches: 1,600 ms, 39%/);
  await page.fill('#flame-search', '(');
  assert.match(await textOf('#flame-status'), /Nothing matches/);
  await click('#flame-graph div:text-is("render")');
  assert.deepEqual(await boxes('.caller'), ['Video', 'main']);
  await page.check('#flame-stalls');
  assert.deepEqual(await boxes('div'), ['Video', 'main', 'render', 'build_shader']);
});

test('the tables sort by any column', async () => {
  await openReport(makeCapture());
  const names = () => page.locator('#table td:first-child').allInnerTexts();
  assert.deepEqual(await names(), ['scene', 'bloom']);
  await click('th button:text-is("Label")');
  assert.deepEqual(await names(), ['bloom', 'scene']);
  await click('#table-tabs button:text-is("Pipelines")');
  assert.match(await textOf('#table tbody tr'), /abc000\s+terrain\s+294\s+3\.00\s+39,\d{3}/);
  await click('#table-tabs button:text-is("Per draw")');
  assert.match(await textOf('#table'), /A draw costs 6\.50 µs in calls.*draw\s+6\.00\s+1\.00/s);
  await click('#table-tabs button:text-is("Calls")');
  await click('th button:text-is("µs each")');
  assert.equal((await names())[0], 'vkCreateGraphicsPipelines');
});

test('the page follows the system into the dark, and its button leads back', async () => {
  const lightness = () => page.evaluate(
    () => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  await page.emulateMedia({ colorScheme: 'dark' });
  await openReport(makeCapture());
  assert.ok(await lightness() < 50);
  await click('#theme');
  assert.ok(await lightness() > 200);
});

test('hostile names stay text', async () => {
  await openReport(makeCapture('hostile=1'));
  await page.locator('#flame-graph div').nth(2).hover();
  for (const place of ['h1', '#frame', '#stage-threads', '#flame-graph', '#tip', '#table']) {
    assert.ok((await textOf(place)).includes('=1</script><img src=x onerror=alert(1)>'), place);
  }
  assert.equal(await page.locator('img').count(), 0);
});

test('what a capture lacks is said', async () => {
  await openReport(makeCapture('bare=1', 'cut_off=1'));
  assert.match(await textOf('main'), /GPU\s+not measured.*cut off.*no stack samples/s);
  await openReport(makeCapture('frames=0', 'idle_s=3'));
  assert.match(await textOf('main'), /nothing was presented.*wait 90%/s);
  await openReport(makeCapture(), '--from', '100');
  assert.match(await textOf('main'), /Nothing lies in the range.*No frame ends in this range/s);
  assert.doesNotMatch(await textOf('body'), /NaN|undefined|null|Infinity/);
});

test('a line does not break inside an option', async () => {
  await openReport(makeCapture('bare=1'));
  await page.locator('#verdict-advice').evaluate(advice => { advice.style.width = '1px'; });
  const option = page.getByText('--sample', { exact: true }).first();
  assert.equal(await option.evaluate(shown => shown.getClientRects().length), 1);
});

test('stage rules show among the stages', async () => {
  const rules = join(folder, 'rules.ini');
  writeFileSync(rules, '[textures]\nmatch = decode_*\n');
  await openReport(makeCapture(), '--stages', rules);
  assert.match(await textOf('#stage-legend'), /~textures 39%/);
});

// Its title, once it has either opened the file or complained.
async function openInSpeedscope(path) {
  const speedscope = new URL('node_modules/speedscope/dist/release/index.html', import.meta.url);
  await page.goto('about:blank');
  writeFileSync(`${path}.js`, `speedscope.loadFileFromBase64(${JSON.stringify(path)}, `
    + `"${readFileSync(path).toString('base64')}")`);
  await page.goto(`${speedscope}#localProfilePath=${encodeURIComponent(`${path}.js`)}`);
  while (await page.title() === 'speedscope' && complaints.length === 0) {
    await page.waitForTimeout(50);
  }
  return page.title();
}

test('speedscope opens the exports and refuses a corrupt one', { timeout: 300000 }, async () => {
  const capture = makeCapture('hostile=1');
  const [trace, folded, corrupt] = ['trace.json', 'stacks.folded', 'corrupt.json']
    .map(name => join(folder, name));
  drawprof('export', 'trace', capture, '-o', trace);
  drawprof('export', 'folded', capture, '-o', folded);
  writeFileSync(corrupt, readFileSync(trace, 'utf8').replaceAll('"ph":', '"ph"'));

  page.on('console', message => /event|slice/i.test(message.text()) && message.type() === 'warning'
    && complaints.push(message.text()));
  assert.match(await openInSpeedscope(trace), /trace\.json - speedscope$/);
  assert.match(await textOf('body'), /\(1\/3\)/);
  assert.match(await openInSpeedscope(folded), /stacks\.folded - speedscope$/);
  assert.deepEqual(complaints, []);
  assert.equal(await openInSpeedscope(corrupt), 'speedscope');
  assert.match(complaints.splice(0).join(), /Unrecognized format/);
});
