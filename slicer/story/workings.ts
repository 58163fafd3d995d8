// What a step worked with, beside its result: `100 + 5` for `net + shipping`, or `fee(3, true)` for a call.
// Operators make no steps, so a part such as `a * b` in `a * b < c` is worked out again from the recorded operands.
import { isFunction, parentOf, spanOf, unwrap, walk, type Node } from '../../instrument/ast.ts';
import { parse } from '../../instrument/parse.ts';
import { getOrInsert } from '../../support/maps.ts';
import { WhysliceError } from '../../support/problem.ts';
import { FIRST_STEP, ObjectKind, type SiteKind, type StepId } from '../../trace/format.ts';
import { preview } from '../../trace/preview.ts';
import type { Recording } from '../../trace/recording.ts';
import { contains, isSameSpan } from '../../trace/spans.ts';
import type { Located, Moment, SourceFile, Stream } from '../../trace/trace.ts';
import type { Value } from '../../trace/value-reader.ts';
import { operandsOf, operandValue } from '../explain/describe.ts';

const OPERAND_WIDTH = 40;
const INSTANCE_WIDTH = 8;
/** Of a chain of `&&` and `||`, the last so many tests are shown. */
const MOST_TESTS = 3;
/** Operands that are nested deeper than this are quoted, and not worked out. */
const DEEPEST = 32;
/** In words. Arguments that come later than this in their block are quoted, and their values are not looked for. */
const LONGEST_BLOCK = 1 << 22;

type Primitive = string | number | boolean | null | undefined;

/** On primitives these run no code, and give what they gave in the program. The types are only for the compiler. */
const OPERATORS: Record<string, (a: number, b: number) => Primitive> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '**': (a, b) => a ** b,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >> b,
  '>>>': (a, b) => a >>> b,
};

const LOOSE = /^(Binary|Logical|Conditional|Assignment|Sequence|Yield|ArrowFunction)Expression$/;
const VALUED = /Expression$|^(Identifier|Literal|TemplateLiteral|VariableDeclarator|Property|(Return|Throw)Statement)$/;

function nodesIn(file: SourceFile): Map<string, Node> {
  const nodes = new Map<string, Node>();
  try {
    walk(
      parse(file.path, file.source.text).program,
      (node) => void (VALUED.test(node.type) && nodes.set(spanOf(node).join(), node)),
    );
  } catch (error) {
    // A component's source is not JavaScript, and a tree may be too deep for this thread. Steps then show their inputs.
    if (!(error instanceof WhysliceError || error instanceof RangeError)) throw error;
  }
  return nodes;
}

const parsedFiles = (): Map<SourceFile, Map<string, Node>> => new Map();

/** The expression whose value a node takes. */
function expressionIn(given: Node | null | undefined): Node | undefined {
  const node = given ? unwrap(given) : undefined;
  switch (node?.type) {
    case 'VariableDeclarator':
      return expressionIn(node.init);
    case 'Property':
      return expressionIn(node.value);
    case 'ReturnStatement':
    case 'ThrowStatement':
    case 'AwaitExpression':
    case 'YieldExpression':
      return expressionIn(node.argument);
    case 'AssignmentExpression':
      return node.operator === '=' ? expressionIn(node.right) : node;
    default:
      return node;
  }
}

function primitiveOf(value: Value | undefined): [Primitive] | undefined {
  if (value?.type === 'primitive') return [value.value];
  return value?.type === 'string' && value.text.length === value.length ? [value.text] : undefined;
}

const valueFrom = (primitive: Primitive): Value =>
  typeof primitive === 'string'
    ? { type: 'string', text: primitive, length: primitive.length }
    : { type: 'primitive', value: primitive };

export class Workings {
  readonly #recording: Recording;
  readonly #stream: Stream;
  readonly #step: StepId;
  readonly #located: Located;
  readonly #node: Node | undefined;

