// Attaches the import hooks in whichever way this Node allows.
import Module, { syncBuiltinESMExports } from 'node:module';
import { replaceMethod } from '../../analysis/disguise/function-text.ts';
import { apply } from '../../analysis/intrinsics.ts';
import { generation, load, resolve } from './hooks.ts';

type RegisterHooks = (hooks: { load: unknown; resolve: unknown }) => { deregister(): void };

export function hookImport(): void {
  const { register, registerHooks } = Module as typeof Module & { registerHooks?: RegisterHooks };
  const registerOurs = (): void => register('./hooks.js', import.meta.url, { data: generation });
  const hasLoader = /--(experimental-)?loader\b/.test(`${process.execArgv.join(' ')} ${process.env.NODE_OPTIONS}`);
  if (registerHooks === undefined || hasLoader) return registerOurs();

  // Mixing the two kinds of hook crashes some versions of Node, so ours follow the program's.
  let synchronous: ReturnType<RegisterHooks> | undefined = registerHooks({ load, resolve });
  replaceMethod(Module, 'register', function (this: unknown, ...args: unknown[]) {
    if (synchronous !== undefined) {
      synchronous.deregister();
      synchronous = undefined;
      registerOurs();
    }
    apply(register, this, args);
  });
  syncBuiltinESMExports();
}
