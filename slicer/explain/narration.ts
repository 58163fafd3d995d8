// A slice in words: one dependence a sentence, from the criterion back through the run.
import { getOrInsert, groupBy } from '../../support/maps.ts';
import { ordinal } from '../../support/wording.ts';
import { FIRST_SITE, type StepId } from '../../trace/format.ts';
import { preview } from '../../trace/preview.ts';
import { isDeletion, isIteratingLoop } from '../../trace/sites.ts';
import type { Located, Moment, Stream, Trace } from '../../trace/trace.ts';
import type { Closure } from '../closure/backward.ts';
import type { Linked } from '../closure/linked.ts';
import { groupsOf } from '../closure/sweep.ts';
import type { Finding } from '../criteria/criterion.ts';
import type { Sentence, SliceLine } from '../result.ts';
import { describeOutcome } from './describe.ts';
import { stepCauses, type Dependence } from './projection.ts';

/** Earlier rounds of a long loop would say nothing new. */
const MOST_STEPS = 50_000;
const MOST_SENTENCES = 300;
const WIDTH = 40;

interface Edge {
  from: Moment;
  to: Moment;
  dependence: Dependence;
}

const placeOf = ({ site, file }: Located): SliceLine => ({ file: file.path, line: site.lines[0] });
const statementOf = ({ site, file }: Located): string => `${site.statement[0]} ${file.path}`;
const code = ({ file, site }: Located, span = site.span): string => `\`${file.quote(span, WIDTH)}\``;

/** The last comes first. */
function latestSteps(linked: Linked<Closure>, findings: Finding[]): Moment[] {
  const asked = groupBy(findings, ({ stream }) => stream);
  const moments: Moment[] = [];
  for (const { stream, from, to } of linked.legs.reverse()) {
    const steps = new Set(asked.get(stream)?.flatMap((each) => each.steps.filter((step) => step >= from && step < to)));
    const { needs } = linked.members.get(stream)!;
    needs.forEach((step) => void (stream.siteOf(step) >= FIRST_SITE && steps.add(step)), from, to);
    const latest = Int32Array.from(steps).sort().reverse();
    for (const step of latest.subarray(0, MOST_STEPS - moments.length)) moments.push({ stream, step });
  }
  return moments;
}

/** Where several dependences would give the same sentence, only the latest is kept. */
function edgesOf(trace: Trace, linked: Linked<Closure>, findings: Finding[]): Edge[] {
  const at = ({ stream, step }: Moment): Located => trace.sites[stream.siteOf(step)]!;
  const edges = new Map<string, Edge>();
  for (const to of latestSteps(linked, findings)) {
    for (const { from, dependence } of stepCauses(trace, linked.members.get(to.stream)!, findings, to.step)) {
      const [cause, effect] = [at(from), at(to)];
      if (cause.site.isMadeUp || effect.site.isMadeUp) continue;
      // Within a statement, only a value that goes round a loop is news.
      const goesRound = dependence.kind === 'data' && cause.site.kind === 'write' && effect.site.kind !== 'watch';
      if (statementOf(cause) === statementOf(effect) && cause.site.lines[0] === effect.site.lines[0] && !goesRound)
        continue;
      const key = [cause.site.lines[0], cause.file.path, effect.site.lines[0], effect.file.path, dependence.kind];
      // That a function was called needs saying only once.
      const isCall = dependence.kind === 'control' && cause.site.kind === 'call';
      const name = JSON.stringify(isCall ? [cause.id, effect.site.owner] : [...key, dependence.label]);
      if (!edges.has(name) && edges.size < MOST_SENTENCES) edges.set(name, { from, to, dependence });
    }
  }
  return [...edges.values()];
}

/** For each of these steps whose site has run more than once, which of its steps it is. */
function roundsOf(stream: Stream, steps: StepId[]): Map<StepId, number> {
  const wanted = new Set(steps);
  const counts: number[] = [];
  const rounds = new Map<StepId, number>();
  stream.forEachStep((step, site) => {
    counts[site] = (counts[site] ?? 0) + 1;
    if (wanted.has(step)) rounds.set(step, counts[site]);
  });
  return new Map([...rounds].filter(([step]) => counts[stream.siteOf(step)] > 1));
}

