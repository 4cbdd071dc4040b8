// usage: node time_page.mjs PAGE.html
// For the benchmark: prints how long the page takes until it has been painted, at best of three,
// and until it has painted a selection, at the median of some long ones and of some hitches.
import { pathToFileURL } from 'node:url';
import { launch } from './browser.mjs';

async function timeSelections() {
  const byId = id => document.getElementById(id);
  const end = byId('to').valueAsNumber;
  const medianOf = async select => {
    const all = [];
    for (let i = 0; i < 9; i++) {
      const start = performance.now();
      select(i);
      await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
      all.push(performance.now() - start);
    }
    return all.sort((a, b) => a - b)[4];
  };
  return {
    range: await medianOf(i => {
      [byId('from').value, byId('to').value] = [end * (i + 1) / 50, end * (1 - (i + 1) / 50)];
      byId('selection-form').requestSubmit();
    }),
    hitch: await medianOf(i => {
      const buttons = byId('hitch-list').querySelectorAll('[data-frame]');
      buttons[i % buttons.length].click();
    }),
  };
}

const browser = await launch();
const [times, selections] = [[], {}];
while (times.length < 3) {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(process.argv[2]).href);
  await page.waitForSelector('#markers button');
  times.push(await page.evaluate(() => new Promise(
    resolve => requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))))));
  if (times.length === 3) Object.assign(selections, await page.evaluate(timeSelections));
  await page.close();
}
await browser.close();
console.log(`= open_s ${Math.min(...times) / 1000}`);
console.log(`= range_s ${selections.range / 1000}\n= hitch_s ${selections.hitch / 1000}`);
