// The hitches of the selected range, and the frame that is open beside them.

const HITCH_ORDERS = {
  Time: ['ascending', (a, b) => a.frame - b.frame],
  Length: ['descending', (a, b) => b.ms - a.ms],
};

let listedRange = null;

function goToHitch(hitch) {
  const around = Math.max(hitch.ms + 120 * hitch.usual_ms, 3 * hitch.ms) / 1000;
  if (view.to - view.from > 10 * around || hitch.end_s < view.from || hitch.end_s > view.to) {
    const middle = hitch.end_s - hitch.ms / 2000;
    view.set(middle - around / 2, middle + around / 2);
  }
  selectFrame(hitch.frame);
}

function hitchButton(hitch, place, ...children) {
  return element('button', {
    type: 'button',
    attributes: { 'data-frame': hitch.frame, 'data-key': `${place} ${hitch.frame}`, 'aria-current': hitch.frame === openFrame },
    onclick: () => goToHitch(hitch),
    onkeydown(event) {
      const side = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      const neighbour = { ArrowUp: this.previousSibling, ArrowDown: this.nextSibling }[event.key];
      if (side) stepFrame(side);
      else if (neighbour && place === 'list') neighbour.focus();
      else return;
      event.preventDefault();
      if (!side) neighbour.click();
      // A marker that has left the view takes the focus with it.
      if (document.activeElement === document.body) byId('frame-plot').focus();
    },
  }, ...children);
}

const hitchesIn = range => data.hitches.rows.filter(hitch => (
  hitch.unfinished ? hasFreeze(range) : hitch.frame >= range.firstFrame && hitch.frame < range.endFrame));

const listedHitch = hitch => hitchButton(hitch, 'list',
  span('quiet', `${(hitch.unfinished ? hitchStart(hitch) : hitch.end_s).toFixed(2)} s`),
  span('quiet time-of-day', hitch.time), span('', `Frame ${count(hitch.frame)}`),
  span('quiet cause', hitch.cause), span('', `${figure(hitch.ms)} ms`));

function listHitches(range, room = ROWS_AT_FIRST) {
  const rows = hitchesIn(range);
  const groups = hitchGroups(range.sums);
  if (hasFreeze(range)) groups.push({ cause: 'freeze', count: 1, excessMs: freeze.ms - freeze.usual_ms });
  const total = sum(groups.map(group => group.count));
  const causes = groups.sort((a, b) => b.excessMs - a.excessMs).map(
    group => `${count(group.count)} ${group.cause} (${figure(group.excessMs)} ms lost)`);
  const unended = unendedHitch(range);
  const order = preferences.values.hitches === 'Length' ? 'Length' : 'Time';
  byId('hitch-list').replaceChildren(
    element('h3', {}, total ? counted(total, 'hitch', 'hitches') : 'No hitches'),
    paragraph('hint', total ? causes.join(', ') : unended ? `Frame ${count(unended.frame)} is one, but ends after the range.`
      : 'No frame stands out from its neighbours.',
      rows.length < total ? `. The page lists ${count(rows.length)} of them, being the worst of the run.` : ''),
    rows.length ? element('div', { className: 'orders' }, ...Object.entries(HITCH_ORDERS).map(([name, [direction]]) => (
      element('button', {
        type: 'button',
        attributes: { 'data-key': `order ${name}`, 'aria-pressed': name === order, 'data-sort': name === order ? direction : '' },
        onclick() {
          preferences.set('hitches', name);
          listedRange = null;
          keepingFocus(showInspector);
        },
      }, name)))) : '',
    element('div', { className: 'scroll' }, ...rows.sort(HITCH_ORDERS[order][1]).slice(0, room).map(listedHitch)),
    moreRows('hitches', room, rows.length, nextRoom => listHitches(range, nextRoom)));
}

function threadPart(part, frameMs) {
  const stages = part.stages.filter(stage => stage.ms >= 0.01).sort((a, b) => b.ms - a.ms);
  const facts = [`running ${figure(part.running)} ms`,
    part.uploadBytes >= 1e4 && `${figure(part.uploadBytes / 1e6)} MB uploaded`];
  return element('div', { className: 'part' },
    line(span('', laneName(part.lane)), span('quiet', present(facts).join(' · '))),
    stackedBar(stages.map(({ name, ms }) => ({ ms, colour: stageColour(name), title: `${name}: ${figure(ms)} ms` })), frameMs),
    paragraph('legend', ...stages.slice(0, 6).map(
      ({ name, ms, sampled }) => keyed(stageColour(name), `${name} ${sampled ? '~' : ''}${figure(ms)}`))));
}

