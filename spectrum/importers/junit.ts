// JUnit's XML, in the dialects of Surefire, pytest, CTest, GoogleTest, Jest and Node.
import { SaxesParser } from 'saxes';
import { refuse, type Input } from '../../runners/reader.ts';
import type { Outcome } from './coverage.ts';

export const isJunit = ({ text }: Input): boolean =>
  /^\s*</.test(text) && /<test(?:suites?|case)[\s/>]/.test(text.slice(0, 4096));

export function readJunit({ name: file, text }: Input): Outcome[] {
  const parser = new SaxesParser();
  const outcomes: Outcome[] = [];
  const suites: string[] = [];
  let test: Outcome | undefined;
  let isInFailure = false;
  // A declaration must come first.
  const skipped = /^\s*/.exec(text)![0].split('\n').length - 1;
  const place = (): Outcome['place'] => ({ file, line: parser.line + skipped });

  parser.on('error', ({ message }) => {
    const why = message.replace(/^\d+:\d+: |\.$/g, '');
    refuse(
      { ...place(), text: text.split('\n')[place().line! - 1] },
      `${file} is not XML: ${why}`,
      'Run the tests again, and let them finish.',
    );
  });
  parser.on('opentag', ({ name: tag, attributes: { name = '', classname = '', status, message } }) => {
    if (tag === 'testsuite') suites.push(name);
    else if (tag === 'testcase') {
      if (name === '') refuse(place(), 'This `testcase` has no name', 'Give it a `name` attribute.');
      // Node calls every class `test`, and Jest repeats the name.
      const owner = ['', 'test', name].includes(classname) ? suites.join(' > ') : classname;
      const whole = [owner, name].filter(Boolean).join(owner === classname ? '.' : ' > ');
      const groups = [whole.replace(/(?:\[.*\]|\(.*\))+$/, ''), owner, ...suites.toReversed()].filter(
        (each) => each && each !== whole,
      );
      const verdict = status === 'notrun' || status === 'disabled' ? 'skipped' : 'passed';
      outcomes.push((test = { name: whole, groups, verdict, place: place() }));
    } else if (test !== undefined && (tag === 'failure' || tag === 'error')) {
      test.verdict = 'failed';
      test.message ??= message;
      isInFailure = true;
    } else if (test?.verdict === 'passed' && tag === 'skipped') test.verdict = 'skipped';
  });
  for (const event of ['text', 'cdata'] as const)
    parser.on(event, (more) => void (isInFailure && (test!.stack = (test!.stack ?? '') + more)));
  parser.on('closetag', ({ name: tag }) => {
    if (tag === 'testsuite') suites.pop();
    if (tag === 'testcase') test = undefined;
    isInFailure = false;
  });
  // Runners copy colour codes into messages, which XML forbids.
  // eslint-disable-next-line no-control-regex
  parser.write(text.trimStart().replace(/(?:\x1b|&#27;|&#x1b;)\[[\d;]*m|[\0-\x08\x0b\x0c\x0e-\x1f]/gi, '')).close();
  return outcomes;
}
