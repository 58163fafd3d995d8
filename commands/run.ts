// Runs a program instrumented, and saves its trace or lets analyses watch it.
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { Elision } from '../analysis/host.ts';
import { MODES, type Mode, type Orders } from '../runners/protocol.ts';
import { WHOLE_VALUE_BUDGET, withRecorder, type ProgramOptions } from '../runners/record.ts';
import { Snapshots } from '../runners/snapshots.ts';
import { knownAround, onlyThese } from '../runners/tests/selection.ts';
import { survey } from '../runners/tests/survey.ts';
import { existingFile, workingDirectory } from '../support/paths.ts';
import { demand, demandCount, demandOneOf, refuse, type AnyProblem } from '../support/problem.ts';
import { isTraceFile, saveTrace } from '../trace/file.ts';
import { testsNamed } from '../trace/tests/names.ts';

export interface RunOptions extends ProgramOptions {
  /** What is recorded. The default is `trace`, which alone can be saved. */
  mode?: Mode;
  /** Runs only the tests with this name, or with this in their name. */
  test?: string;
  /** Files with analyses to run on the program, in place of recording it. */
  analysis?: string | string[];
  /** What those get as they start. */
  analysisParameters?: Record<string, string>;
  /** Where to save the trace. */
  out?: string;
  /** How many steps keep their values. */
  valueBudget?: number;
  /** Keeps about this many bytes of each process, and saves them to `out` on SIGUSR2 and at the end. */
  keepLast?: number;
  /** Is told of each snapshot. */
  onNotice?(notice: AnyProblem): void;
}

export interface RunResult {
  /** One of these two is null. */
  exitCode: number | null;
  signal: string | null;
  warnings: AnyProblem[];
}

const [SMALLEST_WINDOW, LARGEST_WINDOW] = [1e6, 2 ** 31];

/** Refuses before the run, so that the run is not wasted. */
function checkTraceTarget(file: string, name: string): void {
  const help = 'Give `{ out }` a new file in a folder that you can write to.';
  const isOther = existsSync(file) && (!statSync(file).isFile() || (statSync(file).size > 0 && !isTraceFile(file)));
  if (isOther) refuse('cannot-write', `${name} exists, and is not a trace`, help);
  try {
    accessSync(path.dirname(file), constants.W_OK);
  } catch {
    refuse('cannot-write', `Cannot write to the folder of ${name}`, help);
  }
}

function checkWindow({ out, valueBudget }: RunOptions, bytes: number): void {
  demand(out !== undefined, 'A window needs a file for its snapshots', "Add `{ out: 'FILE' }`.");
  demand(valueBudget === undefined, 'A window keeps every value', 'Leave out `{ valueBudget }`.');
  demand(
    bytes >= SMALLEST_WINDOW && bytes <= LARGEST_WINDOW,
    `A window cannot have ${bytes} bytes`,
    'Give `{ keepLast }` a size from 1MB to 2GB.',
  );
}

/** The names of subtests are known only once they have run. */
async function ordersFor(options: RunOptions, name: string): Promise<Orders> {
  const surveyed = await survey({ ...options, output: 'ignore' });
  const chosen = testsNamed(surveyed.tests, name);
  return { only: onlyThese(surveyed, chosen), known: knownAround(surveyed, chosen) };
}

/** Runs a program instrumented. Rejects with a WhysliceError on bad input, but not when the program fails. */
export async function run(options: RunOptions): Promise<RunResult> {
  demandCount('value budget', options.valueBudget, 0);
  const out = options.out === undefined ? undefined : path.resolve(workingDirectory(options), options.out);
  if (out !== undefined) checkTraceTarget(out, options.out!);
  const valueBudget = out === undefined ? 0 : (options.valueBudget ?? WHOLE_VALUE_BUDGET);
  const { mode = 'trace', test, keepLast } = options;
  if (keepLast !== undefined) checkWindow(options, keepLast);
  demandOneOf('mode', mode, MODES);
  demand(out === undefined || mode === 'trace', 'Only a trace can be saved', 'Leave out `{ out }` or `{ mode }`.');
  const files = [options.analysis ?? []].flat().map((file) => existingFile(workingDirectory(options), file));
  const analyses = files.length > 0 ? { files, parameters: options.analysisParameters ?? {} } : undefined;
  demand(
    !analyses || (out === undefined && mode === 'trace'),
    'A run with an analysis records nothing',
    'Leave out `{ out }` and `{ mode }`.',
  );
  const orders = test === undefined ? undefined : await ordersFor(options, test);
  return withRecorder(
    options,
    {
      mode: analyses ? 'hooks' : mode,
      analyses,
      ...(out === undefined ? { parts: [] } : { elision: Elision.None }),
      // What the user's program starts is its own affair.
      sparesDetached: true,
      valueBudget,
      keepsOutput: out !== undefined,
      windowBytes: keepLast,
    },
    async (recorder) => {
      const running = recorder.run({ ...recorder.job, orders });
      const snapshots =
        keepLast === undefined ? undefined : new Snapshots(recorder, out!, options.out!, options.onNotice);
      await (snapshots?.during(running) ?? running);
      const { sources, streams, ending, warnings } = await recorder.finish();
      if (snapshots !== undefined) await snapshots.save(ending);
      else if (out !== undefined) saveTrace(out, sources, streams, ending);
      return { ...ending, warnings };
    },
  );
}
