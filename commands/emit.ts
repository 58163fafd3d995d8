// A slice as a program. It is run, in a copy of the project, to check that it gives the same value.
import path from 'node:path';
import type { TracingPlan } from '../runners/recordings.ts';
import { ProjectCopy } from '../runners/rerun/copy.ts';
import type { SuiteOptions } from '../runners/tests/suite.ts';
import type { Finding } from '../slicer/criteria/criterion.ts';
import { resolve } from '../slicer/criteria/resolve.ts';
import type { LineStart } from '../slicer/criteria/start.ts';
import { checkedProgramOf, differenceOf, obstacleTo } from '../slicer/emit/program.ts';
import { prune, type Pruned } from '../slicer/emit/prune.ts';
import { Syntax } from '../slicer/potential/syntax.ts';
import type { Emitted } from '../slicer/result.ts';
import type { Slicing } from '../slicer/slicing.ts';
import { workingDirectory } from '../support/paths.ts';
import { WhysliceError } from '../support/problem.ts';
import { recordingFor } from './source.ts';

/** A pruned loop may never end. It gets this many seconds, and twice as long as the whole program took. */
const SECONDS = 3;

export interface Original {
  options: SuiteOptions;
  start: LineStart;
  plan: TracingPlan;
  seconds: number;
}

/** Nothing if it gives the same value. */
async function faultOf({ text, lines }: Pruned, finding: Finding, original: Original): Promise<string | undefined> {
  const { options, start, plan, seconds } = original;
  const cwd = workingDirectory(options);
  const own = path.resolve(cwd, finding.file.path);
  const isInside = !finding.file.path.startsWith('..');
  const [home, name] = isInside ? [cwd, finding.file.path] : [path.dirname(own), path.basename(own)];
  const copy = await ProjectCopy.of(home, [{ name, text }], options);
  try {
    const moved = { ...start, file: name, line: lines.indexOf(finding.line) + 1 };
    const args = options.command?.slice(2) ?? [];
    const timeout = Math.ceil(SECONDS + 2 * seconds);
    const run = {
      cwd: copy.cwd,
      command: [process.execPath, name, ...args],
      output: 'ignore' as const,
      stdin: options.stdin ?? '',
      signal: options.signal,
      handleSignals: options.handleSignals,
    };
    const recording = await recordingFor(run, [moved], { ...plan, elision: undefined, seconds: timeout });
    const findings = resolve(recording, moved);
    if (recording.trace.ending.signal !== null) return 'it does not end';
    return differenceOf(findings[0], finding);
  } catch (error) {
    if (!(error instanceof WhysliceError)) throw error;
    return `it does not get that far (${error.message.replaceAll(copy.cwd, '.')})`;
  } finally {
    await copy.remove();
  }
}

export async function emit(slicing: Slicing, original: Original): Promise<Emitted> {
  const reason = obstacleTo(slicing);
  if (reason !== undefined) return { added: [], reason };
  const [finding] = slicing.findings;
  const syntax = new Syntax(finding.file, new Set());
  return checkedProgramOf(
    slicing,
    async (wanted, ran) => prune(syntax, wanted, ran),
    (pruned) => faultOf(pruned, finding, original),
  );
}
