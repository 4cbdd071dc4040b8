// The section of functions: its switches, the table, which a search makes a list of matches in all
// threads, and the callers, callees and lines of the one that is chosen.

const SHARES_SHOWN = 8;

const functionView = { roots: [], chosen: null, frame: null };

function functionRows() {
  const { times, usual, query, root } = flame;
  const msOf = (values, ids) => ids.reduce((total, id) => total + values[id], 0) / 1000;
  const growthOf = (part, ids) => (usual ? sum(ids.map(id => countedUs(times[part], id) - countedUs(usual[part], id))) / 1000 : NaN);
  const rows = [];
  threadFunctions.forEach(({ code, root: own, own: ownIds, outermost }, key) => {
    if (query ? !isMatch(code) : root.id && own !== root) return;
    const [total, blocked] = [msOf(times.total.running, outermost), msOf(times.total.blocked, outermost)];
    if (!total && !((flame.waits || query) && blocked)) return;
    rows.push({
      key, code, total, blocked,
      root: own,
      name: code.name,
      module: code.module,
      thread: query || !root.id ? laneName(own.lane) : '',
      self: msOf(times.self.running, ownIds),
      both: total + blocked,
      selfGrowth: growthOf('self', ownIds),
      totalGrowth: growthOf('total', outermost),
      isChosen: code === functionView.chosen,
    });
  });
  return rows;
}

// The samples of a call may lack its name, or there may be none.
function matchingCalls() {
  const calls = selection.frame ? [] : callRows(periodOfSlices(selection.sums))
    .filter(call => call.name.toLowerCase().includes(flame.query)).sort((a, b) => b.ms - a.ms);
  return calls.length ? `Among the API calls: ${calls.slice(0, 3).map(
    call => `${shown(call.name)} takes ${figure(call.msPerSecond)} ms a second`).join(', ')}.` : '';
}

function showFunctionTable(staysScrolled = false) {
  const rows = functionRows();
  const threads = new Set(rows.map(row => row.root)).size;
  const kindOf = field => (field === (flame.query ? 'both' : flame.usual ? 'selfGrowth' : 'self') ? 'bar' : 'figure');
  const times = [['Self ms', 'self'], ['Total ms', 'total'], ['Blocked ms', 'blocked'],
    ...flame.query ? [['Sum ms', 'both']] : [['Self growth', 'selfGrowth'], ['Total growth', 'totalGrowth']]];
  showTable(byId('function-table'), {
    title: flame.query ? 'Matches' : flame.usual ? 'Growth' : 'Functions',
    colour: 'cpu',
    columns: [['Function', 'text', 'name'], THREAD_COLUMN, ...times.map(([heading, field]) => [heading, kindOf(field), field])],
    rows,
    staysScrolled,
    empty: flame.query ? `No sampled function matches, in any thread. ${matchingCalls()}` : '',
    notes: [flame.query && `${counted(rows.length, 'match', 'matches')} in ${counted(threads, 'thread', 'threads')}. ${matchingCalls()}`],
    choose(row) {
      if (flame.query) turnTo(row.root, row.blocked > row.total);
      functionView.chosen = row.code;
      keepingFocus(() => showFunctions(true));
    },
  });
}

function shareList(title, shares, describe) {
  const sorted = [...shares.values()].sort((a, b) => b.running + b.blocked - a.running - a.blocked);
  const rows = sorted.slice(0, SHARES_SHOWN).map(time => line(describe(time.key), span('', timeWords(time))));
  if (sorted.length > SHARES_SHOWN) rows.push(paragraph('hint', `and ${count(sorted.length - SHARES_SHOWN)} more`));
  return rows.length ? element('div', { className: 'shares' }, ...titled(title, rows)) : '';
}

const timeWords = ({ running = 0, blocked = 0 } = {}) => present([(running || !blocked) && `${figure(running / 1000)} ms`,
  blocked && `${figure(blocked / 1000)} ms blocked`]).join(' + ');

