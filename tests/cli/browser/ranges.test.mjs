// In two browsers, the page's figures for seeded random ranges are those of `report --from --to`.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { launch, launchFirefox, leaveOutFirefox } from './browser.mjs';
import { compareRange, seededRandom } from './figures.mjs';
import { drawprof, makeCapture, makePage, makeRules, newPage } from './fixtures.mjs';

const RANGES = 3;
const rules = ['--stages', makeRules('[textures]\nmatch = decode_*\n[shaders]\nmatch = build_*\n')];

// Each has the tables that must have been compared.
const CASES = Object.entries({
  paced: [makeCapture('paced', 'frames=600', 'jitter=0.3', 'helper_ms=1', 'guest_ms=2', 'load_frames=5', 'load_ms=90', 'pause_ms=3000'),
    ['Calls', 'Stages', 'Per draw', 'Passes', 'Functions']],
  'CPU-bound': [makeCapture('views', 'frames=900', 'jitter_ms=2', 'sleeper=1'), ['Calls', 'Stages', 'Passes', 'Pipelines', 'Functions']],
  long: [makeCapture('paced', 'frames=45000', 'jitter=0.3'), ['Calls', 'Stages', 'Per draw', 'Passes', 'Functions']],
  'with gaps': [makeCapture('views', 'frames=2500', 'jitter_ms=2', 'gaps=1', 'flight=1'), ['Calls', 'Stages', 'Passes']],
  'with zones and stage rules': [makeCapture('views', 'frames=600', 'jitter_ms=2'), ['Zones', 'Per draw|app: textures', 'Stages|101|textures'], rules],
  'of a real program': [fileURLToPath(new URL('../../captures/version-1.dprof', import.meta.url)), ['Calls', 'Stages']],
}).map(([name, [capture, tables, options = []]]) => ({
  name, capture, tables, options, url: makePage(capture, ...options), seconds: JSON.parse(drawprof('report', capture, '--json')).seconds,
}));

for (const [name, start, seed] of [['Chromium', launch, 20240229], ['Firefox', launchFirefox, 19991231]]) {
  describe(name, { skip: name === 'Firefox' && leaveOutFirefox() }, () => {
    const [complaints, random] = [[], seededRandom(seed)];
    let [browser, page] = [];
    before(async () => {
      browser = await start();
      page = await newPage(browser, complaints);
    });
    after(() => browser?.close());

    for (const { name: kind, capture, tables, options, url, seconds } of CASES) {
      test(`ranges of a capture that is ${kind}`, async () => {
        await page.goto(url);
        const compared = await compareRange(page, capture, [0, seconds + 1], options);
        for (let i = 0; i < RANGES; i++) {
          const range = [random(), random()].sort().map(share => Number((share * seconds).toFixed(2)));
          compared.push(...await compareRange(page, capture, range, options));
        }
        assert.deepEqual(tables.filter(table => !compared.some(figure => figure.startsWith(`${table}|`))), []);
        assert.deepEqual(complaints.splice(0), []);
      });
    }
  });
}
