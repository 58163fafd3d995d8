// The instrumenter's thread: it answers the questions of a run's processes until it is told to finish.
import { readdirSync, readFileSync, renameSync, unlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import type { Generated } from '../../analysis/hooks/format.ts';
import type { Decision, Pause } from '../../analysis/host.ts';
import { stampingNatives } from '../../support/natives.ts';
import { WhysliceError, type Problem } from '../../support/problem.ts';
import { nameFrom } from '../../support/source-files.ts';
import type { CountedSource } from '../../trace/counters.ts';
import type { Source } from '../../trace/format.ts';
import type { Launch } from '../../trace/test-notes.ts';
import { noRoom } from '../no-room.ts';
import { REQUESTS, RESPONSES, type LoaderRequest } from '../protocol.ts';
import { judgeBy } from '../standings.ts';
import { Ahead } from './ahead.ts';
import { Files, type FileOptions } from './files.ts';
import { rewriterFor } from './modes/index.ts';
import { resolveModule } from './resolve.ts';
import { parser } from './rewriter.ts';
import { watchFolder } from './watch.ts';

export interface InstrumenterData extends FileOptions {
  /** Files to instrument before anything runs. */
  named: string[];
  strict: boolean;
}

export interface Tables {
  sources: Source[];
  counted: CountedSource[];
  hooked: { path: string }[];
  folded: string[];
  warnings: Problem[];
}

export interface LoadedFile {
  file: string;
  bytes: number;
}

export type InstrumenterMessage =
  | { type: 'ready' }
  | { type: 'refused'; problem: Problem }
  | { type: 'launched'; launch: Launch }
  | { type: 'paused'; pause: Pause; stream: string }
  | ({ type: 'loaded' } & LoadedFile)
  /** It has the sources that no earlier message had. `paths` names those that are asked for, among all so far. */
  | ({ type: 'tables'; id: number; paths: Set<string> } & Tables);

/** A compiled component is in no folder, so it comes with the `text` that it had in an earlier run. */
export interface Included {
  file: string;
  text?: string;
}

/** Its files are instrumented if need be. */
export type TablesRequest = { type: 'tables'; files: Included[] } | { type: 'foresee'; files: string[] };

export type InstrumenterRequest =
  (TablesRequest & { id: number }) | ({ type: 'draft' } & LoadedFile) | { type: 'resume'; outcome: Decision };

const given = workerData as InstrumenterData;
const setup = { ...given, isPortable: given.mode === 'trace' && stampingNatives() === undefined };
const warnings: Problem[] = [];
const report = (message: InstrumenterMessage): void => parentPort!.postMessage(message);
let refused = false;
/** The threads that are waiting for the user, in the order that they are answered. */
const paused: ((outcome: Decision) => void)[] = [];

const rewriter = rewriterFor(setup);
const files = new Files(setup, rewriter, (problem) => {
  refused ||= setup.strict;
  if (setup.strict)
    report({
      type: 'refused',
      problem: { ...problem, help: 'Leave it out with `{ exclude }`, or drop `{ strict }` to run it plain.' },
    });
  else warnings.push(problem);
});

const ahead = new Ahead((file) => files.draft(file));
const sent = { sources: 0, counted: 0 };
/** A file that is only foreseen may never be part of the trace, and so cannot show that a value is no secret. */
const judged = new Set<Source | CountedSource>();
const judge = judgeBy(() => [...judged]);

function generate(generated: Generated): string[] | undefined {
  try {
    return files.generate(generated);
  } catch {
    return undefined; // Node will say what is wrong with it, or run it plain
  }
}

async function answer(question: LoaderRequest): Promise<unknown> {
  // Vite's ids have `/` on Windows too, and a file must have one name.
  if ('path' in question) question.path = path.normalize(question.path);
  switch (question.type) {
    case 'load': {
      ahead.stop();
      const known = files.loaded.size;
      const loading = files.load(question.path, question.by, question.copy);
      const isNew = files.loaded.size > known;
      const loaded = await loading;
      if (isNew && loaded && setup.mode === 'coverage')
        report({ type: 'loaded', file: question.path, bytes: loaded.original.length });
      return refused ? 'abort' : loaded;
    }
    case 'strippable':
      return files.isStrippable(question.path);
    case 'component': {
      const code = await files.loadComponent(question.path, question.code, question.map);
      return refused ? undefined : code;
    }
    case 'resolve':
      return resolveModule(question.specifier, question.from);
    case 'text':
      return files.textOf(question.site);
    case 'original':
      return files.originalOf(question.text);
    case 'pause':
      report({ type: 'paused', pause: question, stream: question.stream });
      return new Promise((resolve) => paused.push(resolve));
    case 'quote':
      return files.siteAt(question.site)?.site.quote;
    case 'generate':
      return generate(question);
    case 'hooked':
      return rewriter.hooked?.findLast(({ firstSite }) => firstSite <= question.site);
    case 'launched':
      return report(question);
    case 'refuse':
      return report({ type: 'refused', problem: question.problem });
    case 'locate':
      return files.locate(question.path, question.line, question.column, question.hash);
    case 'standings':
      for (const each of rewriter.sources ?? rewriter.counted ?? [])
        if (!files.foreseen.has(each.path)) judged.add(each);
      return judge(question.variables);
    case 'stopped':
      warnings.push({
        code: 'recording-stopped',
        message: `Recording stopped early: ${question.reason}`,
        help: 'The program ran on, and answers cover only the part before. Steps are kept in TMPDIR; trace less with `{ exclude }`.',
      });
      return undefined;
  }
}

/** Says whether there was any question. */
function serve(): boolean {
  const questions = path.join(setup.directory, REQUESTS);
  const names = readdirSync(questions);
  for (const name of names) {
    const question = JSON.parse(readFileSync(path.join(questions, name), 'utf8')) as LoaderRequest;
    unlinkSync(path.join(questions, name));
    void answer(question).then((result) => {
      const draft = path.join(setup.directory, `${name}.answer`);
      try {
        writeFileSync(draft, JSON.stringify(result ?? null));
        renameSync(draft, path.join(setup.directory, RESPONSES, name));
      } catch (error) {
        report({ type: 'refused', problem: noRoom(error) });
      }
    });
  }
  return names.length > 0;
}

/** Gives their names. */
function foresee(likely: string[]): Set<string> {
  for (const file of likely) files.foresee(file);
  return new Set(likely.map((file) => nameFrom(setup.cwd, file)));
}

async function respond(request: InstrumenterRequest): Promise<void> {
  if (request.type === 'resume') return paused.shift()?.(request.outcome);
  if (request.type === 'draft') return ahead.offer(request.file, request.bytes);
  ahead.stop();
  if (request.type === 'tables') for (const { file, text } of request.files) await files.include(file, text);
  const paths = request.type === 'tables' ? files.loaded : foresee(request.files);
  const { sources = [], counted = [] } = rewriter;
  const tables = { sources: sources.slice(sent.sources), counted: counted.slice(sent.counted) };
  Object.assign(sent, { sources: sources.length, counted: counted.length });
  const hooked = setup.mode === 'hooks' ? [...files.loaded].map((name) => ({ path: name })) : [];
  report({ type: 'tables', id: request.id, paths, ...tables, hooked, folded: files.folded, warnings });
}

try {
  for (const file of setup.named) files.check(file);
  watchFolder(path.join(setup.directory, REQUESTS), serve);
  parentPort!.on('message', (request: InstrumenterRequest) => void respond(request));
  report({ type: 'ready' });
  // While a package manager or a test runner is starting, there is time to spare.
  if (setup.named.length === 0) parser();
} catch (error) {
  if (!(error instanceof WhysliceError)) throw error;
  report({ type: 'refused', problem: error.problem });
}
