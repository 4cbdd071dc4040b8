// The HTML report in a real browser. tests/cli/views_capture.c has the figures.
import assert from 'node:assert/strict';
import { after, afterEach, before, test } from 'node:test';
import { launch } from './browser.mjs';
import { drawprof, makeCapture as makeAnyCapture, makePage, makeRules, newPage } from './fixtures.mjs';

const complaints = [];
let [browser, page] = [];

const makeCapture = (...knobs) => makeAnyCapture('views', ...knobs);
const openReport = (capture, ...options) => page.goto(makePage(capture, ...options));
const textOf = selector => page.locator(selector).first().innerText();
const textsOf = selector => page.locator(selector).allTextContents();
const click = selector => page.locator(selector).first().click();
const focused = () => page.evaluate(() => document.activeElement.dataset.key ?? document.activeElement.textContent);

async function pressKeys(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function tabTable(title) {
  await click(`#table-tabs button:text-is("${title}")`);
  return textOf('#table');
}

before(async () => {
  browser = await launch();
  page = await newPage(browser, complaints);
  await page.context().setOffline(true);
});

afterEach(async () => {
  await page.evaluate(() => localStorage.clear());
  assert.deepEqual(complaints.splice(0), []);
});

after(() => browser?.close());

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
});

test('a selected hitch changes the verdict, the stages, the functions and the tables', async () => {
  await openReport(makeCapture());
  await click('#hitch-list [data-frame]');
  assert.match(await textOf('#selection'), /^Frame 150\s+1\.500 to 1\.590 s\s+drawprof report FILE --frame 150/);
  assert.match(await textOf('#summary'), /^Hitch: compile.*90\.0 ms Video.*FRAME TIME\s+90\.0.*USUALLY\s+10\.0/s);
  assert.match(await textOf('#stage-legend'), /^compile 89%/);
  assert.ok((await textsOf('#flame-graph div')).includes('build_shader +80.0 ms'));
  assert.match(await textOf('#function-table tbody tr'), /^build_shader\s+80\.0\s+80\.0\s+0\s+80\.0/);
  assert.match(await textOf('#function-detail'), /^build_shader.*CALLERS\s+render\s+80\.0 ms/s);
  assert.match(await tabTable('Passes'), /scene\s+4\.00\s+1\s+bloom\s+1\.00\s+1/);
  assert.match(await tabTable('Pipelines'), /9e3779b97f4a7c15\s+created/);
  assert.match(await tabTable('Calls'), /vkCreateGraphicsPipelines\s+Video\s+80\.0/);
  await pressKeys('Escape');
  assert.equal(await textOf('#selection-title'), 'The whole run');
  assert.match(await textOf('#summary'), /^CPU-bound in the program/);
});

test('the timeline has each thread and queue, what they do, and the path', async () => {
  await openReport(makeCapture());
  await click('#markers button');
  const plot = page.locator('#timeline-plot');
  assert.match(await plot.getAttribute('aria-label'), /^Timeline of Video, Submit, GPU: graphics/);
  await plot.hover({ position: { x: 500, y: 42 } });
  assert.match(await textOf('#tip'), /^Video.*running.*The frame waits for this.*build_shader\s+render\s+main/s);
  await plot.hover({ position: { x: 500, y: 82 } });
  assert.match(await textOf('#tip'), /^Submit\s+[\d.]+ s\s+waiting/);
  await click('#reset');
  await plot.hover({ position: { x: 900, y: 122 } });
  assert.match(await textOf('#tip'), /^GPU: graphics.*Worked for 50% of/s);
});

test('the keyboard steps from a hitch, selects a range, and keeps its place', async () => {
  await openReport(makeCapture());
  for (const place of ['list', 'marker']) {
    await page.locator(`[data-key="${place} 150"]`).focus();
    await pressKeys('Enter', 'ArrowRight', 'ArrowRight', 'ArrowLeft');
    assert.equal(await textOf('#selection-title'), 'Frame 151');
    assert.equal(await focused(), `${place} 150`);
  }
  await page.fill('#from', '2');
  await page.fill('#to', '3');
  await pressKeys('Enter');
  assert.equal(await textOf('#selection-command'), 'drawprof report FILE --from 2 --to 3');
  await page.locator('#frame-plot').press('-');
  await page.waitForSelector('#hitch-list [data-frame]');
  assert.match(await textOf('#selection-command'), /--from 1\.[46] --to 3\.[46]$/);
});

