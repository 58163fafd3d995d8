// The conditions on a line that can be forced, with how each came out in a recording.
import { nameOf, userForceOf } from '../predswitch/forces.ts';
import { canBeFlipped, countLike, instancesOf } from '../slicer/criteria/instances.ts';
import { Predicates } from '../slicer/criteria/named-predicates.ts';
import { testInFocus } from '../slicer/criteria/predicates.ts';
import { outcomeOf } from '../slicer/explain/describe.ts';
import { groupBy } from '../support/maps.ts';
import type { Recording } from '../trace/recording.ts';
import { isPredicate } from '../trace/sites.ts';
import type { Moment } from '../trace/trace.ts';

export interface Condition {
  text: string;
  /** What `force` calls all its instances, and the one that is meant. */
  name: string;
  instanceName: string;
  instance: number;
  instances: number;
  /** Of that instance. Nothing if it was not recorded. */
  outcome?: boolean;
  /** The test that its instances are counted in. */
  test?: string;
}

/** Those that ran, the test of the statement first. The last instance is meant, or with `upTo` the last up to there. */
export function conditionsOn(recording: Recording, file: string, line: number, upTo?: Moment): Condition[] {
  const test = (upTo && recording.testsAlong(upTo.stream)(upTo.step)?.test) ?? testInFocus(recording);
  const all = instancesOf(
    recording,
    test,
    (located) => located.file.path === file && located.site.lines.includes(line) && canBeFlipped(located),
  );
  const predicates = new Predicates(recording.cwd);
  const isOperand = ([{ located }]: typeof all): number => Number(isPredicate(located.site, '&&', '||', '??'));
  return [...groupBy(all, ({ located }) => located).values()]
    .sort((a, b) => isOperand(a) - isOperand(b))
    .map((instances) => {
      const here = instances.filter(({ stream }) => stream === upTo?.stream);
      const meant = here.findLast(({ step }) => step <= upTo!.step) ?? here.at(0) ?? instances.at(-1)!;
      const predicate = predicates.of(meant.located);
      return {
        text: predicate.text,
        name: predicate.name,
        instanceName: nameOf(userForceOf(predicate, meant, true)),
        instance: meant.number,
        instances: countLike(instances, meant),
        outcome: outcomeOf(meant.located, meant.stream, meant.step),
        test: test?.key ? test.name : undefined,
      };
    });
}
