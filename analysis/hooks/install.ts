// The runtime of the hooks mode, which runs users' analyses.
import type { Context } from 'node:vm';
import { disguiseFunctionText } from '../disguise/function-text.ts';
import { disguiseStacks } from '../disguise/stack.ts';
import { host, setHost, type Host } from '../host.ts';
import { SafeMap, type AnyFunction } from '../intrinsics.ts';
import { toFast } from '../natives.ts';
import { exists } from '../probes/exists.ts';
import { note } from '../record/sink.ts';
import type { Runtime } from '../runtime.ts';
import { enter, exit, fail, finish, give, resume, start, suspend } from './frames.ts';
import { generatedTexts } from './generated.ts';
import { on } from './hooks.ts';
import { operationsIn } from './operations.ts';
import { Operators } from './operators.ts';
import { definitionOf } from './sites.ts';
import {
  classMade,
  closure,
  declare,
  end,
  first,
  list,
  literal,
  only,
  pass,
  read,
  withMethods,
  write,
} from './values.ts';

const shared = {
  ...{ enter, exit, fail, finish, give, resume, start, suspend },
  ...{ classMade, closure, declare, end, exists, first, list, literal, only, pass, read, withMethods, write },
};

export type HookProbe = keyof typeof shared | keyof Operators;

/** @startup */
const probesIn = (realm?: Context): object => toFast(Object.assign(new Operators(operationsIn(realm)), shared));

const texts = new SafeMap<number, string | undefined>();

function originalText(callee: AnyFunction, text: string): string {
  const id = definitionOf(callee)?.id;
  if (id === undefined) return text;
  if (!texts.has(id)) texts.set(id, host.textOf(id));
  return generatedTexts.get(callee) ?? texts.get(id) ?? text;
}

export function disguise(functionPrototype: object): void {
  disguiseFunctionText(functionPrototype, originalText);
}

/** @startup */
export function install(given: Host): Runtime {
  setHost(given);
  disguise(Function.prototype);
  disguiseStacks();
  let hasEnded = false;
  const nothing = (): void => {};
  return {
    ...{ probes: probesIn(), probesIn, note, attribute: nothing, save: nothing, idle: nothing },
    finish() {
      if (hasEnded) return;
      hasEnded = true;
      on.end?.();
    },
  };
}
