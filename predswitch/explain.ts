// What there is to say about a critical instance.
import type { Forcing } from '../runners/rerun/engine.ts';
import { countsOf, notesOf, type Rerun } from '../runners/rerun/outcome.ts';
import type { Finding } from '../slicer/criteria/criterion.ts';
import { countLike, findingOf, instancesOf } from '../slicer/criteria/instances.ts';
import type { NamedPredicate } from '../slicer/criteria/named-predicates.ts';
import { operandsOf } from '../slicer/explain/describe.ts';
import type { SliceLine } from '../slicer/result.ts';
import { Slicing } from '../slicer/slicing.ts';
import { LineIndex } from '../support/line-index.ts';
import { clip } from '../support/wording.ts';
import type { CountedSource } from '../trace/counters.ts';
import type { Span } from '../trace/format.ts';
import { Originals } from '../trace/source-maps/originals.ts';
import { forcingOf, textOf, userForceOf } from './forces.ts';
import type { Critical, Parting, Quoted } from './result.ts';
import type { CriticalFlip } from './search.ts';
import type { Examined, Session } from './session.ts';

export interface Explained {
  critical: Critical;
  finding: Finding;
  slicing: Slicing;
  /** Repeats the flip. */
  forcing: Forcing;
}

const QUOTE_WIDTH = 60;

/** Quotes spans of a file that ran, from its source if it was built. */
export function quoter(cwd: string, source: CountedSource): (span: Span) => Quoted & { column: number } {
  const own = { ...source, lines: new LineIndex(source.text) };
  const originals = Originals.of(cwd, source);
  return (given) => {
    const { file, span } = originals?.spanOf(given) ?? { file: own, span: given };
    const text = clip(
      file.text
        .slice(...span)
        .split(/[\r\n]/, 1)[0]
        .trim(),
      QUOTE_WIDTH,
    );
    return { file: file.path, line: file.lines.lineOf(span[0]), column: file.lines.columnOf(span[0]), text };
  };
}

type Quoters = Map<CountedSource, ReturnType<typeof quoter>>;

function partingOf(
  quoters: Quoters,
  predicate: NamedPredicate,
  { original, control, switched }: CriticalFlip,
): Parting {
  const statements = [...quoters].flatMap(([source, quote]) => source.statements.map((each) => ({ ...each, quote })));
  const [, quote] = [...quoters].find(([{ path }]) => path === predicate.file)!;
  const nextIn = (rerun: Rerun, outcome: boolean): Quoted | null => {
    const side = predicate.sides?.[outcome ? 0 : 1];
    const [followed] = notesOf(rerun, 'followed');
    const statement = predicate.sides ? undefined : statements.find(({ counter }) => counter === followed?.counter);
    const { file, line, text } = (side ? quote(side) : statement?.quote(statement.span)) ?? {};
    return file === undefined ? null : { file, line: line!, text: text! };
  };
  const moreIn = (one: Rerun, other: Rerun): SliceLine[] => {
    const [own, others] = [countsOf(one), countsOf(other)];
    const places = statements
      .filter(({ counter }) => (own.get(counter) ?? 0) > (others.get(counter) ?? 0))
      .map((each) => each.quote(each.span));
    return [...new Map(places.map(({ file, line }) => [`${line} ${file}`, { file, line }])).values()];
  };
  return {
    original: nextIn(control, original),
    switched: nextIn(switched, !original),
    moreInOriginal: moreIn(control, switched),
    moreInSwitched: moreIn(switched, control),
  };
}

export async function explain(
  session: Session,
  { test, original }: Examined,
  criticalFlips: CriticalFlip[],
): Promise<Explained[]> {
  const { recording, test: traced } = original!;
  const { counted } = await session.engine.tables();
  const quoters: Quoters = new Map(
    criticalFlips.length > 0 ? counted.map((source) => [source, quoter(session.cwd, source)]) : [],
  );
  return criticalFlips.map((flip) => {
    const { instance } = flip;
    const { located, stream, step, number } = instance;
    const predicate = session.predicates.of(located);
    const count = countLike(
      instancesOf(recording, traced, (each) => each === located),
      instance,
    );
    const finding = { ...findingOf(instance, count, traced), isCritical: true };
    const slicing = new Slicing(recording, [finding], 'full');
    const userForce = userForceOf(predicate, instance, !flip.original);
    const [, quote] = [...quoters].find(([{ path }]) => path === predicate.file)!;
    const { file, line, column } = quote([predicate.at, predicate.at + 1]);
    const critical: Critical = {
      file,
      line,
      column,
      instance: number,
      instances: count,
      original: flip.original,
      test: session.nameOf(test),
      setUp: userForce.isSetUp || undefined,
      process: recording.streams.length > 1 ? recording.streams.indexOf(stream) + 1 : undefined,
      expression: finding.expression,
      operands: operandsOf(located, stream, step, true),
      force: textOf(userForce),
      parting: partingOf(quoters, predicate, flip),
      slice: slicing.data.lines,
    };
    return { critical, finding, slicing, forcing: forcingOf(instance, !flip.original) };
  });
}
