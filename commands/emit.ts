// A slice as a program. It is run, in a copy of the project, to check that it gives the same value.
import path from 'node:path';
import type { TracingPlan } from '../runners/recordings.ts';
import { ProjectCopy } from '../runners/rerun/copy.ts';
import type { SuiteOptions } from '../runners/tests/suite.ts';
import { closuresOf } from '../slicer/closure/sweep.ts';
import type { Finding } from '../slicer/criteria/criterion.ts';
import { resolve } from '../slicer/criteria/resolve.ts';
import type { LineStart } from '../slicer/criteria/start.ts';
import { prune, type Pruned } from '../slicer/emit/prune.ts';
import { isSameValue } from '../slicer/emit/same-value.ts';
import { contributionsOf } from '../slicer/explain/lines.ts';
import { Syntax } from '../slicer/potential/syntax.ts';
import type { Emitted } from '../slicer/result.ts';
import type { Slicing } from '../slicer/slicing.ts';
import { workingDirectory } from '../support/paths.ts';
import { WhysliceError } from '../support/problem.ts';
import type { Span, StepId } from '../trace/format.ts';
import { preview } from '../trace/preview.ts';
import { isOptionalParameter } from '../trace/sites.ts';
import type { Located } from '../trace/trace.ts';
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
  const copy = await ProjectCopy.of(home, name, text, options);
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
    const [{ stream, values }] = findings;
    const isSame = values.every((value, i) =>
      isSameValue([stream.values, finding.stream.values], value!, finding.values[i]!),
    );
    return isSame ? undefined : `it gives ${values.map((value) => preview(stream.values, value!)).join(', ')}`;
  } catch (error) {
    if (!(error instanceof WhysliceError)) throw error;
    return `it does not get that far (${error.message.replaceAll(copy.cwd, '.')})`;
  } finally {
    await copy.remove();
  }
}

export async function emit(slicing: Slicing, original: Original): Promise<Emitted> {
  const {
    recording,
    findings: [finding],
    closures,
    data,
  } = slicing;
  const { file, stream } = finding;
  if (recording.trace.files.length > 1 || recording.streams.length > 1)
    return { added: [], reason: 'The program has more than one file, or more than one process' };
  if (finding.values.includes(undefined)) return { added: [], reason: 'The criterion has no value to compare' };
  const syntax = new Syntax(file, new Set());
  const sites = recording.trace.sitesOf(file);
  const hasRun = ([start, end]: Span): boolean =>
    sites.some(({ id, site }) => start <= site.span[0] && site.span[1] <= end && recording.countOf(id) > 0);
  const asked = finding.steps.map((step) => recording.trace.sites[stream.siteOf(step)]!);
  const pruneTo = (some: Located[]): Pruned =>
    prune(
      syntax,
      [...asked, ...some].map(({ site }) => site.span),
      hasRun,
    );
  const sitesIn = (all: typeof closures): Located[] =>
    contributionsOf(recording, all).sites.map(({ located }) => located);

  /** A statement runs each time that its turn comes, so each of those times needs its causes (Korel and Laski 1988). */
  function widened(pruned: Pruned): Pruned {
    const isHeld = new Map(sites.map(({ id, site }) => [id, pruned.holds(site.span)]));
    const roots: StepId[] = [...finding.roots];
    stream.forEachStep((step, id) => void (isHeld.get(id) && roots.push(step)), 0, stream.endOf(finding.steps.at(-1)!));
    const held = sites.filter(({ id }) => isHeld.get(id));
    const wider = pruneTo([...held, ...sitesIn(closuresOf(recording, 'relevant', [{ ...finding, roots }]))]);
    return wider.text === pruned.text ? pruned : widened(wider);
  }

  let pruned = pruneTo(sitesIn(closures));
  let fault = await faultOf(pruned, finding, original);
  if (fault !== undefined) {
    const wider = widened(pruned);
    if (wider !== pruned) fault = await faultOf((pruned = wider), finding, original);
  }
  if (fault !== undefined) {
    const why =
      'It may depend on something that whyslice does not trace, such as a file, or on how many random numbers were drawn';
    return { added: [], reason: `With only the statements of the slice, ${fault}. ${why}` };
  }
  const inSlice = new Set(data.lines.map(({ line }) => line));
  const withCode = new Set(
    sites.flatMap(({ site }) => (site.kind === 'function' || isOptionalParameter(site) ? [] : site.lines[0])),
  );
  const added = pruned.lines.filter((line) => !inSlice.has(line) && withCode.has(line));
  return { text: pruned.text, line: pruned.lines.indexOf(finding.line) + 1, added };
}
