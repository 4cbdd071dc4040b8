// Starts the system's browsers, or those that CHROMIUM and FIREFOX name, with no use of the network.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, firefox } from 'playwright-core';

function findBrowser(variable, ...names) {
  const path = process.env[variable] ?? process.env.PATH.split(delimiter)
    .flatMap(folder => names.map(name => join(folder, name))).find(existsSync);
  if (!path) throw new Error(`${names[0]} is not on PATH, and ${variable} is not set`);
  return path;
}

export function launchFirefox() {
  return firefox.launch({ channel: 'moz-firefox', executablePath: findBrowser('FIREFOX', 'firefox-esr', 'firefox') });
}

export function launch() {
  return chromium.launch({
    executablePath: findBrowser('CHROMIUM', 'chromium'),
    args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-gpu-compositing',
      '--disable-gpu-rasterization', '--disable-accelerated-2d-canvas', '--disable-quic',
      '--disable-background-networking', '--disable-component-update', '--disable-sync'],
  });
}
