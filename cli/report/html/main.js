// Puts the page together.

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

function applyTheme() {
  const { theme = systemIsDark.matches ? 'dark' : 'light' } = preferences.values;
  document.documentElement.dataset.theme = theme;
  byId('theme').textContent = theme === 'dark' ? 'Light' : 'Dark';
  redrawPlots();
}

// Start-up can take longer than all that follows. It is a zoom away.
function openingViewStart() {
  return Math.min(firstAfterStartUp < 0 ? view.start : pointStart(firstAfterStartUp), gaps[0]?.start_s ?? Infinity);
}

systemIsDark.onchange = applyTheme;
byId('theme').onclick = () => {
  preferences.set('theme', document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark');
  applyTheme();
};
applyTheme();

selection = rangeOfSteps(0, steps.length);
showTitle();
showMarks();
showNotes();
onSelection(showSummary);
const resetFunctions = setUpFunctions();
showStages();
showTables();
showFrames();
showTimeline();

function reset() {
  openFrame = null;
  resetFunctions();
  selectWholeRun(openingViewStart());
}

setUpSelectionBar(reset);
reset();
addEventListener('resize', redrawPlots);
