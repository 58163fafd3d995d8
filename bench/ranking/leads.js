// Signals that the combined ranking could have, and does not. bench/ranking.js measures what each would add.
import { byBranch, functionsOf } from '../../dist/ranking/learned/coverage.js';
import { fromUsers, overFlows } from '../../dist/ranking/learned/flow.js';
import { criticalPredicates, fixingMutants } from '../../dist/ranking/reruns/scores.js';
import { candidatesOf, choose } from '../../dist/slicer/story/choose.js';

const scoresOf = (entries) => new Map(entries.map(([index, score]) => [index, { score }]));
const ofReached = (valueOf) => (group, evidence) =>
  overFlows(group, evidence, ({ reached }) => [...reached].map(([index, own]) => [index, valueOf(own)]));
const ofTrials =
  (valueOf) =>
  (group, { tried }) =>
    scoresOf(
      [...tried]
        .filter(([, { trials }]) => trials.length > 0)
        .map(([index, { trials }]) => [
          index,
          valueOf(trials.map(({ effects }) => group.map(({ test }) => effects.get(test)))),
        ]),
    );
const feeding = (signal) => (group, evidence) => {
  const scores = signal(group, evidence);
  return fromUsers(group, evidence, (index) => scores.get(index)?.score ?? 0);
};

/** Each has the form of a signal's `of`. */
export const LEADS = {
  nearness: ofReached((own) => 1 / (1 + Math.min(...own.map(({ distance }) => distance)))),
  branch: byBranch,
  story(group, evidence) {
    const { coverage } = group.find(({ slice }) => slice)?.slice.recording ?? {};
    return overFlows(group, evidence, ({ reached }) => {
      const sites = [...reached.values()].flat().sort((a, b) => b.step - a.step);
      const story = choose(candidatesOf(sites, coverage), coverage, 12);
      const placeOf = (own) => story.findIndex((entry) => own.includes(entry.sites[0]));
      return [...reached].map(([index, own]) => [index, placeOf(own) < 0 ? 0 : 2 / (2 + placeOf(own))]);
    });
  },
  'size of function': (group, evidence) =>
    scoresOf(functionsOf(group, evidence).flatMap((own) => own.map(({ index }) => [index, Math.log(own.length)]))),
  'top level': (_, { statements }) =>
    scoresOf(statements.all.map(({ index, function: home }) => [index, Number(!home)])),
  'feeds a fix': feeding(fixingMutants),
  'feeds a flip': feeding(criticalPredicates),
  'mutants change the failure': ofTrials(
    (all) => all.filter((effects) => effects.includes('changed')).length / all.length,
  ),
  'mutants change nothing': ofTrials((all) =>
    Number(!all.flat().some((effect) => effect === 'changed' || effect === 'fixed')),
  ),
  'any mutant mends': ofTrials((all) => Number(all.flat().includes('fixed'))),
};
