// Matches the runs of one test in two versions of a program.
import { diffArrays } from 'diff';
import { groupBy } from '../../support/maps.ts';
import type { StepId } from '../../trace/format.ts';
import type { Recording } from '../../trace/recording.ts';
import type { Test } from '../../trace/tests/results.ts';
import type { Located, Trace } from '../../trace/trace.ts';
import { Execution } from './execution.ts';

const QUOTE_WIDTH = 40;
/** A file whose sites differ more has been written anew, and none of them is matched. */
const MOST_EDITS = 5000;

/** Sites are matched by the first of these, and those that are left between two matches by the next. */
const SIGNATURES: ((located: Located) => string)[] = [
  ({ site, file }) => `${site.kind} ${file.quote(site.span, QUOTE_WIDTH)}`,
  ({ site, file }) => `${site.kind} ${site.kind === 'write' && site.target ? file.quote(site.target) : ''}`,
  ({ site }) => site.kind,
];

function pairsOf(before: Located[], after: Located[], [signatureOf, ...others] = SIGNATURES): [Located, Located][] {
  if (signatureOf === undefined || before.length === 0 || after.length === 0) return [];
  const runs = diffArrays(before.map(signatureOf), after.map(signatureOf), { maxEditLength: MOST_EDITS }) ?? [];
  const lists: [Located, Located][][] = [];
  let [i, j, matched] = [0, 0, [0, 0]];
  const matchRest = (): number => lists.push(pairsOf(before.slice(matched[0], i), after.slice(matched[1], j), others));
  for (const { added, removed, count } of runs) {
    if (!added && !removed) {
      matchRest();
      lists.push(before.slice(i, i + count).map((each, k) => [each, after[j + k]]));
      matched = [i + count, j + count];
    }
    if (!added) i += count;
    if (!removed) j += count;
  }
  matchRest();
  return lists.flat();
}

/** As they ran. Of a file that was loaded in several versions, the last counts. */
function sitesByFile({ sites }: Trace): Map<string, Located[]> {
  const asRun = sites.flatMap((each) => each?.asRun ?? each ?? []);
  return new Map([...groupBy(asRun, ({ file }) => file)].map(([file, own]) => [file.path, own]));
}

/** The steps that are in no call or round of the program's, such as those that a test runner calls back, by their first site. */
function rootsOf(execution: Execution): Map<number, StepId[]> {
  const { parents } = execution;
  const outer = execution.steps.filter((step) => parents.get(parents.get(step)!) === undefined);
  const firsts = [...groupBy(outer, (step) => parents.get(step)!).values()].map(([first]) => first);
  return groupBy(firsts, (first) => execution.keyOf(first));
}

export interface Version {
  recording: Recording;
  test: Test;
}

export interface MatchedVersions {
  bad: Execution;
  good: Execution;
  anchors: Map<StepId, StepId>;
  /** How the lines of a site of the failing run differ from what they were, if they do. */
  changeAt(located: Located): 'edited' | 'added' | undefined;
}

/** `formerNames` gives the old name of each renamed file. */
export function matchVersions(now: Version, then: Version, formerNames: Map<string, string>): MatchedVersions {
  const earlier = sitesByFile(then.recording.trace);
  const pairs = [...sitesByFile(now.recording.trace)].flatMap(([name, sites]) =>
    pairsOf(earlier.get(name) ?? earlier.get(formerNames.get(name)!) ?? [], sites),
  );
  const ids = new Map(pairs.map(([was, is]) => [was.id, is.id]));
  const formers = new Map(pairs.map(([was, is]) => [is.id, was]));
  // A change may well act while its file loads, so the runs are taken from their starts.
  const executionOf = ({ recording, test }: Version, keyOf?: (site: number) => number): Execution => {
    const end = (test.key === '' ? undefined : test.early.spans.at(-1)?.[1]) ?? Infinity;
    return new Execution(recording, recording.streamNamed(test.stream)!, [[0, end]], keyOf);
  };
  const [bad, good] = [executionOf(now), executionOf(then, (site) => ids.get(site) ?? -site)];

  const anchors = new Map([[0, 0]]);
  const theirs = rootsOf(good);
  for (const [key, firsts] of rootsOf(bad))
    for (const [i, first] of firsts.entries()) {
      const [parent, partner] = [bad.parents.get(first)!, theirs.get(key)?.[i]];
      if (parent !== 0 && partner !== undefined) anchors.set(parent, good.parents.get(partner)!);
    }
  const textOf = ({ site, file }: Located): string => site.lines.map((line) => file.lines.textOf(line).trim()).join();
  function changeAt(located: Located): 'edited' | 'added' | undefined {
    const former = formers.get(located.id);
    if (former === undefined) return 'added';
    return textOf(former) === textOf(located.asRun ?? located) ? undefined : 'edited';
  }
  return { bad, good, anchors, changeAt };
}
