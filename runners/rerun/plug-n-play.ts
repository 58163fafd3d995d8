// Yarn's Plug'n'Play finds packages through a table of paths that start from the project. Those that lead out of it, as
// to the global cache, would lead nowhere from a copy.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { slashed } from '../../support/places.ts';

const TABLE = /^\.pnp\.(?:c?js|data\.json)$/;
const LOCATION = /(?<="packageLocation": ?")[^"]+/g;
/** A package with peers has a virtual path, which stands for `rest` after `depth` steps up from `base`. */
const VIRTUAL = /^(?<base>.*)\/(?<name>(?:__virtual__|\$\$virtual)\/[^/]+)\/(?<depth>\d+)\/(?<rest>.*)$/;
const STEPS_UP = /^(?:\.\.\/)*/;

/** The same location, as seen from `to` in place of `from`. One inside the project stays as it is. */
function relocated(location: string, from: string, to: string): string {
  const { base = '.', name, depth = '0', rest = location } = VIRTUAL.exec(location)?.groups ?? {};
  const target = path.resolve(from, base, '../'.repeat(Number(depth)), rest);
  if (!slashed(path.relative(from, target)).startsWith('../')) return location;
  const moved = `${slashed(path.relative(path.resolve(to, base), target))}/`;
  if (name === undefined) return moved;
  const [steps] = STEPS_UP.exec(moved)!;
  return `${base}/${name}/${steps.length / '../'.length}/${moved.slice(steps.length)}`;
}

/** Call it for each file that has just been copied. It changes none but such a table. */
export function relocatePackages(original: string, copy: string): void {
  if (!TABLE.test(path.basename(copy))) return;
  const [from, to] = [path.dirname(original), path.dirname(copy)];
  writeFileSync(
    copy,
    readFileSync(copy, 'utf8').replace(LOCATION, (location) => relocated(location, from, to)),
  );
}
