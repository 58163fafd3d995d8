// The Test Anything Protocol, with subtests, or with tape's comments as the names of tests.
import { stripVTControlCharacters } from 'node:util';
import { Parser, type Result } from 'tap-parser';
import { linesIn, refuse, type Input } from '../../runners/reader.ts';
import type { Outcome } from './coverage.ts';

const POINT = /^(?:not )?ok\b/;
const AGAIN = 'Run the tests again, and let them finish.';

export const isTap = ({ name, text }: Input): boolean =>
  /\.tap$/i.test(name) || /^(?:TAP version \d+|1\.\.\d+|(?:not )?ok \d+(?: .*)?)$/m.test(text.slice(0, 4096));

export function readTap({ name, text }: Input): Outcome[] {
  const input = { name, text: stripVTControlCharacters(text).replaceAll('\u00a0', ' ') };
  const lines = linesIn(input);
  const points = lines.filter(({ text }) => POINT.test(text));
  const outcomes: Outcome[] = [];
  let next = 0;

  function placeOf({ name }: Result): Outcome['place'] {
    const start = name.split(/[#\\]/, 1)[0].trim();
    let at = next;
    while (at < points.length && !points[at].text.includes(start)) at++;
    if (at < points.length) next = at + 1;
    return points[at] ?? { file: input.name };
  }

  /** Gives its tests. The name of a subtest is known only from the point that closes it. */
  function listen(parser: Parser): Outcome[] {
    const own: Outcome[] = [];
    let inner: Outcome[] = [];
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
        const test: Outcome = {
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
  parser.end(`${input.text.replace(/^[ \t]*\n/gm, '')}\n`);
  if (parser.bailedOut)
    refuse(lines.find(({ text }) => /^Bail out!/i.test(text)) ?? { file: input.name }, 'The tests gave up here', AGAIN);
  if (outcomes.length === 0)
    refuse(lines[0] ?? { file: input.name }, `${input.name} has no line that starts with \`ok\` or \`not ok\``, AGAIN);
  const plan = lines.find(({ text }) => text.startsWith(`1..${parser.planEnd}`));
  if (plan !== undefined && parser.count < parser.planEnd)
    refuse(plan, `The plan is for ${parser.planEnd} tests, but only ${parser.count} are there`, AGAIN);
  return outcomes;
}
