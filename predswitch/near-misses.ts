// What there is to say about flips that help, though no single one makes the run succeed.
import { placeOf } from '../runners/tests/endings.ts';
import { countLike, instancesOf, type Instance } from '../slicer/criteria/instances.ts';
import { nameFrom } from '../support/source-files.ts';
import { quoter } from './explain.ts';
import { textOf, userForceOf } from './forces.ts';
import type { Lead, Searched, Together } from './result.ts';
import type { FoundLead, JointFlip, SearchResult } from './search.ts';
import type { Examined, Session } from './session.ts';

async function whereIs(
  session: Session,
  { located }: Instance,
): Promise<Pick<Together, 'file' | 'line' | 'column' | 'expression'>> {
  const predicate = session.predicates.of(located);
  const [source] = await session.engine.counted([predicate.file]);
  const { file, line, column } = quoter(session.cwd, source)([predicate.at, predicate.at + 1]);
  return { file, line, column, expression: located.file.quote(located.site.span) };
}

async function togetherOf(session: Session, { instance, outcome, changed }: JointFlip): Promise<Together> {
  const force = textOf({ predicate: session.predicates.of(instance.located), isSetUp: false, outcome });
  return { ...(await whereIs(session, instance)), outcome, changed, force };
}

async function leadOf(session: Session, { original }: Examined, { instance, attempt }: FoundLead): Promise<Lead> {
  const userForce = userForceOf(session.predicates.of(instance.located), instance, !attempt.original);
  const namesakes = instancesOf(original!.recording, original!.test, (located) => located === instance.located);
  const place = placeOf(attempt.test!);
  return {
    ...(await whereIs(session, instance)),
    instance: instance.number,
    instances: countLike(namesakes, instance),
    setUp: userForce.isSetUp || undefined,
    original: attempt.original!,
    force: textOf(userForce),
    message: attempt.message!,
    failsAt: place && { file: nameFrom(session.cwd, place.file), line: place.line },
  };
}

export async function nearMissesOf(
  session: Session,
  examined: Examined,
  { jointFlips, leads }: SearchResult,
): Promise<Pick<Searched, 'together' | 'leads'>> {
  return {
    ...(jointFlips.length > 0 && { together: await Promise.all(jointFlips.map((flip) => togetherOf(session, flip))) }),
    ...(leads.length > 0 && { leads: await Promise.all(leads.map((lead) => leadOf(session, examined, lead))) }),
  };
}
