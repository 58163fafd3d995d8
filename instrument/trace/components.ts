// The compiled code of a Vue or Svelte component gives its output to the framework, which is not traced. The framework's
// result depends on the results of the functions that it calls, so a component's functions put their output in those.
//
//   function render(push) {        function render(push) {
//     push(`<b>${price}</b>`);  =>   push(`<b>${price}</b>`), output = join(output, the call's origin);
//   }                                the result's origin is output
//                                  }
import { fileOnDisk } from '../../support/file-kinds.ts';
import { definedName } from '../../trace/sites.ts';
import { unwrap, type Node } from '../ast.ts';
import { probe, type Context } from './context.ts';
import { converted } from './expressions.ts';
import { combine, single, type Traced } from './traced.ts';

const OUTPUT = 'output';

const isInComponent = ({ file, fn }: Context): boolean => fn.outer !== undefined && fileOnDisk(file.path) !== file.path;

/** Code to follow a statement that is only this expression. */
export function noteOutput(context: Context, node: Node, value: Traced): string[] {
  if (!isInComponent(context) || unwrap(node).type !== 'CallExpression') return [];
  const output = context.fn.local(OUTPUT);
  return [`${output}=${probe('join', `${output}|0`, single(value).origin)}`];
}

/** Code for the origin of a function's result where it returns none; nothing if it has given no output by then. */
export const outputOf = ({ fn, control }: Context): string | undefined =>
  fn.has(OUTPUT) ? probe('join', `${fn.local(OUTPUT)}|0`, control) : undefined;

/** A template reads what Vue's `setup` and `data` return through proxies, which hide the origins of its properties. */
export function asReturned(context: Context, value: Traced): Traced {
  const isState = isInComponent(context) && /^(?:setup|data)$/.test(definedName(context.sites[context.fn.site!]));
  return isState ? combine([value], converted(value)) : value;
}
