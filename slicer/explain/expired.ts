// Where a slice depends on steps that a moving window has dropped.
import type { Problem } from '../../support/problem.ts';
import { FIRST_SITE } from '../../trace/format.ts';
import type { Trace } from '../../trace/trace.ts';
import { CONTROL, type Closure } from '../closure/backward.ts';
import { Marks } from '../closure/marks.ts';
import type { Finding } from '../criteria/criterion.ts';
import type { Expired } from '../result.ts';

export function expiredIn({ sites }: Trace, closures: Closure[], findings: Finding[]): Expired[] {
  const found = new Map<string, Expired>();
  const add = (entry: Expired): unknown => found.set(JSON.stringify(entry), entry);
  for (const closure of closures) {
    const { stream } = closure;
    const gap = stream.notesOf('window').at(0)?.expired ?? 0;
    if (gap === 0 || closure.needs.at(gap) === 0) continue;
    /** The gap, and the synthetic steps that lead to it. */
    const lost = new Marks(stream.words.length);
    lost.add(gap, 1);
    closure.forEachStep((step) =>
      closure.forEachDependence(step, (from, _, input) => {
        if (lost.at(from) === 0) return;
        if (stream.siteOf(step) < FIRST_SITE) return lost.add(step, 1);
        const { file, site } = sites[stream.siteOf(step)]!;
        const expression = file.quote(site.inputs[input]?.at(-1) ?? site.target ?? site.span);
        add({ file: file.path, line: site.lines[0], expression, kind: input === CONTROL ? 'control' : 'data' });
      }),
    );
    for (const step of closure.sent) {
      const { file, site } = (lost.at(step) !== 0 && sites[stream.siteOf(stream.ownStep(step))]) || {};
      if (file && site) add({ file: file.path, line: site.lines[0], expression: file.quote(site.span), kind: 'data' });
    }
    for (const { file, line, expression, roots } of findings.filter((each) => each.stream === stream))
      if (roots.some((root) => lost.at(Math.abs(root)) !== 0)) add({ file: file.path, line, expression, kind: 'data' });
  }
  return [...found.values()];
}

export function expiredWarning([{ file, line, expression }, ...more]: Expired[]): Problem {
  const others = more.length > 0 ? ` and ${more.length} more depend` : ' depends';
  return {
    code: 'older-than-window',
    message: `\`${expression}\` at ${file}:${line}${others} on steps that are older than the window`,
    help: 'To see those, record with a larger `{ keepLast }`, or take the snapshot sooner.',
  };
}
