// While tests are traced, whyslice's own thread is idle. It uses that time to parse the sources that the trace is
// expected to have, as a slice needs facts about them that take about as long to work out as the run itself.
import path from 'node:path';
import { setImmediate as turn } from 'node:timers/promises';
import { factsOf } from '../../slicer/facts.ts';
import type { CountedSource } from '../../trace/counters.ts';
import type { Facts } from '../../trace/facts.ts';
import type { Source } from '../../trace/format.ts';
import type { Test } from '../../trace/tests/results.ts';
import { Trace } from '../../trace/trace.ts';
import type { Recorder } from '../record.ts';
import { resolveModule } from '../server/resolve.ts';
import type { Survey } from './survey.ts';

/** What a trace is for. A story needs the scopes of variables too. */
export type Use = 'slices' | 'story';

/** Less text than this is parsed too quickly for a wrong guess to be worth the risk. */
const LEAST_BYTES = 30_000;

/** A statement that is indented may be the field of a class. */
const countsAsItLoads = ({ statements, text }: CountedSource): boolean =>
  statements.some(
    ({ owner, span: [start] }) => owner === undefined && !/[ \t]/.test(text[text.lastIndexOf('\n', start) + 1]),
  );

/**
 * The files that these tests had loaded in the survey. One that only declares things is known by its importer. If their process
 * had other files of tests too, as under Mocha, it gives only what their own files import, as a repeat may leave those out.
 */
export function filesLoadedBy(cwd: string, survey: Survey, tests: Test[]): CountedSource[] {
  const lists = new Set(
    tests.flatMap(({ setUp, enclosing, early, late }) => [...setUp, ...enclosing, ...early.counts, ...late.counts]),
  );
  const raised = new Set([...lists].flatMap((pairs) => pairs.filter((_, i) => i % 2 === 0)));
  const hasRun = ({ statements }: CountedSource): boolean => statements.some(({ counter }) => raised.has(counter));
  const counted = new Map(survey.counted.map((source) => [path.resolve(cwd, source.path), source]));
  const filesOf = (some: Test[]): CountedSource[] => some.flatMap(({ file }) => counted.get(file ?? '') ?? []);
  const own = new Set(filesOf(tests));
  const isShared = filesOf(survey.tests).some((source) => !own.has(source) && hasRun(source));
  const loaded = isShared ? own : new Set(survey.counted.filter(hasRun));
  for (const { path: name, imports } of loaded) {
    for (const specifier of imports) {
      const imported = counted.get(resolveModule(specifier, path.resolve(cwd, name)) ?? '');
      if (imported !== undefined && (hasRun(imported) || !countsAsItLoads(imported))) loaded.add(imported);
    }
  }
  return [...loaded];
}

const sizeOf = (files: CountedSource[]): number => files.reduce((sum, { text }) => sum + text.length, 0);
const withSites = (sources: Source[]): Source[] => sources.filter(({ sites }) => sites.length > 0);

const latest = new WeakMap<Recorder, { sources: Source[]; facts: Facts }>();

/** They serve a later trace of the recorder only if that has just the same sources, as each bears on the facts of the others. */
export function factsFor(recorder: Recorder, loaded: Source[]): Facts {
  const [known, sources] = [latest.get(recorder), withSites(loaded)];
  if (known?.sources.length === sources.length && known.sources.every((each, i) => each === sources[i]))
    return known.facts;
  const facts = factsOf(new Trace(sources, [], { exitCode: null, signal: null }));
  latest.set(recorder, { sources, facts });
  return facts;
}

/** For the `run` that traces these tests. An error is dropped, as it comes again where the facts are needed. */
export function foresee(recorder: Recorder, survey: Survey, tests: Test[], run: Promise<unknown>, use: Use): void {
  const { cwd } = recorder.job;
  let isOver = false;
  async function workOut(): Promise<void> {
    // The run's process starts first.
    await turn();
    const files = sizeOf(survey.counted) >= LEAST_BYTES ? filesLoadedBy(cwd, survey, tests) : [];
    if (sizeOf(files) < LEAST_BYTES) return;
    // In one order, their sites get the same ids each time, and the runner finds its own work on them in the cache.
    const sources = withSites(await recorder.server.foresee(files.map((file) => path.resolve(cwd, file.path)).sort()));
    if (isOver || sources.length === 0) return;
    const facts = factsFor(recorder, sources);
    facts.of(sources[0].firstSite);
    await turn();
    if (!isOver && use === 'story') facts.scopes();
  }
  run.finally(() => (isOver = true)).catch(() => {});
  workOut().catch(() => {});
}
