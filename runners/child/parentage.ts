// Tells a child which channels it shares with its parent. The variable that carries them is gone before its code starts.
import { isMainThread } from 'node:worker_threads';
import { append, isArray, isObject, parseJson, peekOwn, toJson } from '../../analysis/intrinsics.ts';
import { pipeChannel, type ChildName, type Parentage } from '../../analysis/links/child-names.ts';

const VARIABLE = 'WHYSLICE_PARENT';
const STANDARD_FILES = 3;

const told = isMainThread ? process.env[VARIABLE] : undefined;
delete process.env[VARIABLE];

export const parentage = told === undefined ? undefined : (parseJson(told) as Parentage);

/** The asynchronous functions of `child_process` pass `stdio` on as it was given, and the others as objects. */
function pipeOf(stdio: unknown, descriptor: number, child: ChildName | undefined): string | null {
  const entry: unknown = (isArray(stdio) ? peekOwn(stdio, descriptor) : stdio) ?? 'pipe';
  const kind = isObject(entry) ? (peekOwn(entry, 'fd') ?? peekOwn(entry, 'type')) : entry;
  if (kind === 'pipe' || kind === 'overlapped') return child === undefined ? null : pipeChannel(child.name, descriptor);
  const own = kind === 'inherit' ? descriptor : kind;
  return typeof own === 'number' && own >= 0 && own < STANDARD_FILES ? (parentage?.pipes[own] ?? null) : null;
}

/**
 * `child` is missing unless traced code is starting it. A tool such as npm or tsx starts the real program by itself, and
 * that then takes the tool's place.
 */
export function tellChild(env: NodeJS.ProcessEnv, options: object, child: ChildName | undefined): void {
  const pipes: Parentage['pipes'] = [];
  for (let i = 0; i < STANDARD_FILES; i++) append(pipes, pipeOf(peekOwn(options, 'stdio'), i, child));
  const named = child ?? (pipes[1] === null ? undefined : parentage);
  if (named === undefined) return;
  const isJson = peekOwn(options, 'serialization') !== 'advanced';
  const { name, isShell, variables } = named;
  env[VARIABLE] = toJson({ name, isShell, variables, isJson, pipes } satisfies Parentage);
}
