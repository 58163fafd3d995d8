// Every code that a problem can have. docs/problems.md is generated from this, and programs branch on the codes, so
// none may be renamed or dropped.

/** A note is told while work goes on. `either` is an error where it prevents an answer, and else a warning. */
type Severity = 'error' | 'warning' | 'either' | 'note';

type Meanings<Code extends string> = Record<Code, readonly [severity: Severity, meaning: string]>;

function about<Code extends string>(
  group: string,
  meanings: Meanings<Code>,
): Record<Code, { group: string; severity: Severity; meaning: string }> {
  const entries = Object.entries(meanings as Meanings<string>);
  return Object.fromEntries(
    entries.map(([code, [severity, meaning]]) => [code, { group, severity, meaning }]),
  ) as never;
}

export const PROBLEMS = {
  ...about('The call', {
    usage: ['error', 'An option is missing, has a bad value, or does not go with another.'],
    'bad-config': ['error', 'The `whyslice` key of package.json has an unknown option or a bad value.'],
    'missing-file': ['error', 'A file or folder that was named is not there.'],
    'outside-folder': ['error', 'An agent has named a path outside the folder that `whyslice mcp` was started in.'],
    'cannot-write': ['either', 'An answer, a trace or a temporary file cannot be written.'],
    'cannot-start': ['error', 'The command cannot be started.'],
    'no-process': ['error', 'The command started no Node process that whyslice could reach.'],
    'no-such-test': ['error', 'No test of that name ran.'],
    'no-inputs': ['error', 'The folder of inputs holds no input with an expected output.'],
    'bad-formula': ['error', 'A formula is not arithmetic over the four counts.'],
    'bad-input': ['error', 'A file of coverage, outcomes, rankings or bugs cannot be understood.'],
    'bad-analysis': ['error', 'An analysis cannot be loaded, or has failed.'],
    'too-large': ['error', 'A file, a run or a graph is past a limit.'],
    interrupted: ['either', 'A signal stopped the work, so any answer is partial.'],
    system: ['error', 'The operating system refused a call.'],
    internal: ['error', 'whyslice itself has failed.'],
  }),
  ...about('Files and builds', {
    'syntax-error': ['error', 'A source file does not parse.'],
    'not-instrumented': ['either', 'A file cannot be instrumented, so nothing inside it is seen.'],
    'nothing-traced': ['warning', 'The command loaded no file that whyslice traces.'],
    'nothing-included': ['warning', 'A glob to include matched no file that was loaded.'],
    'not-attached': ['warning', 'A process or a runner that whyslice cannot attach to ran untouched.'],
    'stale-build': ['warning', 'A built file is older than its source.'],
    'guessed-map': ['warning', 'A built file has no source map, and was matched to its source by its text.'],
  }),
  ...about('Criteria', {
    'no-such-line': ['error', 'The file has fewer lines than that.'],
    'no-code': ['error', 'The line has no code that runs.'],
    'no-such-function': ['error', 'The file has no such function.'],
    'unknown-variable': ['error', 'No variable of that name is in scope at the line.'],
    'unknown-expression': ['error', 'The expression is not part of the line.'],
    'not-watchable': ['error', 'whyslice cannot watch that expression.'],
    'never-loaded': ['error', 'The program never loaded the file.'],
    'never-ran': ['either', 'The line or the expression never ran.'],
    'no-such-occurrence': ['error', 'The line has no such occurrence, or none that meets the condition.'],
    'no-such-predicate': ['error', 'The place names no predicate, or more than one.'],
    'line-ran': ['error', 'The line did run, so nothing kept it from running.'],
    'no-critical': ['error', 'No critical predicate was found to slice through.'],
    'no-criterion': ['warning', 'No value was named, and nothing failed to slice from.'],
    'not-emitted': ['error', 'The slice could not be written as a program that gives the same value.'],
  }),
  ...about('Values, outputs and differences', {
    'bad-condition': ['error', 'A condition is no expression, or cannot be tested at that line.'],
    'condition-threw': ['warning', 'A condition threw, and counts as false there.'],
    'no-such-output': ['error', 'No traced code wrote that text.'],
    'no-such-field': ['error', 'The output has no such field.'],
    'whole-output': ['warning', 'The fields of an output cannot be told apart, so all of it is sliced.'],
    'nothing-to-compare': ['error', 'There is no passing test or other occurrence to compare with.'],
    'late-contents': ['warning', 'The slice covers what an object held later than at the line.'],
    'past-value-budget': ['warning', 'The run had stopped keeping values by then.'],
  }),
  ...about('Traces', {
    'not-a-trace': ['error', 'The file is not a trace.'],
    'damaged-trace': ['error', 'The trace is cut short or corrupt.'],
    'trace-version': ['error', 'The trace has a format version that this release does not read.'],
    'no-webassembly': ['error', 'The steps of a long run are packed, and this Node has no WebAssembly to unpack them.'],
    'not-in-trace': ['either', 'The recording has no such file, or no step that answers for that value exactly.'],
    'no-recording': ['error', 'There is no last recording to ask, or it has no story with that entry.'],
    'last-recording': ['note', 'Which run the last recording is of, and how old it is.'],
    'changed-since': ['warning', 'A source has changed since the last recording was made.'],
    'partial-recording': ['warning', 'The last recording traced only some of the tests.'],
    'recording-stopped': ['warning', 'Recording stopped before the program did.'],
    'older-than-window': ['warning', 'The value depends on steps that have left the moving window.'],
    window: ['note', 'A moving window is being recorded, and a signal writes a snapshot of it.'],
    snapshot: ['note', 'A snapshot of the window was written.'],
  }),
  ...about('Tests', {
    'no-failure': ['either', 'Nothing failed, so there is nothing to explain.'],
    'no-tests': ['either', 'The command ran no test.'],
    'no-suspect': ['warning', 'The failure points at no source of the project.'],
    'no-stack': ['warning', 'There is no stack trace to read.'],
    'no-slice': ['either', 'A failing test has no slice.'],
    'all-failing': ['warning', 'Every test fails, so coverage says little.'],
    'only-tests': ['warning', 'Every file that ran looks like a test, so all are ranked.'],
    'unknown-runner': ['warning', 'No test runner that whyslice knows ran, so its tests are not told apart.'],
    'nothing-reported': ['warning', 'The runner failed before it reported any test.'],
    'timed-out': ['warning', 'The command was killed at its time limit.'],
    'unpaired-input': ['warning', 'An input has no expected output, and is left out.'],
  }),
  ...about('The trust check', {
    flaky: ['warning', 'A test does not end the same way when it is run again.'],
    'changed-by-whyslice': ['warning', 'A test ends otherwise when it is traced.'],
    'packages-not-folded': ['warning', 'A test ended otherwise until its packages ran plain.'],
    'varying-message': ['warning', 'A test fails at the same place with other values in each run.'],
    'fails-in-copy': ['warning', 'A test cannot be repeated in a copy of the project.'],
  }),
  ...about('Re-runs', {
    'real-effects': [
      'note',
      'Changed code is about to run, and its network calls and the programs that it starts are real.',
    ],
    copying: ['note', 'A large project is being copied for re-runs.'],
    'too-large-to-copy': ['either', 'The project is too large to copy, so no changed code runs.'],
    'write-refused': ['warning', 'A re-run was kept from changing a file outside its copy.'],
    'not-repeated': ['warning', 'No failure repeats itself in a copy of the project, so no flips or mutants are used.'],
  }),
  ...about('Regressions', {
    'no-repository': ['error', 'The folder is in no Git repository that can be read.'],
    'no-such-commit': ['error', 'The repository has no such commit, or lacks its files.'],
    'no-changes': ['either', 'Nothing has changed since that commit.'],
    'fails-before': ['either', 'A test fails with the sources of that commit too.'],
  }),
  ...about('Queues', {
    'no-bullmq': ['error', 'The optional packages that a queue needs are not installed.'],
    'no-queue': ['error', 'Redis cannot be reached or used.'],
    'no-worker': ['warning', 'No worker has taken a job.'],
    'sources-differ': ['note', 'A worker and the run that it would serve have different sources.'],
    'jobs-refused': ['warning', 'Some jobs ran locally, because a worker could not do them.'],
    'job-refused': ['note', 'This worker refused a job.'],
    ready: ['note', 'This worker is waiting for jobs.'],
    'sources-changed': ['note', 'A source has changed, so this worker runs the tests again.'],
    'queue-down': ['note', 'Redis is gone, and is being waited for.'],
    'queue-back': ['note', 'Redis is back.'],
  }),
  ...about('Imported coverage', {
    'no-coverage': ['warning', 'A test has an outcome, but no coverage.'],
    'no-source': ['warning', 'The code of a covered file is not here, or has too few lines.'],
    'outside-project': ['warning', 'Covered files outside the project are not ranked.'],
    'first-context': ['warning', 'coverage.py may have kept only the first test of each line.'],
  }),
  ...about('Evaluation', {
    'fault-not-ranked': ['warning', 'No ranking has any line of a faulty file.'],
    'other-root': ['warning', 'A path in a diff is taken to be a ranked file with another root.'],
    'stale-source': ['warning', 'A diff does not apply to the source, so only its hunks are read.'],
    'unknown-field': ['warning', 'A field of a manifest is not read.'],
    'unparsed-change': ['warning', 'Some changes of a fix do not parse, so its kind leaves them out.'],
  }),
  ...about('The live explorer', {
    'cannot-listen': ['error', 'The server cannot listen on that port.'],
    runaway: ['error', 'The program was stopped, as it ran too long or ran out of memory.'],
    refused: ['error', 'The server refused a request.'],
    'no-server': ['error', 'The page gets no answer from its server.'],
    'one-test': ['warning', 'Of several tests, forces and the search are about the one that is named.'],
    'ranking-cut': ['warning', 'The time for a ranking ran out before all statements were examined.'],
  }),
};

export type ProblemCode = keyof typeof PROBLEMS;
