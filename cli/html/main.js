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
showSummary();
showFrames();
showStages();
showFlame();
showTables();
timeline.show(timeline.start, timeline.end);
addEventListener('resize', () => timeline.redraw());
