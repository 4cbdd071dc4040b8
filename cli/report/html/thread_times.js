// A thread's stages and the cost of a draw over a period. This follows analysis/model/app_time.c,
// and cli/tables/stage_rows.c and draw_rows.c, which give the reasons. Times are nanoseconds.

const STAGES = rowNames.stage;
const stageNumber = name => STAGES.findIndex(stage => stage.name === name);
const laneName = lane => shown(data.lanes[lane][0]);
const laneTid = lane => data.lanes[lane][1];

function stageSum(period, thread, stage, isLight) {
  const row = thread * STAGES.length + stage;
  const own = period.sums.row(period.scope === 'all' ? 'slice_stage' : 'frame_stage', period.scope, row);
  const [bySlice, inAll] = [period.scope, 'all'].map(scope => period.sums.row('slice_stage', scope, row));
  const timedOf = slices => slices.count - slices.untimed;
  const timed = timedOf(bySlice) ? bySlice : inAll;
  let leadIns = timedOf(timed) && own.count;
  if (period.scope === 'all' || isLight) leadIns = Math.min(timedOf(bySlice), own.count);
  return {
    count: own.count,
    ns: own.ns,
    draws: own.count + own.more_draws,
    sampled: isLight && !STAGES[stage].slow,
    leadIns,
    leadInNs: leadIns && leadIns * timed.lead_in_ns / timedOf(timed),
  };
}

// By tid, what samples say of the time in `app`, and of where the thread was blocked.
function sampledTimes(period) {
  return getOrAdd(period.sums.known, `sampled ${period.scope}`, () => {
    const threads = new Map();
    const threadOf = tid => getOrAdd(threads, tid,
      () => ({ claims: new Map(), restRunning: 0, inApp: 0, inCalls: 0 }));
    for (const [row, { us }] of rowsOf(period, 'block')) {
      const [tid, isInCalls] = rowNames.block[row];
      threadOf(tid)[isInCalls ? 'inCalls' : 'inApp'] += 1000 * us;
    }
    for (const [row, { us }] of rowsOf(period, 'rule').filter(([, time]) => time.us)) {
      const [tid, isBlocked, name] = rowNames.rule[row];
      const running = isBlocked ? 0 : 1000 * us;
      if (name === null) {
        threadOf(tid).restRunning += running;
        continue;
      }
      const claim = getOrAdd(threadOf(tid).claims, name, () => ({ name, ns: 0, running: 0 }));
      claim.ns += 1000 * us;
      claim.running += running;
    }
    return threads;
  });
}

function splitApp(thread, { inApp: sampledInApp = 0, inCalls: sampledInCalls = 0 }) {
  const { app, wall, runnable, stages } = thread;
  const calls = Math.max(wall - app - sum(stages.map((each, i) => (STAGES[i].waits ? each.ns : 0))), 0);
  const working = Math.max(thread.running - thread.spinning, 0);
  const offCore = Math.max(app + calls - working, 0);
  let [inApp, inCalls] = [Math.min(sampledInApp, app), Math.min(sampledInCalls, calls)];
  const unseen = Math.max(offCore - runnable - inApp - inCalls, 0);
  const readback = Math.max(stages[stageNumber('readback')].ns - inCalls, 0);
  const guess = calls - inCalls > app - inApp ? Math.min(unseen, calls - inCalls)
    : Math.max(Math.min(unseen, readback), unseen - (app - inApp));
  inCalls += guess;
  inApp = Math.min(inApp + unseen - guess, app, offCore, thread.blocked);
  const awake = app - inApp + calls - inCalls;
  return { appRunning: (app - inApp) * (awake > working ? working / awake : 1), appBlocked: inApp };
}

function claimsOf({ claims = new Map(), restRunning = 0 }, app) {
  const all = app ? [...claims.values()] : [];
  const claimed = sum(all.map(claim => claim.ns));
  const share = claimed > app ? app / claimed : 1;
  return {
    claims: all.map(({ name, ns, running }) => ({ name, ns: ns * share, running: running * share })),
    restRunning: Math.min(restRunning, Math.max(app - claimed, 0)),
  };
}

const wholeLeadIn = stage => stage.leadIns && stage.leadInNs * stage.count / stage.leadIns;

function takeSleepOffLeadIns({ stages, app, appBlocked }) {
  const awake = Math.max(app - (appBlocked || 0), 0);
  let sleep = sum(stages.map(wholeLeadIn)) - awake;
  if (!(sleep > 0.05 * awake)) return;
  const leastBy = (list, weigh) => list.reduce((best, each) => (weigh(each) < weigh(best) ? each : best));
  for (let i = 0; i < stages.length && sleep >= 1; i++) {
    const holding = stages.filter(stage => wholeLeadIn(stage) >= 0.9 * sleep);
    const sleeper = holding.length ? leastBy(holding, stage => wholeLeadIn(stage) * stage.count)
      : leastBy(stages, stage => -wholeLeadIn(stage));
    const ns = wholeLeadIn(sleeper);
    if (!ns) return;
    sleeper.leadInNs *= 1 - Math.min(ns, sleep) / ns;
    sleep -= Math.min(ns, sleep);
  }
}

