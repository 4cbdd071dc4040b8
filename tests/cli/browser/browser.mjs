// Starts the system's browsers, or those that CHROMIUM and FIREFOX name, with no use of the network.
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, firefox } from 'playwright-core';

function findBrowser(variable, ...names) {
  const path = process.env[variable] ?? process.env.PATH.split(delimiter)
    .flatMap(folder => names.map(name => join(folder, name))).find(existsSync);
  if (!path) throw new Error(`${names[0]} is not on PATH, and ${variable} is not set`);
  return path;
}

const findFirefox = () => findBrowser('FIREFOX', 'firefox-esr', 'firefox');

// Playwright cannot drive Firefox 140. As with `require` in harness.py, only plain scripts/test may do without.
export function leaveOutFirefox() {
  const list = process.env.DRAWPROF_TEST_LEFT_OUT;
  if (!list || execFileSync(findFirefox(), ['--version'], { encoding: 'utf8' }).match(/\d+/)[0] > 140) return false;
  appendFileSync(list, 'a Firefox newer than 140\n');
  return true;
}

export function launchFirefox() {
  return firefox.launch({ channel: 'moz-firefox', executablePath: findFirefox() });
}

export function launch() {
  return chromium.launch({
    executablePath: findBrowser('CHROMIUM', 'chromium'),
    args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-gpu-compositing',
      '--disable-gpu-rasterization', '--disable-accelerated-2d-canvas', '--disable-quic',
      '--disable-background-networking', '--disable-component-update', '--disable-sync'],
  });
}
