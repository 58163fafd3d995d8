// What the visitors of the hooks mode share. They keep the user's text, and replace the code inside it.
import type { HookSite } from '../../analysis/hooks/format.ts';
import type { HookProbe } from '../../analysis/hooks/install.ts';
import { RUNTIME } from '../../trace/format.ts';
import { spanOf, type Node, type NodeOf } from '../ast.ts';
import { Output } from '../output.ts';
import type { Parsed } from '../parse.ts';
import type { Scopes } from '../scopes.ts';

export const probe = (name: HookProbe, ...args: string[]): string => `${RUNTIME}.${name}(${args.join()})`;
export const HELD = `${RUNTIME}.held`;
/** Each function has these for itself, and an inner one hides them. */
export const FRAME = `${RUNTIME}frame`;
export const SELF = `${RUNTIME}self`;

export interface HookOptions {
  /** Set for the code of a direct `eval`, whose free names need not be globals. */
  isDirectEval?: boolean;
  isStrict?: boolean;
}

export class Context {
  readonly file: Parsed;
  readonly scopes: Scopes;
  readonly options: HookOptions;
  readonly output: Output;
  readonly sites: HookSite[] = [];
  /** Of the function or file being emitted. */
  canSuspend = false;
  /** Set where `this` must not be mentioned: before `super()` has returned, and in a namespace. */
  lacksThis = false;
  /** The site of the class or object whose members are being emitted. */
  holder = 0;

  constructor(file: Parsed, scopes: Scopes, options: HookOptions) {
    this.file = file;
    this.scopes = scopes;
    this.options = options;
    this.output = new Output(file.text);
  }

  /** Adds a site, and returns code for its id. */
  site(node: Node, details: Omit<HookSite, 'span'> = {}): string {
    return this.output.site(this.sites.push({ span: spanOf(node), ...details }) - 1);
  }

  /** Runs code in a way that gives an `eval` no value. TypeScript miscompiles that form for ES5, and is never in an `eval`. */
  quietly(parts: string[]): string {
    if (parts.length === 0) return '';
    return this.file.needsCompiling ? `(${parts.join()});` : `var{}=(${parts.join()},0);`;
  }

  isSloppy(node: Node): boolean {
    return !this.options.isStrict && !this.scopes.isStrictAt(node);
  }

  /** What hooks are told about a variable. */
  variable(node: NodeOf<'Identifier'>): Pick<HookSite, 'name' | 'scope'> {
    const binding = this.scopes.resolve(node);
    return { name: node.name, scope: !binding ? 'global' : binding.isTopLevel ? 'file' : 'local' };
  }

  /** Emits with some fields changed. */
  within<T>(fields: Partial<Pick<Context, 'canSuspend' | 'lacksThis' | 'holder'>>, emit: () => T): T {
    const { canSuspend, lacksThis, holder } = this;
    Object.assign(this, fields);
    const result = emit();
    Object.assign(this, { canSuspend, lacksThis, holder });
    return result;
  }
}