test('a double click keeps the open hitch, and Reset restores the opening view', async () => {
  await openReport(makeCapture());
  const shown = () => textsOf('nav, main');
  const opening = await shown();
  await page.locator('#frame-plot').dblclick({ position: { x: 900, y: 150 } });
  assert.match(await textOf('#frame'), /^Frame 150/);
  assert.equal(await textOf('#selection-title'), 'The whole run');
  await page.locator('#frame-plot').click({ position: { x: 200, y: 150 } });
  await page.check('#flame-bottom-up');
  await page.fill('#flame-search', 'main');
  await click('#reset');
  assert.deepEqual(await shown(), opening);
});

test('start-up is named, and can be selected', async () => {
  await page.goto(makePage(makeAnyCapture('paced', 'load_frames=3', 'load_ms=300')));
  assert.match(await textOf('#notes'), /Rates leave out start-up: 4 frames in 1\.20 s, the longest 300 ms/);
  await click('#start-up');
  assert.match(await textOf('#summary'), /^Start-up.*TIME\s+1\.20 s\s+FRAMES\s+4/s);
  assert.match(await tabTable('Stages'), /^Stage\s+Thread\s+ms\/s\s+Calls\/s/);
});

test('a frame behind a limiter shows that its thread slept', async () => {
  await page.goto(makePage(makeAnyCapture('paced')));
  await click('#select-frame');
  assert.match(await textOf('#summary'), /^A normal frame.*16\.0 ms emu \[101\], asleep or waiting\s+4\.00 ms emu \[101\], at work/s);
});

test('a range within a hitch names it', async () => {
  await openReport(makeCapture('hitch_ms=1000'));
  await page.fill('#from', '1.7');
  await page.fill('#to', '2.3');
  await pressKeys('Enter');
  assert.match(await textOf('#verdict-advice'), /ends within frame 150, a hitch of 1,010 ms/);
  assert.match(await textOf('#hitch-list'), /Frame 150 is one, but ends after the range/);
});

test('a freeze at the end comes before the verdict', async () => {
  await openReport(makeCapture('idle_s=4'));
  assert.match(await textOf('main section'), /^Frozen for the last 3\.92 s\s+No frame followed/);
  assert.match(await textOf('#frame'), /^Frame 400\s+gpu.*No frame followed/s);
  await click('#select-frame');
  assert.match(await textOf('#summary'), /^Frozen.*TIME\s+3\.92 s\s+FRAMES\s+0\s*$/s);
  assert.match(await textOf('#stage-legend'), /^wait \d\d%/);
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
  assert.equal(await textOf('#selection-title'), 'Frame 150');
  assert.doesNotMatch(await textOf('#frame h3'), /draws/);

  await openReport(capture, '--from', '10', '--to', '0:20');
  await page.locator('#frame-plot').click({ position: { x: 400, y: 100 } });
  assert.match(await textOf('#notes'), /only the figures of each second/);
});

test('a drag selects a range', async () => {
  await openReport(makeCapture());
  assert.match(await textOf('#stage-legend'), /compile 2\.0%/);
  const box = await page.locator('#frame-plot').boundingBox();
  await page.mouse.move(box.x + 0.6 * box.width, box.y + 100);
  await page.mouse.down();
  await page.mouse.move(box.x + 0.8 * box.width, box.y + 100);
  await page.mouse.up();
  assert.match(await textOf('#selection'), /^2\.40 to 3\.20 s\s+drawprof report FILE --from 2\.4 --to 3\.2\s/);
  assert.match(await textOf('#figures'), /MEAN\s+100 fps.*FRAMES\s+80.*HITCHES\s+0/s);
  assert.match(await textOf('#verdict-key'), /CPU-bound in the program$/);
  assert.equal(await page.locator('#markers button').count(), 0);
  assert.match(await textOf('#stage-legend'), /^app running 70%\s+draw 30%$/);
  await click('#zoom-all');
  assert.match(await textOf('#selection'), /^The whole run\s+0\.00 to 4\.08 s/);
});

test('the flame graph is searched, zoomed and cut down to stalls', async () => {
  await openReport(makeCapture());
  const boxes = selector => textsOf(`#flame-graph ${selector}`);
  await page.fill('#flame-search', 'DECODE');
  assert.deepEqual(await boxes('.match'), ['decode_texture']);
  assert.match(await textOf('#function-table'), /^1 match in 1 thread.*decode_texture\s+Video\s+1,600/s);
  await page.fill('#flame-search', 'vkQueuePresent');
  assert.match(await textOf('#function-table'), /vkQueuePresentKHR takes 49\.\d ms a second/);
  await page.fill('#flame-search', '(');
  assert.match(await textOf('#function-table'), /^No sampled function matches/);
  await click('#flame-graph div:text-is("render")');
  assert.deepEqual(await boxes('.caller'), ['Video', 'main']);
  await page.check('#flame-stalls');
  assert.deepEqual(await boxes('div'), ['Video', 'main', 'render', 'build_shader']);
});

