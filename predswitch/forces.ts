// Forces as the user writes them: `FILE:LINE[:COLUMN][#N]=true|false|flip`.
import type { Forcing } from '../runners/rerun/engine.ts';
import type { Instance } from '../slicer/criteria/instances.ts';
import type { Chosen, NamedPredicate, Predicates } from '../slicer/criteria/named-predicates.ts';
import { demand } from '../support/problem.ts';
import type { CountingRegion, Force } from '../trace/steering.ts';

/** A force on a predicate as the user names it. */
export interface UserForce extends Chosen {
  outcome: Force['outcome'];
}

/** Where the numbers of instances count. */
export interface Setting {
  hasTests: boolean;
  /** The key of the test, if there is only one. */
  test?: string;
}

export function parseForce(predicates: Predicates, text: string): UserForce {
  const [, name, outcome] = /^(.*?)\s*=\s*(true|false|flip)\s*$/is.exec(text) ?? [];
  demand(
    name !== undefined,
    `\`${text}\` does not say which outcome to force`,
    'End it in `=true`, `=false` or `=flip`, as in `grade.js:6#3=true`.',
  );
  const word = outcome.toLowerCase();
  return { ...predicates.choose(name), outcome: word === 'flip' ? word : word === 'true' };
}

export function forcingsOf(
  { predicate: { file, span }, instances, isSetUp, outcome }: UserForce,
  { hasTests, test }: Setting,
): Forcing[] {
  if (instances === undefined) return (['test', 'outside'] as const).map((region) => ({ file, span, outcome, region }));
  const countedIn: CountingRegion = { region: hasTests && !isSetUp ? 'test' : 'outside', test };
  return instances.map((instance) => ({ file, span, outcome, instance, ...countedIn }));
}

export function forcingOf({ located, number, countedIn }: Instance, outcome: Force['outcome']): Forcing {
  const { file, site } = located.asRun ?? located;
  return { file: file.path, span: site.span, instance: number, outcome, ...countedIn };
}

export function userForceOf(
  predicate: NamedPredicate,
  { number, countedIn }: Pick<Instance, 'number' | 'countedIn'>,
  outcome: boolean,
): UserForce {
  return {
    predicate,
    instances: [number],
    isSetUp: countedIn.region === 'outside' && countedIn.test !== undefined,
    outcome,
  };
}

export const nameOf = ({ predicate, instances, isSetUp }: Chosen): string =>
  predicate.name + (instances ? `#${isSetUp ? 'setup:' : ''}${instances.join()}` : '');

export const textOf = (userForce: UserForce): string => `${nameOf(userForce)}=${userForce.outcome}`;
