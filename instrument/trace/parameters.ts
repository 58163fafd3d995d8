// Parameters. Defaults and patterns need steps and temporaries, so they are moved to where those can be had.
//
//   function g(p = 1) {}   =>   function g(p0 = void 0) {
//                                 let p = (d = step(PREDICATE, c, p0, argumentOrigin(0)), v = p0,
//                                   v === void 0 && (d = step(VALUE, d, 1), v = 1), p$ = step(PARAMETER, c, v, d), v);
//                               }
//
// The function keeps its `length`, and no name in a default comes to mean a variable of the body.
import { spanOf, targetsOf, walk, type FunctionNode, type Node, type NodeOf } from '../ast.ts';
import { decoratorsBefore, isDecorated } from '../compiler-syntax.ts';
import { probe, type Context } from './context.ts';
import { beginOpaque, freeVariables } from './opaque.ts';
import { Bindings, destructure, element } from './patterns.ts';
import { leaf, step, type Traced } from './traced.ts';
import { nameSpan, recordWrite, storeOrigin } from './variables.ts';

export interface Parameters {
  list: string[];
  /**
   * `body`: the items are declared at the top of the body. `head`: they must run before it, so they become the defaults
   * of a pattern on a rest parameter, which has no such keys and so takes them all.
   */
  place: 'body' | 'head';
  bindings: Bindings;
}

const isThis = (node: Node): boolean => node.type === 'Identifier' && node.name === 'this';
const isPlain = (node: Node): boolean => (node.type === 'RestElement' ? node.argument : node).type === 'Identifier';

/** Whether moving the parameters into the body would change what a name means. */
function conflicts(context: Context, node: FunctionNode): boolean {
  const mentioned = new Set<string>();
  for (const parameter of node.params)
    walk(parameter, (each) => void (each.type === 'Identifier' && mentioned.add(each.name)));
  const inBody = context.scopes.declaredBy(node).filter((binding) => !binding.isParameter || binding.declarations > 1);
  return context.scopes.isExposed(node) || inBody.some(({ name }) => mentioned.has(name));
}

export function parameters(context: Context, node: FunctionNode, isSetter: boolean): Parameters {
  const given = node.params.filter((each) => !isThis(each));
  const bindings = new Bindings('parameter');
  const isAnnotated = isDecorated(node) || given.some(({ type }) => type === 'TSParameterProperty');
  const hasRest = given.at(-1)?.type === 'RestElement';
  const needsHead = !given.every(isPlain) && (node.generator || conflicts(context, node));
  const canUseHead =
    !isSetter && !(hasRest && node.type === 'ArrowFunctionExpression') && !context.scopes.isExposed(node);

  if (node.type !== 'ArrowFunctionExpression' && context.scopes.usesArguments(node)) {
    const origins = context.fn.local('arguments');
    bindings.run(`${origins}=${probe('collect', 'arguments', 0)}`);
    // In sloppy code, a parameter and its element of `arguments` are one variable.
    if (!context.scopes.isStrict(node) && given.every(({ type }) => type === 'Identifier')) {
      given.forEach((each, i) => context.aliasShadow(context.scopes.resolve(each)!, `${origins}[${i}]`));
    }
  }
  if (given.every(isPlain) || isAnnotated || (needsHead && !canUseHead)) {
    given.forEach((each, i) => inPlace(context, bindings, each, i));
    const list = given.map((each) => decoratorsBefore(context.output, each) + context.output.copy(each));
    return { list, place: 'body', bindings };
  }
  return { list: moved(context, bindings, given, needsHead), place: needsHead ? 'head' : 'body', bindings };
}

function inPlace(context: Context, bindings: Bindings, parameter: Node, index: number): void {
  let node = parameter.type === 'TSParameterProperty' ? parameter.parameter : parameter;
  if (node.type === 'AssignmentPattern' && node.right.type === 'Literal') node = node.left;
  if (node.type === 'RestElement' && node.argument.type === 'Identifier') {
    const { argument } = node;
    bindings.run(
      probe('collect', argument.name, index),
      recordWrite(context, argument, node, leaf(context, node, argument.name), 'parameter'),
    );
    return;
  }
  if (node.type === 'Identifier') {
    const details = { target: nameSpan(node) };
    const value = leaf(context, node, node.name, { uses: [{ origin: probe('argumentOrigin', index), spans: [] }] });
    const made =
      !context.folds && context.scopes.resolve(node)!.stable && parameter.type !== 'TSParameterProperty'
        ? probe(
            'parameter',
            context.header({ kind: 'parameter', name: 'optional' }, node, { ...details, inputs: [[]] }),
            context.control,
            node.name,
            index,
          )
        : step(context, 'parameter', node, value, details);
    bindings.run(storeOrigin(context, node, node.name, made));
    return;
  }
  // The engine has already taken this one apart, unobserved.
  const targets = targetsOf(node) as NodeOf<'Identifier'>[];
  const uses = [{ origin: probe('argumentOrigin', index), spans: [] }];
  const opaque = beginOpaque(
    context,
    node,
    'parameter',
    [leaf(context, node, '0', { uses })],
    freeVariables(context, node),
    false,
  );
  const origin = context.fn.origin();
  bindings.run(...opaque.before, `${origin}=${opaque.finish('void 0')}`);
  for (const target of targets) {
    const value = leaf(context, target, target.name, { uses: [{ origin, spans: [] }] });
    bindings.run(
      storeOrigin(
        context,
        target,
        target.name,
        step(context, 'parameter', target, value, { target: nameSpan(target) }),
      ),
    );
  }
}

function moved(context: Context, bindings: Bindings, given: Node[], inHead: boolean): string[] {
  const names = given.map((_, i) => context.fn.name(`p${i}`));
  // All origins are taken first, since a default may make a call.
  const values = given.map((each, i): Traced => {
    const origin = context.fn.origin();
    if (each.type === 'RestElement') {
      if (inHead) bindings.bind(names[i], probe('tail', 'arguments', i));
      bindings.run(probe('collect', names[i], i));
      return leaf(context, each, names[i], { atom: 'fixed' });
    }
    bindings.run(`${origin}=${probe('argumentOrigin', i)}`);
    return leaf(context, each, names[i], { atom: 'fixed', uses: [{ origin, spans: [spanOf(each)] }] });
  });
  given.forEach((each, i) => {
    if (each.type === 'RestElement') destructure(context, bindings, each.argument, values[i], 'parameter');
    else element(context, bindings, each, () => values[i], 'parameter');
  });
  // The first default fixes the function's `length`.
  return given.flatMap(({ type }, i) => {
    if (type === 'RestElement') return inHead ? [] : `...${names[i]}`;
    return type === 'AssignmentPattern' ? `${names[i]}=void 0` : names[i];
  });
}

/** TypeScript's `constructor(private x)` also writes `this.x`. */
export function parameterProperties(context: Context, node: FunctionNode): string[] {
  return node.params.flatMap((parameter) => {
    if (parameter.type !== 'TSParameterProperty') return [];
    const [target] = targetsOf(parameter) as NodeOf<'Identifier'>[];
    return probe(
      'define',
      context.shadowOf(context.scopes.resolve(target)!),
      'this',
      context.quote(target.name),
      target.name,
      false,
    );
  });
}
