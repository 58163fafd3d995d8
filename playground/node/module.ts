// whyslice loads some of its parts late, with `require`. A bundle has to hold them from the start.
import * as ast from '../../instrument/ast.ts';
import * as count from '../../instrument/coverage/count.ts';
import * as outcomes from '../../instrument/coverage/outcomes.ts';
import * as withScopes from '../../instrument/coverage/with.ts';
import * as instrument from '../../instrument/instrument.ts';
import * as mutants from '../../instrument/mutate/mutants.ts';
import * as parse from '../../instrument/parse.ts';
import * as switches from '../../instrument/switch/switches.ts';
import * as originals from '../../trace/source-maps/originals.ts';

const PARTS: Record<string, unknown> = {
  'ast.js': ast,
  'count.js': count,
  'outcomes.js': outcomes,
  'with.js': withScopes,
  'instrument.js': instrument,
  'mutants.js': mutants,
  'parse.js': parse,
  'switches.js': switches,
  'originals.js': originals,
};

function load(specifier: string): unknown {
  const part = PARTS[specifier.split('/').at(-1)!];
  if (part === undefined) throw new Error(`The playground lacks ${specifier}`);
  return part;
}

export const createRequire = (): typeof load => load;
export const isBuiltin = (specifier: string): boolean => specifier.startsWith('node:');
export * from './absent.cjs';
