// Whole projects, run through a shell as their users would. Each has a `case.json` with model-labelled checks.
// A check has a command, `run`, and any of these demands:
//   exit           its exit code
//   says, saysNot  patterns that its two outputs together must, or must not, match
//   holds, omits   places that are, or are not, among the `lines` of its JSON
//   incomplete     places that are in its `incomplete`
//   top, unranked  one of `any` ranks `within` so many lines; places that are not ranked at all
//   tests          the numbers of tests that passed and failed
//   critical       the places of all critical predicates
// Those that need packages, the longest, and every second one run only with THOROUGH=1, or when ONLY is a part of their name.
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { equip, lacksNode, nodeFolder, packagesOf } from './support/packages.js';
import { CLI, project, ROOT, shell } from './support/project.js';
import { SLOW } from './support/thorough.js';

const CASES = path.join(ROOT, 'test/cases/projects');
const LONGEST = [
  'boundary-http-fetch',
  'rerun-stopped-in-endless-test',
  'rerun-forced-operand',
  'rerun-every-instance',
  'rerun-random-test-title',
];
const { ONLY } = process.env;

const placesIn = (list = []) => list.map(({ file, line }) => `${file}:${line}`);
const among = (wanted, list) => wanted.filter((place) => placesIn(list).includes(place));

/** How many lines a reader expects to look at up to the first of `places`, with ties in random order. */
function rankOf(places, ranking) {
  const scores = new Map(ranking.toReversed().map(({ file, line, score }) => [`${file}:${line}`, score]));
  const own = places.flatMap((place) => scores.get(place) ?? []);
  if (own.length === 0) return Infinity;
  const best = Math.max(...own);
  const count = (list, matches) => [...list].filter(matches).length;
  const tied = count(scores.values(), (score) => score === best);
  return count(scores.values(), (score) => score > best) + (tied + 1) / (count(own, (score) => score === best) + 1);
}

const OF_ANSWER = {
  holds: (t, wanted, { lines }) => t.strictSame(among(wanted, lines), wanted, 'holds'),
  story: (t, wanted, { story }) => t.strictSame(among(wanted, story), wanted, 'story'),
  omits: (t, wanted, { lines }) => t.strictSame(among(wanted, lines), [], 'omits'),
  incomplete: (t, wanted, { incomplete }) => t.strictSame(among(wanted, incomplete), wanted, 'incomplete'),
  unranked: (t, wanted, { rankings }) => t.strictSame(among(wanted, rankings.combined), [], 'unranked'),
  tests: (t, wanted, { tests }) => t.has(tests, wanted, 'tests'),
  critical: (t, wanted, { critical }) =>
    t.strictSame([...new Set(placesIn(critical))].sort(), wanted.toSorted(), 'critical'),
  top(t, { within, any }, { rankings }) {
    const rank = rankOf(any, rankings.combined);
    t.ok(rank <= within, `rank ${rank} is within ${within}`);
  },
};

function judge(t, { exit, says = [], saysNot = [], ...demands }, { status, stdout, stderr }) {
  const text = stdout + stderr;
  if (exit !== undefined) t.equal(status, exit, 'exit code', { text });
  for (const pattern of says) t.match(text, new RegExp(pattern, 'ms'), `says ${pattern}`);
  for (const pattern of saysNot) t.notMatch(text, new RegExp(pattern, 'ms'), `does not say ${pattern}`);
  for (const [key, wanted] of Object.entries(demands)) OF_ANSWER[key](t, wanted, JSON.parse(stdout));
}

function environmentFor(major) {
  const bin = project({ whyslice: ['#!/bin/sh', `exec node '${CLI}' "$@"`] });
  fs.chmodSync(path.join(bin, 'whyslice'), 0o755);
  const PATH = [bin, nodeFolder(major), process.env.PATH].join(path.delimiter);
  return { PATH, NO_COLOR: '1', TZ: 'UTC', WHYSLICE_CACHE: path.join(bin, 'cache') };
}

const names = fs.readdirSync(CASES).filter((each) => each.includes(ONLY ?? ''));
for (const [turn, name] of names.entries()) {
  const source = path.join(CASES, name);
  const { node: major, checks } = JSON.parse(fs.readFileSync(path.join(source, 'case.json'), 'utf8'));
  const isSlow = (Object.keys(packagesOf(source)).length > 0 || LONGEST.includes(name) || turn % 2 === 1) && !ONLY;
  t.test(name, { skip: (isSlow && SLOW.skip) || lacksNode(major) }, async (t) => {
    const cwd = project({});
    fs.cpSync(source, cwd, { recursive: true, filter: (file) => path.basename(file) !== 'case.json' });
    await equip(cwd);
    const env = environmentFor(major);
    for (const { run, ...check } of checks) await t.test(run, async (t) => judge(t, check, await shell(cwd, run, env)));
  });
}