const titled = (title, rows) => (rows?.length ? [element('h4', {}, title), ...rows] : []);

function grownFunction(hitch, grown) {
  const { way, thread, excess_ms: ms, blocked } = grown;
  return line(element('button', {
    type: 'button',
    className: 'code link',
    onclick() {
      goToHitch(hitch);
      goToGrown(grown);
    },
  }, shown(way.join(' → '))),
  span('', span('quiet', `${shown(thread)}${blocked ? ', blocked' : ''} `), `+${figure(ms)} ms`));
}

function showOpenFrame() {
  const point = points.frame.indexOf(openFrame);
  const hitch = hitchesByFrame.get(openFrame);
  const detail = frameDetail(openFrame);
  const ms = hitch?.ms ?? detail?.ms ?? points.ms[point];
  const { start, end } = frameSpan(openFrame);
  const facts = [`${figure(ms)} ms${hitch ? `, usually ${figure(hitch.usual_ms)}` : ''}`,
    `CPU ${figure(detail?.cpu ?? points.cpu[point])}`, `GPU ${figure(detail?.gpu ?? points.gpu[point])}`,
    detail && data.counts_draws && `${detail.isEstimated ? 'about ' : ''}${counted(detail.draws, 'draw', 'draws')}`,
    `at ${end.toFixed(2)} s`, hitch?.time, leftOutAs(point),
    (start >= selection.to || end < selection.from) && 'outside the selection'];
  const inCalls = part => sum(part.stages.map(stage => (stage.isCall ? stage.ms : 0)));
  const draws = part => part.stages.some(stage => stage.name === 'draw');
  const parts = detail?.parts.toSorted((a, b) => draws(b) - draws(a) || inCalls(b) - inCalls(a));
  const advice = hitch?.unfinished ? 'No frame followed.' : hitch?.advice;
  const isTold = Boolean(selection.frame) || selection.phase === 'The freeze'; // by the summary
  byId('frame').replaceChildren(
    element('h3', {}, `Frame ${count(openFrame)}`, hitch ? span('chip', hitch.cause) : null,
      span('quiet', present(facts).join(' · ')),
      selection.around ? null : element('button', { type: 'button', id: 'select-frame', onclick: () => selectFrame(openFrame) }, 'Select')),
    ...hitch && !isTold ? [paragraph('', shown(hitch.evidence))] : [],
    ...advice && !isTold ? [paragraph('quiet', ...prose(advice))] : [],
    ...titled('Stages, in ms', parts?.slice(0, 8).map(part => threadPart(part, ms))),
    ...titled('Functions that grew', hitch?.functions?.map(grown => grownFunction(hitch, grown))),
    ...titled('Slowest calls', detail?.calls.slice(0, 6).map(call => line(
      span('code', shown(rowNames.call[call.row][0])), span('', span('quiet', `${laneName(call.lane)} `), `${figure(call.ms)} ms`)))),
    ...detail || hitch?.unfinished ? [] : [paragraph('hint', 'The page of a long capture has the details of its worst '
      + `hitches and of some other frames. For this one: drawprof report FILE --frame ${openFrame}`)]);
}

// A range that lacks the open frame opens its worst hitch, or else its middle frame.
function showInspector() {
  const range = rangeAround();
  const hitches = hitchesIn(range);
  const isInRange = (openFrame >= range.firstFrame && openFrame < range.endFrame && openFrame !== freeze?.frame)
    || hitches.includes(hitchesByFrame.get(openFrame));
  if (openFrame === null || !(selection.around || isInRange)) {
    openFrame = hitches[0]?.frame ?? points.frame[pointAt((range.from + range.to) / 2)];
  }
  if (listedRange !== range) listHitches(listedRange = range);
  for (const button of byId('hitch-list').querySelectorAll('[data-frame]')) {
    button.setAttribute('aria-current', Number(button.dataset.frame) === openFrame);
  }
  showOpenFrame();
}
