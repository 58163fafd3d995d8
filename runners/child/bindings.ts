/**
 * The native part of one of Node's modules, which every function of that module goes through.
 * @startup
 */
export function bindingOf(name: 'fs' | 'spawn_sync'): object {
  const { emitWarning } = process;
  // With `--pending-deprecation`, the program would get a warning about a call that it never made.
  process.emitWarning = () => {};
  try {
    return (process as unknown as { binding(name: string): object }).binding(name);
  } finally {
    process.emitWarning = emitWarning;
  }
}
