// usage: node time_page.mjs PAGE.html
// For the benchmark: prints how long the page takes until it has been painted, at best of three.
import { pathToFileURL } from 'node:url';
import { launch } from './browser.mjs';

const browser = await launch();
const times = [];
while (times.length < 3) {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(process.argv[2]).href);
  await page.waitForSelector('#markers button');
  times.push(await page.evaluate(() => new Promise(
    resolve => requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))))));
  await page.close();
}
await browser.close();
console.log(`= open_s ${Math.min(...times) / 1000}`);
