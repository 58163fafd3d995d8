// Judges rankings against known faults.
import path from 'node:path';
import { nearest } from '../support/nearest.ts';
import { demand, refuse, WhysliceError, type Problem } from '../support/problem.ts';
import { isAbsolute, Reader } from '../support/reader.ts';
import { about, bugsOf, type Bug, type EvaluateOptions } from './bugs.ts';
import { fixedFaults, namedFaults } from './faults.ts';
import { measurer } from './measures.ts';
import { readFix } from './patch.ts';
import { readRankings, type Rankings, type ScoredLine } from './rankings.ts';
import { classify } from './repair/classify.ts';
import type { EvaluatedBug, EvaluationData, FileLine } from './result.ts';
import { Sources } from './sources.ts';
import { summarise } from './summary.ts';

export type { EvaluateOptions };

export interface Evaluated {
  data: EvaluationData;
  warnings: Problem[];
  /** The real path of each file that was read. */
  inputs: string[];
}

function rankingsOf(bug: Bug, reader: Reader): Rankings {
  const techniques = new Map<string, ScoredLine[]>();
  let graph: Rankings['graph'];
  for (const { file, technique } of bug.rankings) {
    const read = readRankings(reader.read(file), technique ?? path.parse(file).name);
    graph ??= read.graph;
    for (const [own, ranking] of read.techniques) {
      // Two runs of `locate` can be compared, under two names.
      const name = technique === undefined || technique === own ? own : `${technique}/${own}`;
      if (techniques.has(name))
        refuse('bad-input', `Two rankings are named ${name}`, 'Name the files: "rankings": { "old": …, "new": … }.', {
          file,
        });
      techniques.set(name, ranking);
    }
  }
  demand(techniques.size > 0, `${bug.rankings[0].file} holds no rankings`, 'Give at least one technique.');
  return { techniques: [...techniques], graph };
}

/** How the rankings spell a file. An absolute path may be from another machine, so only its end can be compared. */
function spellingsOf(file: string, ranked: Set<string>): string[] {
  const all = [...ranked];
  const longer = all
    .filter((each) => isAbsolute(each) && each.endsWith(`/${file}`))
    .sort((a, b) => a.length - b.length);
  const shorter = all
    .filter((each) => isAbsolute(file) && file.endsWith(`/${each}`))
    .sort((a, b) => b.length - a.length);
  return [ranked.has(file) ? file : shorter[0], longer[0]].filter((each) => each !== undefined);
}

function unranked(files: string[], ranked: Set<string>): Problem {
  const namesake = [...ranked].find((each) => path.posix.basename(each) === path.posix.basename(files[0]));
  const near = namesake ?? nearest(files[0], [...ranked])[0];
  return {
    code: 'fault-not-ranked',
    message: `No ranking has any line of ${files.join(' or ')}`,
    help: near ? `Did you mean ${near}?` : 'Check that tests failed, and that both paths start from the same folder.',
  };
}

function evaluateBug(bug: Bug, reader: Reader, warnings: Problem[]): EvaluatedBug {
  const sources = new Sources(reader, bug.source);
  const { techniques, graph } = rankingsOf(bug, reader);
  const ranked = new Set<string>();
  for (const [, ranking] of techniques) for (const { file } of ranking) ranked.add(sources.nameOf(file));
  const isRanked = (file: string): boolean => spellingsOf(file, ranked).length > 0;

  // The fix comes first, as it may have to undo itself in the sources.
  const fix = bug.diff === undefined ? [] : readFix(reader.read(bug.diff), sources, isRanked, warnings);
  const faults = bug.faults.length > 0 ? namedFaults(bug.faults, sources) : fixedFaults(fix, sources);
  if (faults.length === 0) {
    const help = 'Tests, new files, comments and layout do not count. Name the faulty lines as well.';
    refuse('bad-input', `${bug.diff} changes no code that could be ranked`, help, { file: bug.diff! });
  }
  const files = [...new Set(faults.map(({ file }) => file))];
  if (!files.some(isRanked)) warnings.push(unranked(files, ranked));

  const aliases = new Map(files.flatMap((file) => spellingsOf(file, ranked).map((each) => [each, file] as const)));
  const respell = <T extends FileLine>(entry: T): T => {
    const file = sources.nameOf(entry.file);
    return { ...entry, file: aliases.get(file) ?? file };
  };
  const { id, statements } = bug;
  const measure = measurer({ faults, statements, graph: graph && { ...graph, nodes: graph.nodes.map(respell) } });
  return {
    id,
    faults,
    repair: classify(fix, warnings),
    techniques: Object.fromEntries(techniques.map(([name, ranking]) => [name, measure(name, ranking.map(respell))])),
  };
}

/** Rejects with a WhysliceError on bad input. */
export async function evaluate(options: EvaluateOptions): Promise<Evaluated> {
  const reader = new Reader(path.resolve(options.cwd ?? '.'));
  const warnings: Problem[] = [];
  const { bugs, isManifest } = bugsOf(options, reader, warnings);
  const evaluated = bugs.map((bug) => {
    const placed = (problem: Problem): Problem => (isManifest ? about(bug.id, options.file, problem) : problem);
    const own: Problem[] = [];
    try {
      const result = evaluateBug(bug, reader, own);
      warnings.push(...own.map(placed));
      return result;
    } catch (error) {
      throw error instanceof WhysliceError ? new WhysliceError(placed(error.problem)) : error;
    }
  });
  return { data: summarise(evaluated), warnings, inputs: [...reader.paths] };
}
