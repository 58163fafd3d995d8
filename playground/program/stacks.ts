// Only V8 lets the runtime put the program's own positions into a stack as that is made. Elsewhere it is done afterwards.
import type { Position } from '../../analysis/host.ts';
import { isNativeError } from '../../analysis/intrinsics.ts';
import { positionIn } from './scripts.ts';

const FRAME = /^(.*)@(.+):(\d+):(\d+)$/gm;

/** Gives an error a stack in V8's form, with the program's frames alone. Gives the first of those. */
export function withOwnStack(error: unknown): Position | undefined {
  if (!isNativeError(error)) return undefined;
  const frames = [...String(error.stack).matchAll(FRAME)].flatMap(([, name, file, line, column]) => {
    const place = positionIn(file, +line, +column);
    return place ? { ...place, name: name.replace(/^.*\/|<$|\$\$w\w*\.?/g, '') } : [];
  });
  const lines = frames.map(({ name, path, line, column }) => {
    const place = `${path}:${line}:${column}`;
    return `\n    at ${name ? `${name} (${place})` : place}`;
  });
  if (frames.length > 0) Reflect.set(error, 'stack', `${error.name}: ${error.message}${lines.join('')}`);
  return frames.at(0);
}
