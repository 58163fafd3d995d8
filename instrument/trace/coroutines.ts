// `await` and `yield`. Each call of an async function or generator has a coroutine, `co`, that lasts across them.
//
//   await a   =>   v = a, co.suspend(v, a$), result = await v, d = co.awaited(VALUE, c, result)
//
// No `await` or promise is added, so tasks run in the same order as without tracing.
import { spanOf, type NodeOf } from '../ast.ts';
import { probe, type Context } from './context.ts';
import { expression } from './expressions.ts';
import { Effects, leaf, pin, single, step, stepped, type Traced } from './traced.ts';

export function awaiting(context: Context, node: NodeOf<'AwaitExpression'>): Traced {
  const { coroutine } = context.fn;
  const awaited = pin(context, expression(context, node.argument), Effects.Steps);
  const { origin: from, spans } = single(awaited);
  const line = context.lineAt(node.start);
  const header = context.header('value', node, { inputs: [spans, [spanOf(node)]], lines: [line, ...awaited.lines] });
  const [value, origin] = [context.fn.value(), context.fn.origin()];
  awaited.before.push(
    `${coroutine}.suspend(${awaited.code},${from})`,
    `${value}=${context.mark(node)}await ${probe('awaitable', awaited.code, from, context.control)}`,
    `${origin}=${coroutine}.awaited(${header},${context.control},${value})`,
  );
  return stepped(awaited.before, value, origin, node, line);
}

/** What a generator does from here on, it does because it was resumed. */
export function resumption(context: Context): string[] {
  const resumer = context.fn.origin();
  const joins = context.fn.regionNames.map((region) => `${region}=${probe('join', region, resumer)}`);
  return [`${resumer}=${context.fn.coroutine}.resumed()`, ...joins];
}

export function yielding(context: Context, node: NodeOf<'YieldExpression'>): Traced {
  const { coroutine } = context.fn;
  const line = context.lineAt(node.start);
  const given = node.argument
    ? pin(context, expression(context, node.argument), Effects.Steps)
    : leaf(context, node, '(void 0)');
  const made = step(context, 'yield', node, given, {
    lines: [line],
    operand: node.argument ? spanOf(node.argument) : undefined,
  });
  const [value, origin] = [context.fn.value(), context.fn.origin()];
  const at = context.mark(node);
  if (node.delegate) {
    given.before.push(`${coroutine}.delegate(${made},${given.code})`, `${value}=${at}yield* (${given.code})`);
    given.before.push(`${origin}=${coroutine}.delegated()`, ...resumption(context));
  } else {
    given.before.push(`${coroutine}.give(${made},${given.code})`, `${value}=${at}yield (${given.code})`);
    given.before.push(...resumption(context), `${origin}=${coroutine}.sent`);
  }
  return stepped(given.before, value, origin, node, line);
}
