// Reads the events of each traced test out of its steps.
import type { Event, Run } from '../spectrum/mining/run.ts';
import type { Statements } from '../spectrum/statements.ts';
import { once } from '../support/once.ts';
import { FIRST_STEP, type StepId } from '../trace/format.ts';
import type { Recording } from '../trace/recording.ts';
import type { Test } from '../trace/tests/results.ts';
import type { Stream } from '../trace/trace.ts';

/** Of a test that takes more steps, only the first count. */
const MOST_EVENTS = 20_000;
/** A value that is made of very many, such as a sum over a list, has only the definitions among so many steps behind it. */
const MOST_VISITED = 32;
/** These only pass a value on, and are left out of a trace once it stops keeping values. */
const PASSING_ON = /^(read|argument|parameter|watch)$/;

export function runsOf(recording: Recording, statements: Statements, tests: Test[]): Run[] {
  const { sites } = recording.trace;
  const indexes = once(() =>
    sites.map((each) =>
      each && !PASSING_ON.test(each.site.kind) ? statements.around(each.file.path, each.site.span)?.index : undefined,
    ),
  );

  function definitionsOf(stream: Stream, step: StepId): number[] {
    const [found, behind] = [new Set<number>(), stream.inputsOf(step)];
    for (let i = 0; i < Math.min(behind.length, MOST_VISITED); i++) {
      const from = Math.abs(behind[i]);
      if (from < FIRST_STEP) continue;
      const [index, kind] = [indexes()[stream.siteOf(from)], sites[stream.siteOf(from)]?.site.kind];
      if (index !== undefined) found.add(index);
      else if (kind === undefined || PASSING_ON.test(kind))
        behind.push(...stream.inputsOf(from).slice(0, MOST_VISITED));
    }
    return [...found].sort((a, b) => a - b);
  }

  function eventsOf({ stream: name, key, early }: Test): Event[] {
    const stream = recording.streamNamed(name)!;
    const events: Event[] = [];
    const decisions = new Map<StepId, Event>();
    function add(step: StepId, site: number): void {
      const index = indexes()[site];
      if (index === undefined || events.length >= MOST_EVENTS) return;
      const governor = decisions.get(Math.abs(stream.controlOf(step)));
      if (governor?.outcome === 0) governor.outcome = site;
      const event: Event = { index, site, governor, definitions: () => definitionsOf(stream, step) };
      if (sites[site]!.site.kind === 'predicate') decisions.set(step, Object.assign(event, { outcome: 0 }));
      events.push(event);
    }
    for (const [from, to] of key === '' ? [[0, Infinity]] : early.spans) stream.forEachStep(add, from, to);
    return events;
  }
  return tests.map((test) => ({ failed: test.failure !== undefined, events: () => eventsOf(test) }));
}
