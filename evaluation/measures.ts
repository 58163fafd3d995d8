// How far down a ranking the fault is. A line counts once, with its best score, as that is how people read.
import { demand } from '../support/problem.ts';
import type { Graph, ScoredLine } from './rankings.ts';
import type { Fault, FileLine, Measures } from './result.ts';

type LineScores = Map<string, number>;

export interface Truth {
  faults: Fault[];
  statements?: number;
  graph?: Graph;
}

const keyOf = ({ file, line }: FileLine): string => `${file}:${line}`;
const statementKeyOf = ({ file, line, statement = line }: Fault): string => keyOf({ file, line: statement });
const highest = (scores: number[]): number => scores.reduce((a, b) => Math.max(a, b), -Infinity);

/** How many lines are read up to the first faulty one, on average, if a tie is read in random order. */
const expected = (above: number, tied: number, faulty: number): number => above + (tied + 1) / (faulty + 1);

function einspectOf(scores: LineScores, faulty: Set<string>): number | undefined {
  const hits = [...faulty].flatMap((key) => scores.get(key) ?? []);
  if (hits.length === 0) return undefined;
  const best = highest(hits);
  const all = [...scores.values()];
  const tied = (list: number[]): number => list.filter((score) => score === best).length;
  return expected(all.filter((score) => score > best).length, tied(all), tied(hits));
}

function neighboursOf({ nodes, edges }: Graph): Map<string, string[]> {
  const keys = nodes.map(keyOf);
  const neighbours = new Map<string, string[]>(keys.map((key) => [key, []]));
  for (const [from, to] of edges) {
    neighbours.get(keys[from])!.push(keys[to]);
    neighbours.get(keys[to])!.push(keys[from]);
  }
  return neighbours;
}

/** The search has no order within a ring, so the whole ring that holds the fault counts. */
function tScoreOf(scores: LineScores, faulty: Set<string>, neighbours: Map<string, string[]>): number {
  const suspects = [...scores].filter(([key]) => neighbours.has(key));
  const best = highest(suspects.map(([, score]) => score));
  let ring = suspects.filter(([, score]) => score === best).map(([key]) => key);
  const seen = new Set(ring);
  while (ring.length > 0) {
    if (ring.some((key) => faulty.has(key))) return seen.size / neighbours.size;
    ring = ring.flatMap((key) => neighbours.get(key)!).filter((key) => !seen.has(key) && seen.add(key));
  }
  return 1;
}

export function measurer({ faults, statements, graph }: Truth): (technique: string, ranking: ScoredLine[]) => Measures {
  const faultyStatements = new Set(faults.map(statementKeyOf));
  const faulty = new Set([...faults.map(keyOf), ...faultyStatements]);
  const neighbours = graph && neighboursOf(graph);

  return (technique, ranking) => {
    const scores: LineScores = new Map();
    for (const entry of ranking) scores.set(keyOf(entry), Math.max(entry.score, scores.get(keyOf(entry)) ?? -Infinity));
    let einspect = einspectOf(scores, faulty) ?? null;
    const ranked = einspect !== null;
    if (statements !== undefined) {
      const needed = scores.size + (ranked ? 0 : faultyStatements.size);
      demand(
        statements >= needed,
        `The program cannot have ${statements} statements: those that ${technique} ranks and the faulty ones are ${needed}`,
        'Give the number of statements in the whole program.',
      );
      einspect ??= expected(scores.size, statements - scores.size, faultyStatements.size);
    }
    return {
      einspect,
      ranked,
      exam: statements === undefined ? null : einspect! / statements,
      tScore: neighbours ? tScoreOf(scores, faulty, neighbours) : null,
    };
  };
}
