// What compilers look for in the text. Instrumented code goes to the user's compiler, so every mode must keep these.
import { RUNTIME } from '../trace/format.ts';
import { parentOf, unwrap, walk, type ClassNode, type FunctionNode, type Node, type NodeOf } from './ast.ts';
import type { Output, Replacement } from './output.ts';
import type { Parsed } from './parse.ts';
import type { Scopes } from './scopes.ts';
import { isReadByCompiler } from './test-code.ts';

const decoratorsOf = (node: Node): Node[] => ('decorators' in node && node.decorators) || [];

/** The decorators that stand before a node's own text, as those of a parameter do. */
export const decoratorsBefore = (output: Output, node: Node): string =>
  decoratorsOf(node)
    .filter(({ start }) => start < node.start)
    .map((decorator) => `${output.copy(decorator)} `)
    .join('');

/** Whether a compiler may write the types of a function's parameters into the metadata of some decorator. */
export function isDecorated(node: FunctionNode): boolean {
  const holder = parentOf(node)!;
  if (holder.type !== 'MethodDefinition') return false;
  const body = parentOf(holder) as NodeOf<'ClassBody'>;
  // The decorator of a getter stands for its setter too.
  const related = holder.kind === 'constructor' ? [parentOf(body)!] : holder.kind === 'set' ? body.body : [holder];
  return [...related, ...node.params].some((each) => decoratorsOf(each).length > 0);
}

/** A method's new parameter list, between its type parameters and its return type, which metadata is made from too. */
export const withTypes = (output: Output, { typeParameters, returnType }: FunctionNode, list: string): string =>
  (typeParameters ? output.copy(typeParameters) : '') + list + (returnType ? output.copy(returnType) : '');

/** Code for a class inside its static initialisers. With an experimental decorator on it, TypeScript drops `this` there. */
export const classItself = (node: ClassNode): string =>
  node.decorators.length === 0 ? 'this' : (node.id?.name ?? '(this||{})');

/** In `@sealed export class A {}`, the word `export` is inside the class's text. */
export const holdsExport = (node: Node): boolean => decoratorsOf(node).some(({ start }) => start < node.start);

/**
 * The text of a class with some parts replaced, and with a probe that gets the class as soon as it is made. Many Babel
 * set-ups refuse a static block, so the probe stands in a private field. TypeScript refuses that in a decorated class,
 * so there it is the innermost decorator. For ES5 it can also lose `this`, in a class inside a loop.
 */
export function classText(
  output: Output,
  node: ClassNode,
  parts: Replacement[],
  probe: (made: string) => string,
): string {
  const [first, last] = [node.decorators.at(0), node.decorators.at(-1)];
  const at = last?.end ?? node.body.start + 1;
  const made = `${RUNTIME}class`;
  const code = last ? ` @(${made}=>void ${probe(made)}) ` : `static #${RUNTIME}=${probe('this||{}')};`;
  const all: Replacement[] = [...parts, [{ start: at, end: at }, code]];
  all.sort(([a], [b]) => a.start - b.start || a.end - b.end);
  return output.splice({ start: Math.min(node.start, first?.start ?? Infinity), end: node.end }, all);
}

/** TypeScript puts fields and parameter properties after this statement, and finds it only as a statement by itself. */
export function superCallOf(statement: Node): NodeOf<'CallExpression'> | undefined {
  const call = statement.type === 'ExpressionStatement' ? statement.expression : undefined;
  return call?.type === 'CallExpression' && call.callee.type === 'Super' ? call : undefined;
}

/** The text of an enum without its `const`, which would leave no object for probes to read. */
export const plainEnum = (output: Output, node: NodeOf<'TSEnumDeclaration'>): string =>
  `${output.splice(node, [[{ start: node.start, end: node.id.start }, 'enum ']])};`;

const isTypeScript = ({ path }: Parsed): boolean => /\.[cm]?tsx?$/.test(path);

/** The last name of `E` or `a.E`. */
const lastNameOf = (node: Node): string | undefined => (node.type === 'Identifier' ? node.name : nameOfMember(node));
const isCapitalised = (node: Node): boolean => /^[A-Z]/.test(lastNameOf(node) ?? '');

/**
 * Whether `E.name`, `E['name']` or `module.E.name` may be the member of a `const enum` from another file. A compiler
 * that knows the types writes the value in its place, and drops `E`.
 */
