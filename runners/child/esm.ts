// Attaches the import hooks in whichever way this Node allows.
import Module, { syncBuiltinESMExports } from 'node:module';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { whenCompilerIsNeeded } from './compilers.ts';
import { HAS_HOOKS, hasLoaderOption, IS_REGISTERING, load, resolve, shared } from './hooks.ts';
import { instrumentImports } from './loader-reads.ts';

type RegisterHooks = (hooks: { load: unknown; resolve: unknown }) => { deregister(): void };

const { store } = Atomics;

/**
 * Node 20 runs import hooks in a thread, which takes longer to start than Node itself, and slows each import down.
 * With `mayWait` they are attached only once there is TypeScript to compile, or the program has hooks of its own.
 * @startup
 */
export function hookImport(mayWait: boolean): void {
  const modules = Module as typeof Module & { registerHooks: RegisterHooks };
  const { register, registerHooks } = modules as typeof Module & { registerHooks?: RegisterHooks };
  let isRegistered = false;
  function registerOurs(): void {
    if (isRegistered) return;
    isRegistered = true;
    register('./hooks.bundle.js', import.meta.url, { data: shared });
  }
  let synchronous = hasLoaderOption ? undefined : registerHooks?.({ load, resolve });
  if (mayWait && !hasLoaderOption && process.versions.node.startsWith('20.')) {
    instrumentImports();
    whenCompilerIsNeeded(registerOurs);
  } else if (synchronous === undefined) registerOurs();

  wrapMethod(modules, 'register', (_, proceed) => {
    // Mixing the two kinds of hook crashes some versions of Node, so ours follow the program's.
    synchronous?.deregister();
    synchronous = undefined;
    registerOurs();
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
