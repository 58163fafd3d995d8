// Imports and exports stay as they are. The file tells the runtime where the origin of each export is.
//
//   import { q } from './m.js';   =>   exporting(ID, { z: () => z$ }, []); import { q } from './m.js';
//   export const z = q;                export const z = (z$ = step(WRITE, c, q, imported(M, 'q')), q);
//
// The origin of an import is looked up at each use, as an import sees later writes to its variable.
import {
  directivesOf,
  isFunction,
  isTypeOnly,
  keyName,
  parentOf,
  spanOf,
  targetsOf,
  type Node,
  type NodeOf,
} from '../ast.ts';
import { holdsExport } from '../compiler-syntax.ts';
import { Activation } from './activation.ts';
import { probe, type Context } from './context.ts';
import { expression, namedAs } from './expressions.ts';
import { declare, locals, prologueOf } from './functions.ts';
import { statements } from './statements.ts';
import { hold, sequence, step } from './traced.ts';
import { exportedProperties } from './typescript.ts';
import { originOfVariable } from './variables.ts';

export function moduleDeclaration(context: Context, node: Node, visit: (declaration: Node) => string): string {
  if (node.type === 'ExportNamedDeclaration' && node.declaration) {
    const owner = parentOf(parentOf(node)!);
    const properties =
      owner?.type === 'TSModuleDeclaration' ? exportedProperties(context, owner, node.declaration) : '';
    return `${exported(context, node, node.declaration, visit)}${properties}`;
  }
  if (node.type === 'ExportDefaultDeclaration') {
    const { declaration } = node;
    if (declaration.type === 'FunctionDeclaration' || declaration.type === 'ClassDeclaration')
      return exported(context, node, declaration, visit);
    const value = hold(context, expression(context, declaration, namedAs(context, 'default')));
    const made = step(context, 'write', node, value, { operand: spanOf(declaration) });
    return `export default ${sequence([...value.before, `${context.fn.local('default')}=${made}`, value.code])};`;
  }
  if (node.type === 'TSExportAssignment') {
    const value = expression(context, node.expression);
    return `export=${sequence([...value.before, value.code])};`;
  }
  return `${context.output.copy(node)};`;
}

function exported(context: Context, node: Node, declaration: Node, visit: (declaration: Node) => string): string {
  if (holdsExport(declaration)) return visit(declaration);
  return `export ${node.type === 'ExportDefaultDeclaration' ? 'default ' : ''}${visit(declaration)}`;
}

/** The entries of one statement in the table of exports. */
function exportsOf(context: Context, node: Node): [name: string, entry: string][] {
  const local = (identifier: Node): string =>
    `()=>${originOfVariable(context, keyName(identifier), context.scopes.resolve(identifier)) ?? 0}`;
  if (node.type === 'ExportDefaultDeclaration') {
    return [
      [
        'default',
        isFunction(node.declaration) && node.declaration.id
          ? local(node.declaration.id)
          : `()=>${context.fn.local('default')}`,
      ],
    ];
  }
  if (node.type !== 'ExportNamedDeclaration') return [];
  const { declaration, source, specifiers } = node;
  if (declaration?.type === 'VariableDeclaration')
    return targetsOf(declaration).map((target) => [keyName(target), local(target)]);
  if (declaration)
    return 'id' in declaration && declaration.id?.type === 'Identifier'
      ? [[declaration.id.name, local(declaration.id)]]
      : [];
  const module = source && context.quote(context.options.resolve(source.value) ?? '');
  return specifiers.map((each) => [
    keyName(each.exported),
    module ? `[${module},${context.quote(keyName(each.local))}]` : local(each.local),
  ]);
}

function registration(context: Context, body: Node[]): string {
  const { options, output, sites } = context;
  if (options.package !== undefined)
    return `${probe('loadingPackage', context.quote(options.package), output.site(0), output.site(Math.max(sites.length - 1, 0)))};`;
  const id = context.quote(options.id);
  if (context.file.kind === 'commonjs') {
    const isHidden = context.scopes.declaredBy(context.file.program).some(({ name }) => name === 'module');
    return isHidden ? '' : `${probe('commonModule', id, 'typeof module=="object"&&module')};`;
  }
  const values = body.filter((node) => !isTypeOnly(node));
  const names = values
    .flatMap((node) => exportsOf(context, node))
    .map(([name, entry]) => `[${context.quote(name)}]:${entry}`);
  const stars = values.flatMap((node) =>
    node.type === 'ExportAllDeclaration' && !node.exported ? (context.options.resolve(node.source.value) ?? []) : [],
  );
  return `${probe('exporting', id, `{${names.join()}}`, `[${stars.map((star) => context.quote(star)).join()}]`)};`;
}

export function program(context: Context, node: NodeOf<'Program'>): string {
  const directives = directivesOf(node.body);
  const body = node.body.slice(directives.length);
  const fn = (context.fn = new Activation(context.folds ? [] : body));
  fn.isCold = true;
  const start = context.file.needsModule ? `${fn.coroutine}=${probe('coroutine', 0)};` : '';
  const code = statements(context, body);
  const register = registration(context, body);
  const prologue = prologueOf(context, directives);
  return `${prologue}${declare('var', locals(context, node))}${start}${register}${code}`;
}
