// The hooks mode: each operation goes through a probe, which tells the user's analyses of it.
//
//   a + b;   =>   end(binary(read(a), read(b)));
//
// A probe gives back the value to go on with, so with no analysis the program does what the original does. The sketches
// in this folder leave out the runtime's name, and the site id that a probe takes first.
import type { HookSite } from '../../analysis/hooks/format.ts';
import { withPragmas, type Marked } from '../output.ts';
import type { Parsed } from '../parse.ts';
import { Scopes } from '../scopes.ts';
import { Context, FRAME, probe, type HookOptions } from './context.ts';
import { hoisted } from './declarations.ts';
import { framed, prologueOf } from './functions.ts';
import { statements } from './statements.ts';

export interface HookDraft extends Marked {
  sites: HookSite[];
}

export function hook(file: Parsed, options: HookOptions = {}): HookDraft {
  const context = new Context(file, new Scopes(file), options);
  const { program } = file;
  const { body } = program;
  // Imports, exports and namespaces cannot stand in a `try`.
  const isFramed = file.kind === 'commonjs' && !file.needsCompiling;
  context.canSuspend = file.needsModule;
  const entry = probe('start', context.site(program, { scope: 'file', canSuspend: file.needsModule }));
  const rest = statements(context, body, isFramed);
  const code = hoisted(context, program, body, isFramed) + rest;
  const exit = probe('finish', FRAME);
  const whole = isFramed ? framed(entry, code, exit, '') : `var ${FRAME}=${entry};${code}\n${exit};`;
  return { ...context.output.seal(withPragmas(file, prologueOf(context, body) + whole)), sites: context.sites };
}