/** What the cause did, to follow "which line 3". */
function actionOf(cause: Located, value: string | undefined, label: string): string {
  const { kind, target, operand, span } = cause.site;
  const as = value === undefined ? '' : ` as ${value}`;
  if (isDeletion(cause.site)) return 'deleted';
  if (kind === 'write' || kind === 'parameter') {
    const own = code(cause, target ?? span);
    return `set${own === `\`${label}\`` ? '' : `, as ${own},`}${value === undefined ? '' : ` to ${value}`}`.replace(
      /,$/,
      '',
    );
  }
  if (kind === 'argument')
    return `passed${[`\`${label}\``, `\`${value}\``].includes(code(cause, operand ?? span)) ? as : ` as ${code(cause, operand ?? span)}`}`;
  if (kind === 'element') return `${value === undefined ? 'made' : 'gave the value '}${value ?? ''}`;
  const verbs: Partial<Record<typeof kind, string>> = {
    return: 'returned',
    yield: 'yielded',
    throw: 'threw',
    catch: 'caught',
  };
  return kind in verbs
    ? `${verbs[kind]}${as}`
    : `worked out${kind === 'call' ? ` by calling ${code(cause, target)}` : as}`;
}

function sentenceOf(trace: Trace, edge: Edge, home: string, round: number | undefined): Sentence {
  const { kind, label } = edge.dependence;
  const { stream, step } = edge.from;
  const [cause, effect] = [edge.from, edge.to].map((each) => trace.sites[each.stream.siteOf(each.step)]!);
  const nameOf = ({ site, file }: Located): string =>
    `line ${site.lines[0]}${file.path === home ? '' : ` of ${file.path}`}`;
  const subject = nameOf(effect).replace('l', 'L');
  const when = round === undefined ? '' : ` (its ${ordinal(round)} time)`;
  const where = nameOf(cause) + when;
  const recorded = stream.values.valueOf(step);
  const value = recorded && preview(stream.values, recorded, WIDTH);
  const outcome = describeOutcome(cause, stream, step);
  const tested = `${isIteratingLoop(cause.site) ? 'the loop' : code(cause)} on ${where} ${outcome ? `was ${outcome}` : 'came out as it did'}`;

  function control(): string {
    if (cause.site.kind === 'predicate') return tested;
    if (cause.site.kind === 'call') return `${where} called ${code(cause, cause.site.target)}`;
    if (cause.site.kind === 'throw') return `${where} threw ${value ?? 'an error'}`;
    if (cause.site.kind === 'catch') return `${where} caught ${value ?? 'an error'}`;
    return `${where} reached ${code(cause)}`;
  }
  const whole = label === '' ? 'a value' : label.endsWith(')') ? `the result of \`${label}\`` : `\`${label}\``;
  const used = cause.site.kind === 'element' && !/[.[]/.test(label) ? `a part of ${whole}` : whole;
  const text =
    kind === 'control'
      ? `${subject} ran because ${control()}.`
      : kind === 'potential'
        ? `${subject} could have got another value, had ${code(cause)} on ${where} ${cause.site.kind === 'call' ? 'not run' : 'gone the other way'}.`
        : cause.site.kind === 'predicate'
          ? `${subject} used ${used}, which is what it is because ${tested}.`
          : `${subject} used ${used}, which ${where} ${actionOf(cause, value, label)}.`;
  return { text, kind, cause: placeOf(cause), effect: placeOf(effect) };
}

export function narrate(trace: Trace, closures: Closure[], findings: Finding[]): Sentence[] {
  const edges = groupsOf(closures).flatMap((linked) => edgesOf(trace, linked, findings));
  const causes = groupBy(edges, ({ from }) => from.stream);
  const rounds = new Map<Stream, Map<StepId, number>>();
  const roundOf = ({ stream, step }: Moment): number | undefined =>
    getOrInsert(rounds, stream, () =>
      roundsOf(
        stream,
        causes.get(stream)!.map(({ from }) => from.step),
      ),
    ).get(step);
  const sentences = edges.map((edge) => sentenceOf(trace, edge, findings[0].file.path, roundOf(edge.from)));
  return [...new Map(sentences.map((each) => [each.text, each])).values()].slice(0, MOST_SENTENCES);
}
