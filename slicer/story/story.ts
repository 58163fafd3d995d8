// The story of a slice: a few entries from the wrong value back towards its cause, each with its values.
import { spread } from '../../support/spread.ts';
import { clip, plural } from '../../support/wording.ts';
import { callResultOf } from '../../trace/call-result.ts';
import { testsThatHad, testsThatRan, type Coverage } from '../../trace/coverage.ts';
import type { Span, StepId } from '../../trace/format.ts';
import { linksOf } from '../../trace/links.ts';
import { keepingAt } from '../../trace/missing.ts';
import { preview } from '../../trace/preview.ts';
import type { Recording } from '../../trace/recording.ts';
import { isDefinition, isIteratingLoop, isJsx, isLoopTest, isPredicate, isTag } from '../../trace/sites.ts';
import type { Located, Moment, Stream } from '../../trace/trace.ts';
import type { Value } from '../../trace/value-reader.ts';
import { closuresOf } from '../closure/sweep.ts';
import type { Finding } from '../criteria/criterion.ts';
import { describeOutcome, describeStep, forcedOutcome, outcomeOf } from '../explain/describe.ts';
import { byPlace } from '../explain/lines.ts';
import { isOmission, type SliceLine, type StoryEntry } from '../result.ts';
import type { Slicing } from '../slicing.ts';
import { candidatesOf, choose, isTestCode, type Candidate } from './choose.ts';
import { distancesOf, type Reached } from './distances.ts';
import { omissionsIn } from './omissions.ts';
import { Workings } from './workings.ts';

export const MOST_ENTRIES = 12;
const MOST_OMISSIONS = 3;
/** Of more failures than this, an even sample is looked at. */
const MOST_COMPARED = 8;
/** An outcome is rare if no more than this share of the passing tests that reach its predicate have it. */
const RARE = 0.2;
/** In words. The result of a call that takes longer is not looked for. */
const LONGEST_CALL = 1 << 20;
const CODE_WIDTH = 100;
const RESULT_WIDTH = 70;

/** The operands of a step, and how a listing describes that step. */
export interface Compound {
  operation: string | undefined;
  listed: string;
}

export interface Story {
  /** The index of the finding that it is about. */
  told: number;
  entries: StoryEntry[];
  /** For each entry, the step to go on from. */
  moments: Moment[];
  /** For each entry, its operands if those are worked out in place, and so are on no line of a listing. */
  compounds: (Compound | undefined)[];
}

/** The value that a step gave. */
function resultOf({ trace }: Recording, { stream, step }: Moment): Value | undefined {
  const isCall = trace.sites[stream.siteOf(step)]!.site.kind === 'call';
  const result = isCall ? callResultOf(trace, stream, step, step + LONGEST_CALL).result : step;
  return result === undefined ? undefined : stream.values.valueOf(result);
}

/** What a step worked with, and what came of it. */
export function detailOf(recording: Recording, moment: Moment): string {
  const { stream, step } = moment;
  const located = recording.trace.sites[stream.siteOf(step)]!;
  const { site } = located;
  if (isTag(site)) return describeStep(located, stream, step);
  const workings = new Workings(recording, moment);
  const value = workings.isDiscarded ? undefined : resultOf(recording, moment);
  if (value === undefined && site.kind !== 'call' && site.kind !== 'jump') {
    const { reason } = keepingAt(stream, step);
    return reason === undefined ? (workings.operation() ?? '') : `(${reason})`;
  }
  if (isIteratingLoop(site) || forcedOutcome(stream, step) !== undefined)
    return describeOutcome(located, stream, step)!;
  if (site.kind === 'predicate' && !isPredicate(site, '??', '?.', 'default')) {
    const reasons = workings.reasons().join(', ');
    // An outcome in front would be taken for that of the whole statement.
    if (reasons && isPredicate(site, '&&', '||', '?:')) return reasons;
    return `${outcomeOf(located, stream, step)}${reasons && `: ${reasons}`}`;
  }
  const [operation, result] = [workings.operation(), value && preview(stream.values, value, RESULT_WIDTH)];
  if (operation === undefined && result !== undefined && !workings.isWhole)
    return `${located.file.quote(site.target ?? site.operand ?? site.span, 30)} is ${result}`;
  return [operation, result && `→ ${result}`].filter(Boolean).join(' ');
}

