// The Test Anything Protocol, with subtests, or with tape's comments as the names of tests.
import { stripVTControlCharacters } from 'node:util';
import { Parser, type Result } from 'tap-parser';
import { refuse, type Place } from '../../support/problem.ts';
import type { InputFile } from '../../support/reader.ts';
import type { TestResult } from './coverage.ts';

const POINT = /^(?:not )?ok\b/;
const PLAN = /^1\.\.\d/;
const AGAIN = 'Run the tests again, and let them finish.';

export const isTap = ({ name, text }: InputFile): boolean =>
  /\.tap$/i.test(name) || /^(?:TAP version \d+|1\.\.\d+|(?:not )?ok \d+(?: .*)?)$/m.test(text.slice(0, 4096));

/** A line that is not blank. Its indentation says which subtest it is in. */
type Line = Place & { text: string };

/** Programs that run in turn each write a stream, and a parser would read only the first. */
function streamsIn(lines: Line[]): Line[][] {
  const streams: Line[][] = [[]];
  let state: 'new' | 'planned' | 'unplanned' | 'ended' = 'new';
  let hasPoints = false;
  for (const line of lines) {
    const { text } = line;
    const [isPlan, isVersion] = [PLAN.test(text), /^TAP version \d/i.test(text)];
    const startsAgain: boolean = hasPoints && /^(?:not )?ok 1(?!\S)/.test(text);
    if (state === 'ended' || (isVersion && state !== 'new') || (isPlan && state === 'planned') || startsAgain) {
      streams.push([]);
      [state, hasPoints] = ['new', false];
    }
    streams.at(-1)!.push(line);
    if (isPlan) state = hasPoints || /^1\.\.0\b/.test(text) ? 'ended' : 'planned';
    else if (POINT.test(text)) [state, hasPoints] = [state === 'new' ? 'unplanned' : state, true];
  }
  return streams;
}

function readStream(file: string, lines: Line[]): TestResult[] {
  const points = lines.filter(({ text }) => POINT.test(text.trimStart()));
  const outcomes: TestResult[] = [];
  let next = 0;

  function placeOf({ name }: Result): TestResult['place'] {
    const start = name.split(/[#\\]/, 1)[0].trim();
    let at = next;
    while (at < points.length && !points[at].text.includes(start)) at++;
    if (at < points.length) next = at + 1;
    return points[at] ?? { file };
  }

  /** Gives its tests. The name of a subtest is known only from the point that closes it. */
  function listen(parser: Parser): TestResult[] {
    const own: TestResult[] = [];
    let inner: TestResult[] = [];
    let comment: string[] = [];
    parser.on(
      'comment',
      (text: string) => (comment = /^# Subtest\b/.test(text) ? [] : [text.replace(/^#/, '').trim()]),
    );
    parser.on('child', (child: Parser) => (inner = listen(child)));
    parser.on('assert', (result: Result) => {
      const { ok, skip, todo, name, id, diag } = result;
      const place = placeOf(result);
      const title = name || String(id);
      for (const each of inner) {
        each.name = `${title} > ${each.name}`;
        each.groups = [...each.groups.map((group) => `${title} > ${group}`), title];
        own.push(each);
      }
      if (inner.length === 0 || (!ok && inner.every(({ verdict }) => verdict !== 'failed'))) {
        const verdict = skip || (todo && !ok) ? 'skipped' : ok ? 'passed' : 'failed';
        const [message, stack] = [diag?.error ?? diag?.message, diag?.stack].map((each) =>
          typeof each === 'string' ? each : undefined,
        );
        const test: TestResult = {
          name: title,
          groups: comment,
          verdict,
          message,
          stack: stack && `stack: |\n${stack}`,
          place,
        };
        own.push(test);
        outcomes.push(test);
      }
      inner = [];
    });
    return own;
  }

  const parser = new Parser();
  listen(parser);
  parser.end(lines.map(({ text }) => `${text}\n`).join(''));
  if (parser.bailedOut)
    refuse(
      'bad-input',
      'The tests gave up here',
      AGAIN,
      lines.find(({ text }) => /^\s*Bail out!/i.test(text)) ?? { file },
    );
  const plan = lines.find(({ text }) => PLAN.test(text));
  if (plan !== undefined && parser.count < parser.planEnd)
    refuse('bad-input', `The plan is for ${parser.planEnd} tests, but only ${parser.count} are there`, AGAIN, plan);
  return outcomes;
}

export function readTap({ name, text }: InputFile): TestResult[] {
  const plain = stripVTControlCharacters(text).replaceAll('\u00a0', ' ').replaceAll('\ufeff', '');
  const lines = plain.split('\n').flatMap((each, i) => (each.trim() ? { file: name, line: i + 1, text: each } : []));
  const outcomes = streamsIn(lines).flatMap((stream) => readStream(name, stream));
  if (outcomes.length === 0)
    refuse('bad-input', `${name} has no line that starts with \`ok\` or \`not ok\``, AGAIN, lines[0] ?? { file: name });
  return outcomes;
}
