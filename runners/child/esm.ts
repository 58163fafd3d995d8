// Attaches the import hooks in whichever way this Node allows.
import Module, { syncBuiltinESMExports } from 'node:module';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { HAS_HOOKS, hasLoaderOption, IS_REGISTERING, load, resolve, shared } from './hooks.ts';

type RegisterHooks = (hooks: { load: unknown; resolve: unknown }) => { deregister(): void };

const { store } = Atomics;

/** @startup */
export function hookImport(): void {
  const modules = Module as typeof Module & { registerHooks: RegisterHooks };
  const { register, registerHooks } = modules as typeof Module & { registerHooks?: RegisterHooks };
  const registerOurs = (): void => register('./hooks.js', import.meta.url, { data: shared });
  let synchronous = hasLoaderOption ? undefined : registerHooks?.({ load, resolve });
  if (synchronous === undefined) registerOurs();

  wrapMethod(modules, 'register', (_, proceed) => {
    // Mixing the two kinds of hook crashes some versions of Node, so ours follow the program's.
    if (synchronous !== undefined) {
      synchronous.deregister();
      synchronous = undefined;
      registerOurs();
    }
    store(shared, IS_REGISTERING, 1);
    try {
      proceed();
    } finally {
      store(shared, IS_REGISTERING, 0);
    }
    store(shared, HAS_HOOKS, 1);
  });
  if (registerHooks !== undefined)
    wrapMethod(modules, 'registerHooks', (_, proceed) => {
      store(shared, HAS_HOOKS, 1);
      return proceed();
    });
  syncBuiltinESMExports();
}
