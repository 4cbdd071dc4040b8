// Starts the system's Chromium, or the one that CHROMIUM names, with no use of the network.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

export function launch() {
  const executablePath = process.env.CHROMIUM
    ?? process.env.PATH.split(delimiter).map(folder => join(folder, 'chromium')).find(existsSync);
  if (!executablePath) throw new Error('chromium is not on PATH, and CHROMIUM is not set');
  return chromium.launch({
    executablePath,
    args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-gpu-compositing',
      '--disable-gpu-rasterization', '--disable-accelerated-2d-canvas', '--disable-quic',
      '--disable-background-networking', '--disable-component-update', '--disable-sync'],
  });
}
