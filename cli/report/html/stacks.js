// The call tree, and its times in a selection. A node comes after its parent, and node 0 is above
// the threads. Times are microseconds.

const [ROW_BLOCKED, ROW_IN_STALL, ROWS_OF_STACK] = [1, 2, 4];

const sampledFunctions = data.stacks.functions.map(([name, module, role]) => (
  { name: shown(name), module: shown(data.stacks.modules[module]), isCall: role === 1, isSystem: role === 2 }));

// A thread's root has no function. A node's own time counts for its outline, which is not inlined.
function unpackNodes() {
  const made = [{ id: 0, children: [], lane: -1 }];
  for (const packed = new Unpacker(data.stacks.nodes); !packed.isDone;) {
    const parent = made[made.length - packed.next()];
    const [label, isInlined] = packed.flagged();
    const node = parent.id ? { code: sampledFunctions[label], lane: parent.lane } : { code: null, lane: label };
    Object.assign(node, { id: made.length, parent, isInlined, children: [], outline: isInlined ? parent.outline : node });
    parent.children.push(node);
    made.push(node);
  }
  return made;
}

const treeNodes = unpackNodes();
const sourceLines = [null];
for (const packed = new Unpacker(data.stacks.lines); !packed.isDone;) {
  sourceLines.push({
    parent: sourceLines.length - packed.next(),
    code: sampledFunctions[packed.next()],
    file: data.names[packed.next()],
    line: packed.next(),
  });
}

// The first stacks are the nodes, and the rest have source lines too.
const stacks = [...treeNodes.map(node => ({ node, line: 0 })),
  ...new Unpacker(data.stacks.lined_stacks).rest(packed => ({ node: treeNodes[packed.next()], line: packed.next() }))];
const nodeOfRow = row => stacks[Math.floor(row / ROWS_OF_STACK)].node;
const laneOfRow = row => nodeOfRow(row).lane;

// By stack, by node, and by node with all that it calls.
class StackTimes {
  constructor(fill) {
    const zeros = length => ({ running: new Float64Array(length), blocked: new Float64Array(length) });
    Object.assign(this, { ofStack: zeros(stacks.length), self: zeros(treeNodes.length), total: {} });
    fill((stack, state, us) => {
      this.ofStack[state][stack] += us;
      this.self[state][stacks[stack].node.id] += us;
    });
    for (const state of ['running', 'blocked']) {
      const total = this.self[state].slice();
      for (let id = treeNodes.length - 1; id > 0; id--) total[treeNodes[id].parent.id] += total[id];
      this.total[state] = total;
    }
  }
}

function selectedTimes({ sums, frame }, stallsOnly) {
  return new StackTimes(add => {
    const addRow = (row, us) => (!stallsOnly || row & ROW_IN_STALL)
      && add(Math.floor(row / ROWS_OF_STACK), row & ROW_BLOCKED ? 'blocked' : 'running', us);
    if (!frame) sums.visit('stack', 'all', (row, [us]) => addRow(row, us));
    for (const sample of frame?.events?.samples ?? []) addRow(sample.row, Math.round(1e6 * overlapOf(sample, frame)));
  });
}

// Of the mean frame that a hitch is compared with, or null.
function usualTimes({ frame }) {
  const { usual, usualFrames } = frame?.events ?? {};
  return usualFrames ? new StackTimes(add => usual.forEach(({ stack, running, blocked }) => {
    add(stack, 'running', running / usualFrames);
    add(stack, 'blocked', blocked / usualFrames);
  })) : null;
}

// A function in a thread. A stack counts once for its total, however often it holds it.
function listThreadFunctions() {
  const rows = [];
  for (const root of treeNodes[0].children) {
    const [byCode, open] = [new Map(), new Map()];
    for (const pending = [...root.children]; pending.length;) {
      const node = pending.pop();
      if (node.leaves) {
        open.set(node.leaves, open.get(node.leaves) - 1);
        continue;
      }
      const rowOf = ({ code }) => getOrAdd(byCode, code, () => ({ code, root, own: [], outermost: [] }));
      if (!open.get(node.code)) rowOf(node).outermost.push(node.id);
      if (node.outline.code) rowOf(node.outline).own.push(node.id);
      open.set(node.code, (open.get(node.code) ?? 0) + 1);
      pending.push({ leaves: node.code });
      for (const child of node.children) pending.push(child);
    }
    for (const row of byCode.values()) rows.push(row);
  }
  return rows;
}

const threadFunctions = listThreadFunctions();

// Over all threads, as analysis/model/function_detail.h describes it.
function functionDetail(code, times) {
  const calls = [{}];
  for (const node of treeNodes.slice(1)) {
    const above = calls[node.parent.id];
    if (node.code === code) calls.push({ outermost: above.outermost ?? node, isOwn: true });
    else if (!above.outermost || (above.callee && !above.isOwn)) calls.push(above);
    else calls.push({ outermost: above.outermost, callee: above.callee ?? node, isOwn: node.isInlined });
  }
  const places = [null];
  for (const line of sourceLines.slice(1)) {
    places.push(line.code === code ? `${shown(line.file)}:${line.line}` : places[line.parent]);
  }

  const detail = { all: new Map(), threads: new Map(), callers: new Map(), callees: new Map(), lines: new Map() };
  stacks.forEach(({ node, line }, stack) => {
    const { outermost, callee, isOwn } = calls[node.id];
    const [running, blocked] = [times.ofStack.running[stack], times.ofStack.blocked[stack]];
    if (!outermost || !(running + blocked)) return;
    const add = (list, key) => {
      const time = getOrAdd(detail[list], key, () => ({ key, running: 0, blocked: 0 }));
      time.running += running;
      time.blocked += blocked;
    };
    add('all', 'total');
    add('threads', node.lane);
    add('lines', places[line]);
    if (isOwn) add('all', 'self');
    if (outermost.parent.code) add('callers', outermost.parent.code);
    if (callee) add('callees', callee.code);
  });
  return detail;
}