/** How the passing tests differ, if that is worth saying. */
function contrastOf(coverage: Coverage | undefined, { located, outcome }: Reached): string | undefined {
  if (coverage === undefined || coverage.tests.passing === 0) return undefined;
  if (testsThatRan(coverage, located)?.passing === 0) return 'no passing test runs this';
  if (outcome === undefined) return undefined;
  const [same, reaching] = [
    testsThatHad(coverage, located, outcome)?.passing,
    testsThatRan(coverage, located)?.passing,
  ];
  if (same === undefined || reaching === undefined || same > RARE * reaching) return undefined;
  const subject = isPredicate(located.site, '&&', '||', '??', '?:')
    ? `\`${located.file.quote(located.site.span, 30)}\` is `
    : '';
  return `${subject}${outcome} in ${same === 0 ? 'none' : `only ${same}`} of ${plural(reaching, 'passing test')}`;
}

function codeOf({ site, file }: Located, line: number): string {
  const [start, end] = site.statement;
  const isFirst = file.lines.lineOf(start) === line && site.kind !== 'parameter' && !isDefinition(site) && !isJsx(site);
  const span: Span = isFirst ? site.statement : [file.lines.startOf(line), file.lines.startOf(line + 1)];
  // Comments inside a statement would crowd out its code.
  const text = file.source.text.slice(span[0], Math.min(span[1], isFirst ? end : Infinity, span[0] + 20 * CODE_WIDTH));
  return clip(
    text
      .replace(/^\s*\/\/.*$/gm, '')
      .replace(/\s+/g, ' ')
      .trim(),
    CODE_WIDTH,
  );
}

/** Where a stream is, as seen from that of the wrong value. */
function whereIs(stream: Stream, home: Stream): Pick<StoryEntry, 'elsewhere'> {
  const [own, other] = [home, stream].map((each) => each.notesOf('start').at(0));
  if (own?.pid !== other?.pid) return { elsewhere: 'process' };
  return own?.thread === other?.thread ? {} : { elsewhere: 'thread' };
}

/** For each site that leads into a package, that package's name. */
const packagesOf = ({ trace }: Recording): Map<number, string> =>
  new Map(trace.streams.flatMap((stream) => stream.notesOf('package').map(({ site, name }) => [site, name])));

function entryOf(recording: Recording, { file, line, sites }: Candidate): StoryEntry {
  const [{ located, stream, step, count }] = sites;
  const isDecision = located.site.kind === 'predicate';
  const couldWrite = isLoopTest(located.site) ? undefined : sites[0].couldWrite;
  const contrast = sites.map((each) => contrastOf(recording.coverage, each)).find(Boolean);
  const name = sites.map((each) => recording.index(packagesOf).get(each.located.id)).findLast(Boolean);
  return {
    file: file.path,
    line,
    kind: isDecision ? (couldWrite === undefined ? 'decision' : 'skipped') : 'value',
    code: codeOf(located, line),
    detail: detailOf(recording, { stream, step }),
    ...(isDecision && couldWrite !== undefined && { couldWrite }),
    ...(contrast !== undefined && { contrast }),
    ...(name !== undefined && { package: name }),
    ...(count > 1 && { count }),
    function: file.functionOf(located.site),
  };
}

/** An operator's error has no step, so `why` goes on from the last step that it depends on, if there is one. */
function faultEntryOf({ trace }: Recording, finding: Finding): (Moment & { entry: StoryEntry })[] {
  if (finding.kind !== 'error' || finding.fault === undefined) return [];
  const { file, line, stream, roots, fault } = finding;
  const located = trace.sites[fault.site]!;
  const detail = [...fault.operands, 'throws'].join(', ');
  const entry: StoryEntry = {
    file: file.path,
    line,
    kind: 'value',
    code: codeOf(located, line),
    detail,
    function: file.functionOf(located.site),
  };
  return [{ stream, step: Math.max(0, ...roots.map((root) => stream.ownStep(root))), entry }];
}