  constructor(recording: Recording, { stream, step }: Moment) {
    this.#recording = recording;
    this.#stream = stream;
    this.#step = step;
    const { site, file } = (this.#located = recording.trace.sites[stream.siteOf(step)]!);
    const nodes = getOrInsert(recording.index(parsedFiles), file, () => nodesIn(file));
    this.#node = expressionIn(nodes.get((site.operand ?? site.span).join()));
  }

  #at(step: StepId): Workings {
    return new Workings(this.#recording, { stream: this.#stream, step });
  }

  /** Whether its statement shows what the step's value is of. A pattern, or a list of parameters or variables, writes several. */
  get isWhole(): boolean {
    const { kind, target, span } = this.#located.site;
    if (kind !== 'write') return /^(return|throw|yield|catch|call|element)$/.test(kind);
    if (this.#node === undefined || isSameSpan(target, span)) return false;
    let holder: Node | undefined = this.#node;
    while (holder !== undefined && !/(Statement|Declaration)$/.test(holder.type)) holder = parentOf(holder);
    return holder?.type !== 'VariableDeclaration' || holder.declarations.length === 1;
  }

  /** Whether it is a call whose result nothing takes. */
  get isDiscarded(): boolean {
    return (
      this.#node !== undefined &&
      parentOf(this.#node)?.type === 'ExpressionStatement' &&
      this.#located.site.kind === 'call'
    );
  }

  /** The origin of the input that is exactly this node. */
  #inputAt(node: Node): StepId | undefined {
    const index = this.#located.site.inputs.findLastIndex((spans) =>
      spans.some((span) => isSameSpan(span, spanOf(node))),
    );
    return index < 0 ? undefined : Math.abs(this.#stream.inputsOf(this.#step)[index]);
  }

  /** An object as this step found it. What a built-in changes is logged before the result on the step of its call. */
  #dated(value: Value | undefined): Value | undefined {
    if (value?.type !== 'object') return value;
    const step = this.#located.site.kind === 'call' ? this.#step - 1 : this.#step;
    return { ...value, time: Math.max(value.time, this.#stream.values.timeOf(step)) };
  }

  #valueAt(given: Node, depth = 0): Value | undefined {
    const node = unwrap(given);
    const input = this.#inputAt(node) ?? this.#inputAt(given);
    if (input !== undefined) return this.#dated(operandValue(this.#located.file, spanOf(node), this.#stream, input));
    if (node.type === 'Literal' && /^(string|number|boolean)$/.test(typeof node.value))
      return valueFrom(node.value as Primitive);
    if (node.type !== 'BinaryExpression' || !Object.hasOwn(OPERATORS, node.operator) || depth > DEEPEST)
      return undefined;
    const [a, b] = [node.left, node.right].map((side) => primitiveOf(this.#valueAt(side, depth + 1)));
    return a && b && valueFrom(OPERATORS[node.operator](a[0] as number, b[0] as number));
  }

  #quote(node: Node): string {
    return this.#located.file.quote(spanOf(node), OPERAND_WIDTH);
  }

  #preview(value: Value): string {
    const log = this.#stream.values;
    const { kind, label } = value.type === 'object' ? log.stateOf(value) : {};
    // An instance is known by its class, and its first field is enough beside that.
    return preview(log, value, kind === ObjectKind.Object && label ? INSTANCE_WIDTH : OPERAND_WIDTH);
  }

  #show(given: Node): string {
    const [node, value] = [unwrap(given), this.#valueAt(given)];
    if (value !== undefined) return this.#preview(value);
    if (node.type !== 'UnaryExpression' || node.operator === 'delete') return this.#quote(node);
    return `${node.operator}${node.operator.length > 1 ? ' ' : ''}${this.#operand(node.argument, true)}`;
  }

  /** In brackets if the operator beside it would otherwise take a part of it. `isTight` if that goes for a sign too. */
  #operand(given: Node, isTight = false): string {
    const text = this.#show(given);
    const isLoose = LOOSE.test(unwrap(given).type) && this.#valueAt(given) === undefined;
    return isLoose || (isTight && /^[+-]/.test(text)) ? `(${text})` : text;
  }

  /** The last step of each of some sites that this step's own evaluation has taken. They share its control parent. */
  #stepsBefore(ids: Set<number>): Map<number, StepId> {
    const [stream, found] = [this.#stream, new Map<number, StepId>()];
    const control = stream.controlOf(this.#step);
    const visit = (step: StepId, id: number): unknown =>
      ids.has(id) && stream.controlOf(step) === control && found.set(id, step);
    stream.forEachStep(visit, Math.abs(control), Math.min(stream.endOf(this.#step), Math.abs(control) + LONGEST_BLOCK));
    return found;
  }

  #ofCall(node: Node & { type: 'CallExpression' | 'NewExpression' }): string | undefined {
    const [{ file, site: own }, stream] = [this.#located, this.#stream];
    const sites = this.#recording.trace
      .sitesOf(file)
      .filter(({ site }) => site.owner === own.owner && contains(spanOf(node), site.span));
    const siteAt = (kind: SiteKind, at: Node): Located | undefined =>
      sites.findLast(({ site }) => site.kind === kind && isSameSpan(site.span, spanOf(at)));
    const [call, ...passed] = [siteAt('call', node), ...node.arguments.map((each) => siteAt('argument', each))];
    const steps = this.#stepsBefore(new Set([call, ...passed].flatMap((each) => each?.id ?? [])));
    const made = call && steps.has(call.id) ? this.#at(steps.get(call.id)!) : undefined;
    const values = passed.map((each) => {
      const value = each && steps.has(each.id) ? stream.values.valueOf(steps.get(each.id)!) : undefined;
      return made ? made.#dated(value) : value;
    });
    const args = node.arguments.map((each, i) =>
      isFunction(each) ? '…' : values[i] ? this.#preview(values[i]) : this.#quote(each),
    );

    const callee = unwrap(node.callee);
    let name = /^[\w$.#]+$/.test(this.#quote(callee)) ? this.#quote(callee) : '…';
    if (callee.type === 'MemberExpression' && !callee.computed) {
      const receiver = made && made.#valueAt(callee.object);
      // A text or a list is what its method works on. Any other object is known better by its name.
      const isData =
        receiver && (receiver.type !== 'object' || stream.values.typeOf(receiver).kind === ObjectKind.Array);
      const isShort =
        callee.object.end - callee.object.start <= OPERAND_WIDTH && callee.object.type !== 'CallExpression';
      const { type } = unwrap(callee.object);
      const object = isData ? this.#preview(receiver) : isShort ? this.#quote(callee.object) : '…';
      const isLoose = isData ? object.startsWith('-') : isShort && (LOOSE.test(type) || /^(Await|Unary)/.test(type));
      name = `${isLoose ? `(${object})` : object}.${this.#quote(callee.property)}`;
    }
    return `${node.type === 'NewExpression' ? 'new ' : ''}${name}(${args.join(', ')})`;
  }

  /** The steps of the tests that a `&&`, `||`, `??` or `?:` has made, in order, and last that of the side which it took. */
  #branchSteps(node: Node): StepId[] {
    const [stream, steps] = [this.#stream, [] as StepId[]];
    const isInside = (step: StepId): boolean => {
      const located = step < FIRST_STEP ? undefined : this.#recording.trace.sites[stream.siteOf(step)];
      return located?.file === this.#located.file && contains(spanOf(node), located.site.span) && step < this.#step;
    };
    const own = stream.controlOf(this.#step);
    for (let step = this.#inputAt(node) ?? 0; step > own && isInside(step); step = stream.controlOf(step))
      steps.unshift(step);
    return steps;
  }

  static #reasonsOf(tests: Workings[]): string[] {
    return [...new Set(tests.flatMap((each) => each.reasons()))].slice(-MOST_TESTS);
  }

  /** Why a test came out as it did, as one phrase for each comparison or call in it. */
  reasons(): string[] {
    let node = this.#node;
    while (node?.type === 'UnaryExpression' && node.operator === '!') node = unwrap(node.argument);
    if (node === undefined) return this.#named();
    if (node.type === 'LogicalExpression' || node.type === 'ConditionalExpression')
      return Workings.#reasonsOf(this.#branchSteps(node).map((step) => this.#at(step)));
    const parts = node.type === 'BinaryExpression' ? [node.left, node.right] : [node];
    return parts.flatMap((part) => this.#stated(part));
  }

  /** `x is 3`, or the same of its operands. A constant needs no saying. */
  #stated(given: Node, depth = 0): string[] {
    const [node, value] = [unwrap(given), this.#valueAt(given)];
    if (node.type === 'Literal' || depth > DEEPEST) return [];
    if (value !== undefined)
      return [
        `${(node.type === 'CallExpression' && this.#ofCall(node)) || this.#quote(node)} is ${this.#preview(value)}`,
      ];
    if (node.type === 'UnaryExpression') return this.#stated(node.argument, depth + 1);
    return node.type === 'BinaryExpression'
      ? [node.left, node.right].flatMap((side) => this.#stated(side, depth + 1))
      : [];
  }

  #named(): string[] {
    return operandsOf(this.#located, this.#stream, this.#step).map(
      ({ expression, value }) => `${expression} is ${value}`,
    );
  }

  /** Whether its operator has an operand that is worked out in place, and so is on no other line. */
  get isCompound(): boolean {
    const node = this.#node;
    if (node?.type !== 'BinaryExpression') return false;
    return [node.left, node.right].some(
      (side) => unwrap(side).type === 'BinaryExpression' && this.#valueAt(side) !== undefined,
    );
  }

  /** Its expression, with values in place of the operands. Nothing if it only passes a value on, or none is known. */
  operation(): string | undefined {
    const node = this.#node;
    const text = this.#operation(node);
    const squeezed = (each: string): string => each.replace(/\s/g, '').replaceAll("'", '"');
    return !text || (node && squeezed(text) === squeezed(this.#located.file.quote(spanOf(node), Infinity)))
      ? undefined
      : text;
  }

  #operation(node: Node | undefined): string | undefined {
    switch (node?.type) {
      case 'BinaryExpression':
      case 'AssignmentExpression': {
        const operator = node.type === 'BinaryExpression' ? node.operator : node.operator.slice(0, -1);
        // A logical assignment passes its right side on, and the test of its left side is another step.
        if (!Object.hasOwn(OPERATORS, operator) && node.type === 'AssignmentExpression') return undefined;
        return `${this.#operand(node.left, operator === '**')} ${operator} ${this.#operand(node.right)}`;
      }
      case 'UnaryExpression':
        if (node.operator === 'delete') return undefined;
        return unwrap(node.argument).type === 'LogicalExpression' ? this.reasons().join(', ') : this.#show(node);
      case 'CallExpression':
      case 'NewExpression':
        return this.#ofCall(node);
      case 'LogicalExpression':
      case 'ConditionalExpression': {
        const all = this.#branchSteps(node).map((step) => this.#at(step));
        const side = all.at(-1) && all.at(-1)!.#located.site.kind === 'value' ? all.pop()!.operation() : undefined;
        return [Workings.#reasonsOf(all).join(', '), side].filter(Boolean).join(', so ');
      }
      case 'Identifier':
      case 'Literal':
      case 'ObjectExpression':
      case 'ArrayExpression':
        return undefined;
      case 'MemberExpression':
        return this.#ofRead(node);
      default:
        return this.#named().join(', ');
    }
  }

  /** A read is worth showing for its key, or for the object that lacks it. */
  #ofRead(node: Node & { type: 'MemberExpression' }): string | undefined {
    const step = this.#located.site.kind === 'read' ? this.#step : this.#inputAt(node);
    if (step === undefined || this.#recording.trace.sites[this.#stream.siteOf(step)]?.site.kind !== 'read')
      return undefined;
    const read = this.#at(step);
    const isMissing = primitiveOf(this.#stream.values.valueOf(step))?.includes(undefined);
    const key = node.computed ? `[${read.#show(node.property)}]` : `.${this.#quote(node.property)}`;
    return (isMissing ? read.#show(node.object) : this.#quote(node.object)) + key;
  }
}
