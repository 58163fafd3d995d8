import { visitorKeys, type ArrowFunctionExpression, type Function as FunctionLike, type Node } from 'oxc-parser';
import type { Span } from '../trace/format.ts';

export type { Node };
export type NodeOf<T extends Node['type']> = Node & { type: T };
export type FunctionNode = FunctionLike | ArrowFunctionExpression;
export type ClassNode = NodeOf<'ClassDeclaration' | 'ClassExpression'>;

type Fields = Record<string, Node | (Node | null)[] | null | undefined>;

export const spanOf = (node: Node): Span => [node.start, node.end];

/** Visits a tree from the top. `enter` returns false to skip a node's children. */
export function walk(root: Node, enter: (node: Node, parent: Node | null) => boolean | void): void {
  // Real code has chains of operators that are too long for the call stack. Each node lies on top of its parent.
  const pending: (Node | null)[] = [null, root];
  while (pending.length > 0) {
    const node = pending.pop()!;
    if (enter(node, pending.pop() as Node | null) === false) continue;
    const keys = visitorKeys[node.type];
    for (let i = keys.length - 1; i >= 0; i--) {
      const field = (node as unknown as Fields)[keys[i]];
      if (!Array.isArray(field)) {
        if (field) pending.push(node, field);
      } else for (let j = field.length - 1; j >= 0; j--) if (field[j]) pending.push(node, field[j]);
    }
  }
}

export function childrenOf(node: Node): Node[] {
  const fields = node as unknown as Fields;
  return visitorKeys[node.type].flatMap((key) => fields[key] ?? []).filter((child) => child !== null);
}

/** Set by `parse`. */
export const parentOf = (node: Node): Node | undefined => node.parent ?? undefined;

export function isFunction(node: Node): node is FunctionNode {
  return (
    node.type === 'FunctionDeclaration' || node.type === 'FunctionExpression' || node.type === 'ArrowFunctionExpression'
  );
}

export function isLoop(node: Node): boolean {
  return /^(For|ForIn|ForOf|While|DoWhile)Statement$/.test(node.type);
}

/** Looks through what TypeScript wraps around an expression. */
export function unwrap(node: Node): Node {
  switch (node.type) {
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSTypeAssertion':
    case 'TSNonNullExpression':
    case 'TSInstantiationExpression':
      return unwrap(node.expression);
    default:
      return node;
  }
}

/** Whether nothing of this node is left once types are erased. */
export function isTypeOnly(node: Node): boolean {
  if ('declare' in node && node.declare) return true;
  // The type after `as` or `satisfies` has no annotation node around it.
  if ((parentOf(node) as { typeAnnotation?: Node } | undefined)?.typeAnnotation === node) return true;
  if (node.type === 'ExportNamedDeclaration' || node.type === 'ExportDefaultDeclaration') {
    return node.declaration ? isTypeOnly(node.declaration) : node.exportKind === 'type';
  }
  if (node.type === 'TSModuleDeclaration') return node.body?.body.every(isTypeOnly) ?? true;
  return /^TS(Type(Annotation|Parameter|Alias)|Interface|DeclareFunction|Abstract|IndexSignature|ClassImplements)/.test(
    node.type,
  );
}

/** The identifiers and member expressions that a pattern writes to. */
export function targetsOf(pattern: Node): Node[] {
  switch (pattern.type) {
    case 'ArrayPattern':
      return pattern.elements.flatMap((element) => (element === null ? [] : targetsOf(element)));
    case 'ObjectPattern':
      return pattern.properties.flatMap((property) =>
        targetsOf(property.type === 'Property' ? property.value : property),
      );
    case 'AssignmentPattern':
      return targetsOf(pattern.left);
    case 'RestElement':
      return targetsOf(pattern.argument);
    case 'TSParameterProperty':
      return targetsOf(pattern.parameter);
    case 'VariableDeclaration':
      return pattern.declarations.flatMap((declarator) => targetsOf(declarator.id));
    default:
      return [unwrap(pattern)];
  }
}

/** The name that a key which is not computed stands for. */
export function keyName(key: Node): string {
  if (key.type === 'PrivateIdentifier') return `#${key.name}`;
  return key.type === 'Identifier' ? key.name : String((key as NodeOf<'Literal'>).value);
}

/** Whether V8 may quote this expression in a TypeError, as in "(a || b) is not iterable". */
export function mayBeQuoted(node: Node): boolean {
  const parent = parentOf(node)!;
  if (/^(Logical|Member|Chain|Sequence|Binary|Unary)Expression$|^TS/.test(parent.type)) return mayBeQuoted(parent);
  if (parent.type === 'CallExpression' || parent.type === 'NewExpression') return parent.callee === node;
  if (parent.type === 'VariableDeclarator') return parent.id.type !== 'Identifier';
  if (parent.type === 'AssignmentExpression') return parent.left.type.endsWith('Pattern');
  return /^(ForOfStatement|SpreadElement|TaggedTemplateExpression)$/.test(parent.type);
}

export function directivesOf(body: Node[]): Node[] {
  const end = body.findIndex((node) => node.type !== 'ExpressionStatement' || typeof node.directive !== 'string');
  return body.slice(0, end < 0 ? body.length : end);
}

/** What Node hands to a CommonJS module. These are no globals, though no file declares them. */
export const WRAPPER_NAMES = new Set(['exports', 'require', 'module', '__filename', '__dirname']);