interface Draft {
  told: number;
  candidates: Candidate[];
  flow: StepId[];
}

/** Of several failing tests, that one is told whose likeliest cause has the highest score. */
function draftOf({ recording, findings, kind, closures }: Slicing): Draft {
  const areFailures = findings.every((each) => each.kind === 'comparison' || each.kind === 'error');
  const drafts = spread([...findings.keys()], areFailures ? MOST_COMPARED : 1).map((told) => {
    const [closure] = findings.length === 1 ? closures : closuresOf(recording, kind, [findings[told]]);
    const { reached, flow } = distancesOf(recording.trace, closure, findings[told]);
    return { told, candidates: candidatesOf(reached, recording.coverage), flow };
  });
  const scoreOf = ({ candidates: [best] }: Draft): number =>
    best === undefined || isTestCode(recording.coverage, best) ? -Infinity : best.score;
  return drafts.reduce((best, each) => (scoreOf(each) > scoreOf(best) ? each : best));
}

/** Only a backward slice that holds all the causes of its criteria has a story. */
export const hasStory = ({ findings, data }: Slicing): boolean =>
  findings.length > 0 &&
  data.combine === undefined &&
  findings.every(({ direction = 'backward' }) => direction === 'backward');

export function storyOf(slicing: Slicing): Story {
  const { recording } = slicing;
  const { told, candidates, flow } = draftOf(slicing);
  const finding: Finding = slicing.findings[told];
  const { stream } = finding;
  const links = linksOf(recording.trace);
  const omissions = omissionsIn(recording, finding, flow).slice(0, MOST_OMISSIONS);
  const opening = faultEntryOf(recording, finding);
  const all = [
    ...omissions.map(({ located, step, kind, detail }) => {
      const { file, site } = located;
      const [line] = site.lines;
      return {
        stream,
        step,
        entry: { file: file.path, line, kind, code: codeOf(located, line), detail, function: file.functionOf(site) },
      };
    }),
    ...choose(candidates, recording.coverage, MOST_ENTRIES - omissions.length - opening.length).map((candidate) => {
      const through = slicing.data.incomplete.find(
        ({ file, line }) => file === candidate.file.path && line === candidate.line,
      )?.reason;
      const [first] = candidate.sites;
      return {
        stream: first.stream,
        step: first.step,
        entry: { ...entryOf(recording, candidate), ...(through && { through }), ...whereIs(first.stream, stream) },
      };
    }),
  ].sort((a, b) => links.timeOf(b) - links.timeOf(a));
  all.unshift(...opening);
  const raised =
    finding.kind === 'error' && finding.isRaised && !finding.fault ? [{ stream, step: finding.steps[0] }] : [];
  const throwers = [...raised, ...candidates.flatMap(({ sites }) => sites.filter(({ isThrower }) => isThrower))];
  for (const { entry, ...moment } of all) {
    const hasThrown = throwers.some((each) => each.stream === moment.stream && each.step === moment.step);
    if (hasThrown && !entry.code.startsWith('throw')) entry.detail = `${entry.detail} throws`.trim();
  }
  const moments = all.map((each) => ({ stream: each.stream, step: each.step }));
  const compoundAt = (moment: Moment): Compound | undefined => {
    const workings = new Workings(recording, moment);
    if (!workings.isCompound) return undefined;
    return {
      listed: describeStep(recording.trace.sites[moment.stream.siteOf(moment.step)]!, moment.stream, moment.step),
      operation: workings.operation(),
    };
  };
  return {
    told,
    entries: all.map(({ entry }) => entry),
    moments,
    compounds: moments.map((moment, i) => (i < opening.length ? undefined : compoundAt(moment))),
  };
}

/** The lines of a slice, with those that its story tells and it lacks. */
export function withOmissions(lines: SliceLine[], entries: StoryEntry[]): SliceLine[] {
  const all = [...lines, ...entries.filter(isOmission).map(({ file, line }) => ({ file, line }))];
  return [...new Map(all.map((each) => [`${each.line}:${each.file}`, each])).values()].sort(byPlace);
}
