// Variables. Each that is written has a shadow in the same scope, which holds the origin of its value.
//
//   const x = a   =>   const x = (x$ = step(WRITE, c, a, a$), a)
//
// A closure captures the shadow with the variable, so a read needs neither a lookup nor a step.
import { keyName, parentOf, spanOf, WRAPPER_NAMES, type Node, type NodeOf } from '../ast.ts';
import type { Binding } from '../scopes.ts';
import { probe, type Context } from './context.ts';
import { isOuter } from './folding.ts';
import { leaf, step, watchedWrite, type Traced, type Use } from './traced.ts';

const CONSTANTS = new Set(['undefined', 'NaN', 'Infinity']);

export function thisUses(context: Context, node: Node): Use[] {
  const { method } = context.fn;
  return method.outer === undefined ? [] : [{ origin: method.local('this'), spans: [spanOf(node)] }];
}

/** The module that an import comes from, as code. */
function moduleOf(context: Context, binding: Binding): string | undefined {
  const declaration = parentOf(binding.importedBy!) as NodeOf<'ImportDeclaration'>;
  const id = context.options.resolve(declaration.source.value);
  return id === undefined ? undefined : context.quote(id);
}

function importedName(specifier: NonNullable<Binding['importedBy']>): string {
  return specifier.type === 'ImportSpecifier' ? keyName(specifier.imported) : 'default';
}

/** Code for the origin of a variable; nothing if no step can have made it. */
export function originOfVariable(context: Context, name: string, binding: Binding | undefined): string | undefined {
  if (binding === undefined) {
    if (context.file.kind === 'commonjs' && WRAPPER_NAMES.has(name)) return wrapperShadow(context, name);
    return name in globalThis || WRAPPER_NAMES.has(name) ? undefined : probe('readGlobal', context.quote(name));
  }
  if (binding.importedBy === undefined) return binding.written ? context.shadowOf(binding) : undefined;
  const module = binding.importedBy.type === 'ImportNamespaceSpecifier' ? undefined : moduleOf(context, binding);
  return module && probe('imported', module, context.quote(importedName(binding.importedBy)));
}

function wrapperShadow(context: Context, name: string): string {
  let top = context.fn;
  while (top.outer !== undefined) top = top.outer;
  return top.local(name);
}

export function variable(context: Context, node: NodeOf<'Identifier'>): Traced {
  const { name } = node;
  const binding = context.scopes.resolve(node);
  if (binding === undefined && CONSTANTS.has(name))
    return leaf(context, node, name, { atom: 'stable', isPrimitive: true });
  const origin = originOfVariable(context, name, binding);
  const uses = origin === undefined ? [] : [{ origin, spans: [spanOf(node)], volatile: !binding?.stable }];
  const module = binding?.importedBy?.type === 'ImportNamespaceSpecifier' ? moduleOf(context, binding) : undefined;
  if (module !== undefined) return leaf(context, node, probe('namespace', name, module));
  // Only a variable that may be missing, or not yet initialised, can be the place of an error.
  const code = binding?.isParameter ? name : context.mark(node) + name;
  const lines = [node.start, ...(binding?.isParameter && binding.stable ? [binding.start] : [])].map((offset) =>
    context.lineAt(offset),
  );
  return leaf(context, node, code, {
    uses,
    lines,
    isPrimitive: binding?.isPrimitive,
    atom: binding && (binding.stable ? 'stable' : 'variable'),
  });
}

/** Code that records a write of a held value to a variable, and evaluates to the step. */
export function recordWrite(
  context: Context,
  target: NodeOf<'Identifier'>,
  whole: Node,
  value: Traced,
  kind: 'write' | 'parameter' = 'write',
): string {
  const details = { target: nameSpan(target), lines: [context.lineAt(target.start)] };
  const isPassing = context.folds && !isOuter(context, context.scopes.resolve(target));
  return storeOrigin(context, target, value.code, step(context, isPassing ? 'value' : kind, whole, value, details));
}

export function storeOrigin(context: Context, target: NodeOf<'Identifier'>, value: string, write: string): string {
  const binding = context.scopes.resolve(target);
  const origin = watchedWrite(context, target, value, write);
  if (binding !== undefined) return binding.written ? `${context.shadowOf(binding)}=${origin}` : origin;
  if (context.file.kind === 'commonjs' && WRAPPER_NAMES.has(target.name))
    return `${wrapperShadow(context, target.name)}=${origin}`;
  return probe('wroteGlobal', origin, context.quote(target.name));
}

/** An identifier's own span takes in its type annotation. */
export const nameSpan = ({ start, name }: NodeOf<'Identifier'>): [number, number] => [start, start + name.length];
