import { PROBE_PREFIX, RUNTIME } from '../trace/format.ts';
import type { Runtime } from './runtime.ts';

/**
 * Shows a runtime to the instrumented code of the realm that `run` runs scripts in. A lexical binding is on no object
 * that the program could list, and in Jest's realms it is many times faster.
 * @startup
 */
export function declareProbes({ probes, tracer }: Runtime, run: (code: string) => unknown): void {
  const names = tracer === undefined ? [] : Object.keys(probes).map((name) => `${name}: ${PROBE_PREFIX}${name}`);
  (run('globalThis') as Record<string, unknown>)[PROBE_PREFIX] = probes;
  run(`const ${RUNTIME} = ${PROBE_PREFIX}, { ${names.join()} } = ${RUNTIME}; delete globalThis.${PROBE_PREFIX};`);
}
