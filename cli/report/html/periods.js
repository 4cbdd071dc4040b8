// The time that a table covers, and its rows. This follows cli/tables/period.c and cost_rows.c.

const periodOfRun = sums => (
  { sums, scope: 'all', seconds: sums.row('time', 'all').ns / 1e9, frames: NaN });

function periodOfFrames(sums, scope = 'steady') {
  const { count: frames, ns } = sums.row('frames', scope);
  return frames ? { sums, scope, seconds: ns / 1e9, frames } : periodOfRun(sums);
}

function periodOfSlices(sums) {
  const { ns, frame_millionths: frames } = sums.row('slices', 'steady');
  return ns ? { sums, scope: 'steady', seconds: ns / 1e9, frames: frames / 1e6 } : periodOfRun(sums);
}

function costRow(period, number, ns, more) {
  return {
    ms: ns / 1e6,
    msPerSecond: ratio(ns / 1e6, period.seconds),
    msPerFrame: ratio(ns / 1e6, period.frames),
    perSecond: ratio(number, period.seconds),
    usEach: ratio(ns / 1e3, number),
    ...more,
  };
}

const rowsOf = (period, kind) => [...period.sums.rows(kind, period.scope)];

function callRows(period) {
  return rowsOf(period, 'call').filter(([, call]) => call.count || call.ns).map(([row, call]) => {
    const [name, stage] = rowNames.call[row];
    return costRow(period, call.count, call.ns,
      { name, stage: rowNames.stage[stage].name, sampled: call.sampled > 0 });
  });
}

// Statistics are recorded by slice, so they are brought to the period by the pass's count.
function passRows(period) {
  const { scope } = periodOfSlices(period.sums);
  return rowsOf(period, 'pass').filter(([label]) => rowNames.pass[label]).map(([label, pass]) => {
    const counters = period.sums.row('statistics', scope, label);
    const fragments = counters.no_fragments ? NaN : counters.fragments;
    return costRow(period, pass.count, pass.ns, {
      name: rowNames.pass[label][0],
      kind: rowNames.pass[label][1],
      longestMs: pass.count ? pass.longest_ns / 1e6 : NaN,
      fragmentsPerSecond: ratio(fragments, counters.passes) * ratio(pass.count, period.seconds),
      overdraw: counters.no_pixels ? NaN : ratio(fragments, counters.pixels),
    });
  });
}

const pipelineNames = pipeline => (
  { pipeline, hash: data.pipelines[pipeline][0], name: data.pipelines[pipeline][1] });

function pipelineRows(period) {
  return rowsOf(period, 'pipeline').filter(([, draws]) => draws.count).map(
    ([row, draws]) => costRow(period, draws.count, draws.ns, pipelineNames(row)));
}

function zonePath(zone) {
  const [name, parent] = rowNames.zone[zone];
  return parent < 0 ? name : `${zonePath(parent)}/${name}`;
}

function zoneRows(period) {
  const totals = new Map();
  for (const [row, { ns }] of rowsOf(period, 'zone')) {
    for (let zone = row; zone >= 0; zone = rowNames.zone[zone][1]) {
      totals.set(zone, (totals.get(zone) ?? 0) + ns);
    }
  }
  return [...totals].map(([row, totalNs]) => {
    const zone = period.sums.row('zone', period.scope, row);
    return costRow(period, zone.count, Math.max(zone.ns - zone.exact_api_ns - zone.sampled_api_ns, 0), {
      name: zonePath(row),
      sampled: zone.sampled_api_ns > 0,
      totalMsPerSecond: ratio(totalNs / 1e6, period.seconds),
    });
  });
}

function hitchGroups(sums) {
  return [...sums.rows('hitch', 'all')].map(([cause, group]) => (
    { cause: rowNames.hitch[cause], count: group.count, excessMs: group.excess_us / 1000 }));
}
