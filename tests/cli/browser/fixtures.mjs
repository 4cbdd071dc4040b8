// The command, synthetic captures, and a page that keeps what it complains of.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

export const build = process.env.DRAWPROF_TEST_BUILD ?? fileURLToPath(new URL('../../../build', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'drawprof-browser-'));
let files = 0;

process.on('exit', () => rmSync(folder, { recursive: true }));

export const newFile = ending => join(folder, `${files++}.${ending}`);
export const drawprofBytes = (...words) => execFileSync(join(build, 'bin/drawprof'), words,
  { stdio: 'pipe', maxBuffer: 1 << 28, env: { ...process.env, LC_ALL: 'C.UTF-8' } });
export const drawprof = (...words) => drawprofBytes(...words).toString();

// `program` is under the build's tests/, and takes the capture's path first.
export function writeCapture(program, ...words) {
  const path = newFile('dprof');
  execFileSync(join(build, 'tests', program), [path, ...words]);
  return path;
}

// `maker` is a program in tests/cli, whose source has the figures.
export const makeCapture = (maker, ...knobs) => writeCapture(`cli/${maker}-capture`, ...knobs);

export function makeRules(text) {
  const path = newFile('ini');
  writeFileSync(path, text);
  return path;
}

export function makePage(capture, ...options) {
  const path = newFile('html');
  drawprof('report', capture, '--html', path, ...options);
  return pathToFileURL(path).href;
}

export async function newPage(browser, complaints) {
  const page = await browser.newPage({ viewport: { width: 1100, height: 900 } });
  page.setDefaultTimeout(60000);
  page.on('pageerror', error => complaints.push(error.stack));
  page.on('console', message => message.type() === 'error' && complaints.push(message.text()));
  page.on('request', request => /^(file|data|blob):/.test(request.url()) || complaints.push(request.url()));
  page.on('dialog', dialog => {
    complaints.push(dialog.message());
    return dialog.dismiss();
  });
  return page;
}
