// The moments that the user marked: their list, and their lines in the plots.

const markName = mark => `Mark ${mark.number}${mark.text ? `: ${shown(mark.text)}` : ''}`;

function paintMarks(plot) {
  const { context } = plot;
  let free = plot.left;
  context.fillStyle = themeColour('mark');
  context.textAlign = 'left';
  for (const mark of data.marks) {
    const x = Math.min(Math.round(plot.x(mark.time_s)), plot.left + plot.width - 1);
    if (x < plot.left || mark.time_s > plot.axis.to + (plot.axis === view)) continue;
    context.fillRect(x - 1, plot.top, 2, plot.bottom - plot.top);
    const label = `M${mark.number}`;
    const width = context.measureText(label).width;
    const left = x + width + 4 > plot.left + plot.width ? x - width - 4 : x + 4;
    if (left < free) continue;
    context.fillText(label, left, plot.top + 12);
    free = left + width;
  }
}

function goToMark(mark) {
  view.show(mark.time_s - 6, mark.time_s + 1, true);
  if (points.length) selectFrame(mark.hitch?.frame ?? points.frame[pointAt(mark.time_s)]);
  byId('frames').scrollIntoView();
}

function showMarks() {
  if (data.marks.length === 0) return;
  byId('summary').before(element('section', { id: 'marks', className: 'card' },
    element('h2', {}, 'Marks'),
    element('div', { className: 'scroll' }, ...data.marks.map(mark => element('button', {
      type: 'button', onclick: () => goToMark(mark),
    }, element('b', {}, markName(mark)),
    span('quiet', [`${mark.time_s.toFixed(2)} s`, mark.time_of_day].filter(Boolean).join(' · ')),
    span('', ...prose(mark.evidence), ' ',
      span('quiet', shown(hitchesByFrame.get(mark.hitch?.frame)?.evidence ?? ''))))))));
}