test('the flame graph is turned bottom-up, and used by keyboard', async () => {
  await openReport(makeCapture());
  await page.locator('#flame-search').focus();
  await pressKeys('Tab', 'ArrowDown', 'ArrowDown', 'ArrowRight');
  const name = await focused();
  await pressKeys('Enter');
  assert.deepEqual(await textsOf('#flame-graph .caller'), ['Video', 'main']);
  assert.equal(await focused(), name);
  assert.equal(await textOf('#function-detail h3'), name);
  await pressKeys('Escape');
  assert.deepEqual(await textsOf('#flame-graph .caller'), []);
  await page.check('#flame-bottom-up');
  assert.deepEqual((await textsOf('#flame-graph div')).slice(0, 4), ['Video', 'decode_texture', 'main', 'Video']);
});

test('a search finds the waits of another thread, which the flame graph starts without', async () => {
  await page.goto(makePage(makeAnyCapture('paced', 'guest_ms=2')));
  assert.ok(!(await textsOf('#flame-graph div')).includes('clock_nanosleep'));
  await page.fill('#flame-search', 'nanosleep');
  assert.match(await textOf('#function-table'), /^2 matches in 2 threads/);
  await click('#function-table tr:has-text("[105]") button');
  assert.match((await textsOf('#flame-graph div'))[0], /^emu \[105\]/);
  assert.deepEqual(await textsOf('#flame-graph .match'), ['clock_nanosleep']);
  assert.match(await textOf('#function-detail'), /CALLERS\s+limit\s+[\d,]+ ms blocked/);
});

test('at 390 px nothing is cut off', async () => {
  await page.setViewportSize({ width: 390, height: 800 });
  await openReport(makeCapture('hitch_ms=613'));
  for (const title of await textsOf('#table-tabs button')) {
    await tabTable(title);
    const cutOff = await page.evaluate(() => [...document.querySelectorAll('html, td, td *, .line > *, #hitch-list span:not(.cause), dd')]
      .filter(each => each.scrollWidth > each.clientWidth + 1 || each.getBoundingClientRect().right > innerWidth)
      .map(each => each.textContent.slice(0, 40)));
    assert.deepEqual(cutOff, [], title);
  }
  await page.setViewportSize({ width: 1100, height: 900 });
});

test('the tables sort by any column, and the order is remembered', async () => {
  await openReport(makeCapture());
  const names = () => page.locator('#table td:first-child').allInnerTexts();
  assert.deepEqual(await names(), ['scene', 'bloom']);
  await click('th button:text-is("Label")');
  assert.deepEqual(await names(), ['bloom', 'scene']);
  await click('.orders button:text-is("Length")');
  await page.reload();
  assert.deepEqual(await names(), ['bloom', 'scene']);
  assert.equal(await textOf('.orders [data-sort="descending"]'), 'Length');
  await click('#table-tabs button:text-is("Pipelines")');
  assert.match(await textOf('#table tbody tr'), /abc000\s+terrain\s+294\s+3\.00\s+39,\d{3}/);
  await click('#table-tabs button:text-is("Per draw")');
  assert.match(await textOf('#table'), /A draw costs 6\.50 µs in calls.*draw\s+6\.00\s+1\.00/s);
  await click('#table-tabs button:text-is("Calls")');
  await click('#table th button:text-is("µs each")');
  assert.equal((await names())[0], 'vkCreateGraphicsPipelines');
});

test('the page follows the system into the dark, and remembers another choice', async () => {
  const lightness = () => page.evaluate(
    () => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  await page.emulateMedia({ colorScheme: 'dark' });
  await openReport(makeCapture());
  assert.ok(await lightness() < 50);
  await click('#theme');
  await page.reload();
  assert.ok(await lightness() > 200);
});

test('hostile names stay text', async () => {
  await openReport(makeCapture('hostile=1'));
  await page.locator('#flame-graph div').nth(2).hover();
  for (const place of ['h1', '#frame', '#stage-threads', '#flame-graph', '#tip', '#table', '#function-table', '#verdict-path']) {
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
  await openReport(makeCapture(), '--stages', makeRules('[textures]\nmatch = decode_*\n'));
  assert.match(await textOf('#stage-legend'), /~textures 39%/);
});
