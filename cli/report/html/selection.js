// What every figure on the page is of: the steps that are in view, or one frame among them.

const WHEEL_REST_MS = 120;

const view = new Axis(data.start_s, data.end_s, followView);
const selectionListeners = [];
const onSelection = listener => selectionListeners.push(listener);

// `frame` is from frameDetail, or null. `lackedFrame` is one that was asked for and is not there.
// `phase` is 'Start-up' or 'The freeze' where that is selected.
let selection = null;
let openFrame = null; // the number of the one in the inspector
let wheelTimer = 0;

function rangeOfSteps(first, end) {
  return {
    sums: new RangeSums(first, end),
    first,
    end,
    isWhole: first === 0 && end === steps.length,
    from: stepEdges[first],
    to: stepEdges[end],
    firstFrame: steps[first].firstFrame,
    endFrame: steps[end]?.firstFrame ?? Infinity,
    frame: null,
  };
}

const stepAt = seconds => clamp(firstAbove(stepEdges, seconds) - 1, 0, steps.length - 1);

function stepsInView() {
  const nearest = seconds => {
    const step = stepAt(seconds);
    return step + (2 * seconds > stepEdges[step] + stepEdges[step + 1]);
  };
  const [first, end] = [nearest(view.from), nearest(view.to)];
  const middle = stepAt((view.from + view.to) / 2);
  return first < end ? rangeOfSteps(first, end) : rangeOfSteps(middle, middle + 1);
}

function select(next) {
  clearTimeout(wheelTimer);
  selection = next;
  selection.inView = [view.from, view.to];
  keepingFocus(() => selectionListeners.forEach(listener => listener()));
  redrawPlots();
}

// A drag moves to the edges of steps, unless that would undo much of it.
function followView(isDragged) {
  clearTimeout(wheelTimer);
  if (!isDragged) {
    wheelTimer = setTimeout(() => select(stepsInView()), WHEEL_REST_MS);
    return;
  }
  const range = stepsInView();
  const shift = Math.abs(range.from - view.from) + Math.abs(range.to - view.to);
  if (shift < (view.to - view.from) / 3) view.set(range.from, range.to);
  select(range);
}

function selectSteps(first, end) {
  view.set(stepEdges[first], stepEdges[end]);
  select(rangeOfSteps(first, end));
}

// The few steady frames that share a step with it would stand for all of it in every rate.
function rangeOfPhase(phase, { start, end }) {
  const [first, last] = [stepAt(start), stepAt(end - 1e-6)];
  return { ...rangeOfSteps(first, last + 1), sums: new RangeSums(first, last + 1, true), isWhole: false, phase };
}

function selectStartUp(end) {
  const range = rangeOfPhase('Start-up', { start: data.start_s, end });
  view.set(range.from, range.to);
  select(range);
}

function selectWholeRun(viewFrom) {
  view.set(viewFrom, view.end);
  select(rangeOfSteps(0, steps.length));
}

// As --from and --to do, it moves both times on to the start of a step.
function selectTimes(from, to) {
  const [first, end] = [from, to].map(seconds => steps.filter(step => step.start < seconds).length);
  if (first < end) selectSteps(first, end);
  else selectSteps(stepAt(from), stepAt(from) + 1);
}

function frameAt(seconds) {
  return freeze && seconds > hitchStart(freeze) ? freeze.frame
    : detailedFrameAt(seconds)?.number ?? points.frame[pointAt(seconds)];
}

function frameSpan(number) {
  const [hitch, point] = [hitchesByFrame.get(number), Math.max(firstAbove(points.frame, number) - 1, 0)];
  if (hitch) return { start: hitchStart(hitch), end: hitch.end_s };
  return frameDetail(number) ?? { start: pointStart(point), end: points.end[point] };
}

// The range around a frame stays, for the list of hitches and for the way back.
const rangeAround = () => selection.around ?? selection;

function leaveFrame() {
  view.set(...selection.around.inView);
  select(selection.around);
}

function selectFrame(number) {
  const { start, end } = frameSpan(number);
  const shift = Math.max(end - view.to, 0) + Math.min(end - view.from - 0.001, 0);
  if (shift && (end < view.from || start >= view.to)) view.set(view.from + shift, view.to + shift);
  const before = rangeAround();
  const isInRange = before.isWhole || (number >= before.firstFrame && number < before.endFrame);
  const around = isInRange ? before : { ...stepsInView(), inView: [view.from, view.to] };
  const frame = frameDetail(number);
  openFrame = number;
  const range = number === freeze?.frame ? rangeOfPhase('The freeze', { start, end }) : rangeOfSteps(stepAt(start), stepAt(end) + 1);
  select({ ...range, isWhole: false, frame, around, lackedFrame: frame ? null : number });
}

function stepFrame(side) {
  if (points.length === 0) return;
  const next = side < 0 ? firstAbove(points.frame, openFrame - 1) - 1 : firstAbove(points.frame, openFrame);
  selectFrame(frameDetail(openFrame + side)?.number ?? points.frame[clamp(next, 0, points.length - 1)]);
}

const optionSeconds = seconds => seconds.toFixed(9).replace(/\.?0+$/, '');

function selectionOptions() {
  if (selection.frame) return `--frame ${selection.frame.number}`;
  const [from, to] = [steps[selection.first].option, steps[selection.end]?.option ?? data.sums.steps.to_s];
  return present([from && `--from ${optionSeconds(from)}`, to && `--to ${optionSeconds(to)}`]).join(' ');
}

function selectionWords() {
  const { frame, from, to, isWhole, lackedFrame, phase } = selection;
  const times = `${from.toFixed(2)} to ${to.toFixed(2)} s`;
  const isPart = data.start_s > 0 || data.sums.steps.to_s !== null;
  if (frame) return [`Frame ${count(frame.number)}`, `${frame.start.toFixed(3)} to ${frame.end.toFixed(3)} s`];
  if (isWhole) return [isPart ? 'All of this report' : 'The whole run', times];
  if (phase) return [phase, `${times}, with all that those steps hold`];
  if (selection.around) {
    return [times, `the page of this long capture lacks the details of frame ${count(lackedFrame)}; `
      + `--frame ${lackedFrame} has them`];
  }
  const stride = data.sums.steps.stride_s;
  const isWider = view.to - view.from < (to - from) * 0.75 && !gapAt((view.from + view.to) / 2);
  return [times, present([stride && `this long capture is summed in steps of ${stride} s`,
    isWider && 'more than is in view, since a step is not divided']).join('; ')];
}

function showSelectionBar() {
  const [title, remark] = selectionWords();
  byId('selection-title').textContent = title;
  byId('selection-remark').textContent = remark;
  byId('selection-command').textContent = `drawprof report FILE ${selectionOptions()}`.trim();
  const range = rangeAround();
  byId('from').value = optionSeconds(steps[range.first].option);
  byId('to').value = optionSeconds(steps[range.end]?.option ?? Math.ceil(100 * data.end_s) / 100);
  byId('leave-frame').hidden = !selection.around;
}

function setUpSelectionBar(reset) {
  onSelection(showSelectionBar);
  byId('selection-form').onsubmit = event => {
    event.preventDefault();
    const [from, to] = [byId('from').valueAsNumber || 0, byId('to').value ? byId('to').valueAsNumber : Infinity];
    selectTimes(Math.min(from, to), Math.max(from, to));
  };
  byId('reset').onclick = reset;
  byId('leave-frame').onclick = leaveFrame;
  addEventListener('keydown', event => {
    if (event.key === 'Escape' && !event.defaultPrevented && event.target.type !== 'search' && selection.around) leaveFrame();
  });
}
