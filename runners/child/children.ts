// Keeps the processes that this one starts in the run, even those that it gives an environment of its own.
import { ChildProcess } from 'node:child_process';
import { isMainThread, setEnvironmentData } from 'node:worker_threads';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { append, create, exec, indexOf, keys, parseJson, sliceText, toJson } from '../../analysis/intrinsics.ts';
import type { ChildName } from '../../analysis/links/child-names.ts';
import { PRELOAD_OPTION, withoutShim } from '../node-shim.ts';
import { FILES_VARIABLE, INSIDE_VARIABLE, MAIN_PROCESS_VARIABLE, SETTINGS_VARIABLE } from '../protocol.ts';
import { isNode, reach, textOf, withoutPreload } from '../reach.ts';
import { bindingOf } from './bindings.ts';
import { settings } from './client.ts';
import { tellChild } from './parentage.ts';
import { hasOpenScope } from './scopes.ts';

/** What every function of `child_process` comes down to. */
interface Spawner {
  spawn(options: { file: string; args?: string[]; envPairs?: string[] }): unknown;
}

/** Names the child that traced code is starting, if any. */
type Starting = () => ChildName | undefined;

/** Lists the variables that a process has only because whyslice added them to an environment that its parent chose. */
const ADDED_VARIABLE = 'WHYSLICE_ADDED';
const ROLE_VARIABLES = [INSIDE_VARIABLE, MAIN_PROCESS_VARIABLE, FILES_VARIABLE];
const MAY_SET_OPTIONS = /NODE_OPTIONS|\.(?:ba)?sh\b|^(?:\S*sh -c )?make\b/;

const { env: own, execPath } = process;
const hidden = create(null) as NodeJS.ProcessEnv;
const roleOf = (name: string): string | undefined => own[name] ?? hidden[name];

function fromPairs(pairs: string[]): NodeJS.ProcessEnv {
  const env = create(null) as NodeJS.ProcessEnv;
  for (let i = 0; i < pairs.length; i++) {
    // On Windows, a name may start with `=`.
    const at = indexOf(pairs[i], '=', 1);
    env[sliceText(pairs[i], 0, at)] = sliceText(pairs[i], at + 1);
  }
  return env;
}

function toPairs(env: NodeJS.ProcessEnv): string[] {
  const pairs: string[] = [];
  for (let names = keys(env), i = 0; i < names.length; i++) append(pairs, `${names[i]}=${env[names[i]]}`);
  return pairs;
}

/** The child works for the same test and the same runner as if it had inherited the environment. */
function passRoles(env: NodeJS.ProcessEnv): void {
  for (let i = 0; i < ROLE_VARIABLES.length; i++) {
    const value = roleOf(ROLE_VARIABLES[i]);
    if (value) env[ROLE_VARIABLES[i]] = value;
  }
}

function namesAdded(given: NodeJS.ProcessEnv, env: NodeJS.ProcessEnv): string[] {
  const added: string[] = [];
  for (let names = keys(env), i = 0; i < names.length; i++) if (!(names[i] in given)) append(added, names[i]);
  return added;
}

function follow(options: Parameters<Spawner['spawn']>[0], isTool: boolean, starting: Starting): void {
  const { file, args = [], envPairs } = options;
  if (envPairs === undefined) return;
  const command = [file];
  for (let i = 1; i < args.length; i++) append(command, args[i]);
  const given = fromPairs(envPairs);
  const env = fromPairs(envPairs);
  const text = textOf(command);
  const isChosen = given[SETTINGS_VARIABLE] === undefined || indexOf(given.NODE_OPTIONS ?? '', PRELOAD_OPTION) < 0;
  const canFindNode = isNode(file) || given.PATH !== undefined || indexOf(text, execPath) >= 0;
  if (isChosen && !canFindNode) return;

  // The shim is a shell script, and a shell changes the environment a little, so tests get it only if they may need it.
  const isScript = (isTool && !hasOpenScope() && !roleOf(INSIDE_VARIABLE)) || exec(MAY_SET_OPTIONS, text) !== null;
  if (reach({ command, env }, settings, isScript) && isChosen) {
    if (given[SETTINGS_VARIABLE] === undefined) passRoles(env);
    env[ADDED_VARIABLE] = toJson(namesAdded(given, env));
  }
  if (env[SETTINGS_VARIABLE] !== undefined) tellChild(env, options, starting());
  options.envPairs = toPairs(env);
}

/**
 * `isTool` is for a package's command, such as npm, as opposed to a program of the user's.
 * @startup
 */
export function followChildren(isTool: boolean, starting: Starting): void {
  if (isMainThread && own.PATH !== undefined) own.PATH = withoutShim(own.PATH);
  for (const spawner of [ChildProcess.prototype, bindingOf('spawn_sync')] as Spawner[]) {
    wrapMethod(spawner, 'spawn', (_, proceed, args) => {
      follow(args[0], isTool, starting);
      return proceed();
    });
  }
}

/**
 * Gives a program the very environment that its parent chose. A tool keeps ours, as its threads may need it.
 * @startup
 */
export function hideAddedVariables(isTool: boolean): void {
  const added = own[ADDED_VARIABLE];
  delete own[ADDED_VARIABLE];
  if (added === undefined || isTool) return;
  setEnvironmentData(SETTINGS_VARIABLE, own[SETTINGS_VARIABLE]);
  own.NODE_OPTIONS = withoutPreload(own.NODE_OPTIONS ?? '');
  for (const name of parseJson(added) as string[]) {
    hidden[name] = own[name];
    delete own[name];
  }
}