function showFunctionDetail() {
  const code = functionView.chosen;
  markInFlame(code ?? undefined);
  if (!code) {
    byId('function-detail').replaceChildren(paragraph('hint', 'Choose a function for its callers, callees and source lines.'));
    return;
  }
  const { all, threads, callers, callees, lines } = functionDetail(code, flame.times);
  const link = other => element('button', {
    type: 'button',
    className: 'code link',
    onclick() {
      chooseFunction(other);
      byId('function-detail').querySelector('h3').focus({ preventScroll: true });
    },
  }, other.name);
  const hasLines = [...lines.keys()].some(Boolean);
  const noLine = data.stacks.lacks_lines ? 'no line, or too thin for the page' : 'no line';
  byId('function-detail').replaceChildren(
    element('h3', { className: 'code', tabIndex: -1 }, code.name),
    paragraph('quiet', present([code.module, `total ${timeWords(all.get('total'))}`, `self ${timeWords(all.get('self'))}`]).join(' · ')),
    shareList('Callers', callers, link), shareList('Callees', callees, link),
    hasLines ? shareList('Source lines', lines, place => span(place ? 'code' : 'quiet', place ?? noLine)) : '',
    threads.size > 1 ? shareList('Threads', threads, lane => span('', laneName(lane))) : '',
    hasLines || !all.size ? '' : paragraph('hint', ...prose(data.stacks.lacks_lines
      ? 'It has no source lines, or they are too thin for the page; --function has all.'
      : 'It has no source lines. Those need debug information: see --debug-dir.')));
}

function chooseFunction(code) {
  functionView.chosen = code;
  showFunctionTable(true);
  showFunctionDetail();
}

function turnTo(root, withWaits) {
  byId('flame-thread').selectedIndex = functionView.roots.indexOf(root);
  byId('flame-waits').checked ||= withWaits;
}

const findRoot = tid => functionView.roots.find(({ id, lane }) => id && laneTid(lane) === tid);
const findFunction = (name, tid) => threadFunctions.find(({ code, root }) => code.name === name && laneTid(root.lane) === tid);

// What grew may also be a whole library, and then no function is chosen.
function turnToGrown({ name, tid, blocked }) {
  if (!findRoot(tid)) return;
  byId('flame-waits').checked = false;
  turnTo(findRoot(tid), blocked);
  functionView.chosen = findFunction(shown(name), tid)?.code ?? null;
}

function goToGrown(grown) {
  turnToGrown(grown);
  showFunctions();
  byId('flame').scrollIntoView();
}

// A hitch opens on the thread that grew most, with its waits if those grew.
function followSelection() {
  const number = selection.frame?.number;
  const [grown] = number === functionView.frame ? [] : hitchesByFrame.get(number)?.functions ?? [];
  if (grown) turnToGrown(grown);
  functionView.frame = number;
  showFunctions();
}

function showFunctions(staysScrolled = false) {
  const [stalls, waits, isBottomUp, compares] = ['stalls', 'waits', 'bottom-up', 'usual'].map(name => byId(`flame-${name}`).checked);
  const root = functionView.roots[byId('flame-thread').selectedIndex];
  if (root !== flame.root || isBottomUp !== flame.isBottomUp) flame.zoom = flame.cursor = [];
  if (flame.selection !== selection || flame.stalls !== stalls) flame.times = selectedTimes(selection, stalls);
  const usual = usualTimes(selection);
  byId('flame-usual').parentNode.hidden = !usual || stalls;
  Object.assign(flame, {
    selection, root, stalls, waits, isBottomUp,
    usual: compares && !stalls ? usual : null,
    query: byId('flame-search').value.trim().toLowerCase(),
  });
  drawFlame();
  showFunctionTable(staysScrolled);
  showFunctionDetail();
}

// The thread that is the limit comes first, or else the one that draws most.
function setUpFunctions() {
  if (treeNodes.length === 1) {
    leaveEmpty(byId('flame'), 'Not measured: the capture has no stack samples.');
    return () => {};
  }
  const { running } = selectedTimes(selection, false).total;
  const rank = ({ lane }) => 2 * (laneTid(lane) === data.verdicts.tid) + (laneTid(lane) === data.stages[0]?.tid);
  const threads = treeNodes[0].children.toSorted((a, b) => rank(b) - rank(a) || running[b.id] - running[a.id]);
  functionView.roots = [treeNodes[0], ...threads];
  byId('flame-thread').append(element('option', {}, 'All threads'),
    ...threads.map(({ lane }) => element('option', {}, `${laneName(lane)} (${laneTid(lane)})`)));
  byId('flame-controls').oninput = () => showFunctions();
  byId('flame-controls').onsubmit = event => event.preventDefault();
  setUpFlame();
  onSelection(followSelection);
  return () => {
    byId('flame-controls').reset();
    byId('flame-thread').selectedIndex = 1;
    flame.zoom = flame.cursor = [];
    functionView.chosen = null;
  };
}
