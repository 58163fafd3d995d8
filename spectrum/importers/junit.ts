// JUnit's XML, in the dialects of Surefire, pytest, CTest, GoogleTest, Jest and Node.
import { SaxesParser } from 'saxes';
import { refuse } from '../../support/problem.ts';
import type { InputFile } from '../../support/reader.ts';
import type { TestResult } from './coverage.ts';

export const isJunit = ({ text }: InputFile): boolean =>
  /^\s*</.test(text) && /<test(?:suites?|case)[\s/>]/.test(text.slice(0, 4096));

/** The `status` or `result` of a test that did not run, as GoogleTest and CTest write it. */
const NOT_RUN = /^(?:notrun|disabled|skipped|suppressed)$/;

/** A test's own title, and the suite or class that it is a part of. */
function titleAndOwner(name: string, classname: string, suites: string[]): [title: string, owner: string] {
  const suite = suites.join(' > ');
  // jest-junit has the suite's title and the test's, joined by a space, in both attributes.
  if (classname === name) return [name.startsWith(`${suite} `) ? name.slice(suite.length + 1) : name, suite];
  // mocha-junit-reporter has them in the name, and the test's title as the class.
  if (classname !== '' && classname !== 'test' && name.endsWith(` ${classname}`) && !suites.includes(classname))
    return [classname, name.slice(0, -classname.length - 1)];
  // Node calls every class `test`.
  return [name, classname === '' || classname === 'test' ? suite : classname];
}

/** A class that is disabled, or whose set-up fails, is reported as a test without a name. */
function namesOf(name: string, classname: string, suites: string[]): Pick<TestResult, 'name' | 'groups'> {
  const [title, owner] = titleAndOwner(name, classname, suites);
  const outer = [owner, ...suites.toReversed()].filter(Boolean);
  if (title === '') return { name: `${owner} (a test without a name)`.trim(), groups: outer };
  const whole = [owner, title].filter(Boolean).join(owner === classname ? '.' : ' > ');
  const groups = [whole.replace(/(?:\[.*\]|\(.*\))+$/, ''), ...outer].filter((each) => each && each !== whole);
  return { name: whole, groups };
}

export function readJunit({ name: file, text }: InputFile): TestResult[] {
  const parser = new SaxesParser();
  const outcomes: TestResult[] = [];
  const suites: string[] = [];
  let test: TestResult | undefined;
  let isInFailure = false;
  let isToDo = false;
  // A declaration must come first.
  const skipped = /^\s*/.exec(text)![0].split('\n').length - 1;
  const place = (): TestResult['place'] => ({ file, line: parser.line + skipped });

  parser.on('error', ({ message }) => {
    const why = message.replace(/^\d+:\d+: |\.$/g, '');
    refuse('bad-input', `${file} is not XML: ${why}`, 'Run the tests again, and let them finish.', {
      ...place(),
      text: text.split('\n')[place().line! - 1],
    });
  });
  parser.on('opentag', ({ name: tag, attributes: { name = '', classname = '', status, result, message, type } }) => {
    // jest-junit calls the suite of a test that is in none `undefined`.
    if (tag === 'testsuite') suites.push(name === 'undefined' ? '' : name);
    else if (tag === 'testcase') {
      const names = namesOf(name.trim(), classname.trim(), suites.filter(Boolean));
      const verdict = NOT_RUN.test(status) || NOT_RUN.test(result) ? 'skipped' : 'passed';
      outcomes.push((test = { ...names, verdict, place: place() }));
      isToDo = false;
    } else if (test !== undefined && !isToDo && (tag === 'failure' || tag === 'error')) {
      test.verdict = 'failed';
      test.message ??= message;
      isInFailure = true;
    } else if (test?.verdict === 'passed' && tag === 'skipped') {
      test.verdict = 'skipped';
      // Node reports the failure of a test that is marked as still to do, though it fails no run.
      isToDo = type === 'todo';
    }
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
