// Puts the page together.

function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? 'dark' : 'light';
  byId('theme').textContent = isDark ? 'Light' : 'Dark';
  byId('theme').onclick = () => setTheme(!isDark);
  timeline.redraw();
}

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
systemIsDark.onchange = () => setTheme(systemIsDark.matches);
setTheme(systemIsDark.matches);

showTitle();
showMarks();
showSummary();
showFrames();
showStages();
showFlame();
showTables();

// Start-up can take longer than all that follows. It is a zoom away.
const firstSteady = firstAbove(points.frame, data.startup_frames - 1);
const steadyStart = firstSteady < points.length ? pointStart(firstSteady) : timeline.start;
timeline.show(Math.min(steadyStart, gaps[0]?.start_s ?? Infinity), timeline.end);
addEventListener('resize', () => timeline.redraw());