function threadTimes(period) {
  return getOrAdd(period.sums.known, `threads ${period.scope}`, () => rowsOf(period, 'thread').map(([index, time]) => {
    const lane = rowNames.thread[index];
    const stages = STAGES.map((_, stage) => stageSum(period, index, stage, time.light > 0));
    const [running, runnable] = [time.no_running ? NaN : time.running, time.no_runnable ? NaN : time.runnable];
    const thread = {
      ...time, lane, stages, running, runnable,
      blocked: Math.max(time.wall - running - runnable, 0),
      app: Math.max(time.wall - sum(stages.map(stage => stage.ns)), 0),
    };
    const sampled = sampledTimes(period).get(laneTid(lane)) ?? {};
    Object.assign(thread, splitApp(thread, sampled), claimsOf(sampled, thread.app));
    takeSleepOffLeadIns(thread);
    return thread;
  }));
}

// Rates are per second of the thread's own life.
function stageRows(period, thread) {
  const life = { ...period, seconds: thread.wall / 1e9 };
  const row = (name, ns, sampled, number = NaN) => costRow(life, number, ns, { lane: thread.lane, name, sampled });
  const hasRules = thread.claims.length > 0;
  const app = Math.max(thread.app - sum(thread.claims.map(claim => claim.ns)), 0);
  const running = Math.min(hasRules ? thread.restRunning : thread.appRunning, app);
  const isSampled = hasRules || thread.light > 0;
  return [
    ...thread.stages.flatMap((stage, i) => (
      stage.count || stage.ns ? [row(STAGES[i].name, stage.ns, stage.sampled, stage.count)] : [])),
    ...thread.claims.map(claim => ({ ...row(claim.name, claim.ns, true), isRule: true })),
    ...Number.isNaN(running) ? [row('app', app, isSampled)]
      : [row('app running', running, isSampled), row('app waiting', app - running, isSampled)],
  ];
}

// The stages that rules find in the threads that make no API calls.
function otherThreadRows(period) {
  const callers = new Set(rowNames.thread);
  return data.lanes.flatMap(([, tid], lane) => {
    const claims = callers.has(lane) ? [] : [...sampledTimes(period).get(tid)?.claims.values() ?? []];
    return claims.some(claim => claim.running)
      ? claims.map(({ name, ns }) => costRow(period, NaN, ns, { lane, name, sampled: true })) : [];
  });
}

function drawCost(name, stages, draws) {
  const [calls, ns, leadIns, leadInNs] = ['count', 'ns', 'leadIns', 'leadInNs'].map(
    field => sum(stages.map(stage => stage[field])));
  return {
    name,
    calls: ratio(calls, draws),
    us: ratio(ns / 1000, draws),
    sampled: stages.some(stage => stage.sampled && stage.count),
    leadInUs: 2 * leadIns >= calls ? ratio(wholeLeadIn({ count: calls, leadIns, leadInNs }) / 1000, draws) : NaN,
  };
}

function drawCosts(sums) {
  const recordedIn = period => sum(threadTimes(period).map(thread => thread.stages[stageNumber('draw')].draws));
  const shownIn = period => sums.row('frames', period.scope).draws;
  let period = periodOfFrames(sums, 'ordinary');
  if (!recordedIn(period) && !shownIn(period)) period = periodOfRun(sums);
  const draws = shownIn(period) > 2 * recordedIn(period) ? shownIn(period) : recordedIn(period);
  if (!data.counts_draws || !draws) return { period, rows: [] };

  const threads = threadTimes(period);
  const used = STAGES.map((stage, i) => ({ ...stage, sums: threads.map(thread => thread.stages[i]) }))
    .filter(stage => !stage.waits && stage.sums.some(each => each.count || each.ns));
  const rules = new Map();
  for (const { name, running } of threads.flatMap(thread => thread.claims)) {
    if (running) rules.set(name, (rules.get(name) ?? 0) + running);
  }
  return {
    period,
    whole: drawCost('', used.flatMap(stage => stage.sums), draws),
    rows: [...used.map(stage => drawCost(stage.name, stage.sums, draws)),
      ...[...rules].map(([name, ns]) => ({ name: `app: ${name}`, us: ns / 1000 / draws, sampled: true }))],
  };
}