export function mayBeInlined(node: NodeOf<'MemberExpression'>, file: Parsed, scopes: Scopes): boolean {
  const { object, computed, optional, property } = node;
  if ((computed && property.type !== 'Literal') || optional || !isCapitalised(object) || !isTypeScript(file))
    return false;
  if (object.type === 'MemberExpression')
    return scopes.resolve(object.object)?.importedBy?.type === 'ImportNamespaceSpecifier';
  const binding = scopes.resolve(object);
  return binding ? binding.importedBy?.type === 'ImportSpecifier' : !(lastNameOf(object)! in globalThis);
}

/**
 * Tells the parts of `E.name` and `E['name']` where `E` may be a `const enum`, which is inlined only as it is written.
 * Unlike `mayBeInlined` it takes in the file's own enums, for code that does not make them plain with `plainEnum`.
 */
function enumNamesOf(file: Parsed): (node: Node) => boolean {
  if (!isTypeScript(file)) return () => false;
  const declared = new Set<string | undefined>();
  walk(file.program, (node) => {
    if (node.type === 'TSEnumDeclaration') declared.add(node.id.name);
  });
  return (node) => {
    const parent = parentOf(node);
    if (parent?.type !== 'MemberExpression' || (parent.object !== node && node.type !== 'Literal')) return false;
    return isCapitalised(parent.object) || declared.has(lastNameOf(parent.object));
  };
}

const META_NAME = /^(?:env|hot|vitest|url|dirname|filename)$/;

/** Vite and several of Babel's plug-ins replace `import.meta.env` and its like. */
export const isReplacedMeta = ({ object, property, computed }: NodeOf<'MemberExpression'>): boolean =>
  object.type === 'MetaProperty' && !computed && property.type === 'Identifier' && META_NAME.test(property.name);

const MACRO_MODULE = /[./]macro(?:\.c?js)?$/;
const RELAY = /^(?:react-relay|relay-runtime)(?:\/|$)/;

/** Whether a compiler expands this call or tagged template, which then never runs as it is written. */
export function isMacro(node: NodeOf<'CallExpression' | 'TaggedTemplateExpression'>, scopes: Scopes): boolean {
  const callee = unwrap(node.type === 'CallExpression' ? node.callee : node.tag);
  const root = callee.type === 'MemberExpression' ? callee.object : callee;
  if (root.type === 'MetaProperty') return callee !== root && nameOfMember(callee) === 'glob';
  const specifier = root.type === 'Identifier' ? scopes.resolve(root)?.importedBy : undefined;
  if (specifier === undefined) return false;
  const { value } = (parentOf(specifier) as NodeOf<'ImportDeclaration'>).source;
  return MACRO_MODULE.test(value) || (RELAY.test(value) && node.type === 'TaggedTemplateExpression');
}

const nameOfMember = (node: Node): string | undefined =>
  node.type === 'MemberExpression' && node.property.type === 'Identifier' ? node.property.name : undefined;

/** styled-jsx, which Next.js has built in, compiles the template literal in `<style jsx>`. */
export const isStyledJsx = (node: Node): boolean =>
  node.type === 'JSXElement' &&
  node.openingElement.name.type === 'JSXIdentifier' &&
  node.openingElement.name.name === 'style' &&
  node.openingElement.attributes.some((each) => each.type === 'JSXAttribute' && each.name.name === 'jsx');

export const isRequireCall = ({ callee }: NodeOf<'CallExpression'>): boolean =>
  callee.type === 'Identifier' && callee.name === 'require';

/** A bundler finds `require(…)` and `import(…)` by their text, and TypeScript finds `super(…)`. */
const isSoughtCall = (node: Node): boolean =>
  node.type === 'ImportExpression' ||
  (node.type === 'CallExpression' && (node.callee.type === 'Super' || isRequireCall(node)));

/** All the rules in one, for a mode that has no other way to treat such a node than to leave it as it is written. */
export function keptForCompilers(file: Parsed, scopes: Scopes): (node: Node) => boolean {
  const mayNameEnum = enumNamesOf(file);
  return (node) => {
    if (isSoughtCall(node.type === 'ExpressionStatement' ? node.expression : node) || mayNameEnum(node)) return true;
    if (node.type === 'CallExpression' || node.type === 'TaggedTemplateExpression') return isMacro(node, scopes);
    if (node.type === 'MemberExpression') return isReplacedMeta(node);
    return (
      node.type === 'Decorator' || node.type === 'TSEnumDeclaration' || isStyledJsx(node) || isReadByCompiler(node)
    );
  };
}
