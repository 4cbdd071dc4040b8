// The sums of any range of steps. analysis/outline/steps.h says which entry counts in which.

const SCOPE_BITS = { all: 1, steady: 2, ordinary: 4 };
const WHOLE_SLICE = 8;
const rowNames = data.sums.rows;

const steps = new Unpacker(data.sums.steps.packed).rest(packed => ({
  start: packed.next() / 1e9, option: packed.next() / 1e9, firstFrame: packed.next(),
}));
const stepEdges = [...steps.map(step => clamp(step.start, data.start_s, data.end_s)), data.end_s];

function unpackKind({ fields, maximum, packed: text }) {
  const packed = new Unpacker(text);
  const room = Math.ceil(text.length / (fields.length + 1));
  const kind = {
    fields,
    maximum,
    series: [],
    sliceSteps: new Uint16Array(room),
    frameSteps: new Uint16Array(room),
    scopes: new Uint8Array(room),
    values: new Float64Array(room * fields.length),
  };
  for (let entry = 0; !packed.isDone;) {
    const series = { row: packed.next(), first: entry, end: entry + packed.next() };
    kind.series.push(series);
    for (let step = 0, rest = 0; entry < series.end; entry++) {
      const lead = packed.next();
      step += lead >> 1;
      if (lead & 1) rest = packed.next();
      kind.sliceSteps[entry] = step;
      kind.frameSteps[entry] = step + (rest >> 4);
      kind.scopes[entry] = rest & 15;
      for (let i = 0; i < fields.length; i++) kind.values[entry * fields.length + i] = packed.next();
    }
  }
  return kind;
}

const sumKinds = Object.fromEntries(
  Object.entries(data.sums.kinds).map(([name, kind]) => [name, unpackKind(kind)]));
const namedFields = (kind, values) => Object.fromEntries(
  kind.fields.map((field, i) => [field, values[i] ?? 0]));

// With `isTotal` no frame is steady, so that tables are of all the time, as for start-up.
class RangeSums {
  constructor(first, end, isTotal = false) {
    Object.assign(this, { first, end, isTotal, known: new Map() });
  }

  // Calls `take` with each row that has anything, and its fields in order.
  visit(name, scope, take) {
    if (this.isTotal && scope !== 'all') return;
    const { series, sliceSteps, frameSteps, scopes, values, fields, maximum } = sumKinds[name];
    const [bit, width, { first, end }] = [SCOPE_BITS[scope], fields.length, this];
    const ownSteps = scope === 'all' ? sliceSteps : frameSteps;
    const totals = new Float64Array(width);
    for (const { row, first: start, end: stop } of series) {
      let found = false;
      for (let entry = start; entry < stop && sliceSteps[entry] < end; entry++) {
        if (!(scopes[entry] & bit) || ownSteps[entry] < first || ownSteps[entry] >= end
          || (scopes[entry] & WHOLE_SLICE && sliceSteps[entry] < first)) continue;
        if (!found) totals.fill(0);
        found = true;
        for (let i = 0; i < width; i++) {
          const value = values[entry * width + i];
          totals[i] = i === maximum ? Math.max(totals[i], value) : totals[i] + value;
        }
      }
      if (found) take(row, totals);
    }
  }

  // A map from those rows to their fields by name.
  rows(name, scope) {
    return getOrAdd(this.known, `${name} ${scope}`, () => {
      const rows = new Map();
      this.visit(name, scope, (row, values) => rows.set(row, namedFields(sumKinds[name], values)));
      return rows;
    });
  }

  row(name, scope, row = 0) {
    return this.rows(name, scope).get(row) ?? namedFields(sumKinds[name], []);
  }
}

// A map from each key that `keyOf` gives the rows to a field's totals, step by step.
function totalsByStep(name, field, keyOf) {
  const { series, sliceSteps, scopes, values, fields } = sumKinds[name];
  const [totals, offset] = [new Map(), fields.indexOf(field)];
  for (const { row, first, end } of series) {
    const key = keyOf(row);
    const own = key === null ? null : getOrAdd(totals, key, () => new Float64Array(steps.length));
    for (let entry = first; own && entry < end; entry++) {
      if (scopes[entry] & SCOPE_BITS.all) own[sliceSteps[entry]] += values[entry * fields.length + offset];
    }
  }
  return totals;
}
