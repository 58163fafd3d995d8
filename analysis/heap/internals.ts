// Reads state that the language hides: a proxy's target, private fields, and fields under symbols. Runs none of the
// program's code, and gives nothing where it would have to.
import { compileNatives } from '../../support/natives.ts';
import { getterOf, hasOwn, isObject, isProxy, ownKeys, peekOwn, SafeMap } from '../intrinsics.ts';

/** Nothing under a V8 that lacks them. Previews then say less. */
const natives = compileNatives({ target: '%JSProxyGetTarget(a)', member: '%GetPrivateMember(a, b)' });

/** `null` once it is revoked. Anything but a proxy would crash V8. */
export const targetOf = (proxy: object): unknown =>
  natives !== undefined && isProxy(proxy) ? natives.target(proxy) : undefined;

/** The caller must know that `name`, which starts with `#`, is no getter. */
export function privateField(object: object, name: string): unknown {
  try {
    return natives?.member(object, name);
  } catch {
    return undefined; // it has no such field, or a subclass has one too
  }
}

const descriptionOf = getterOf<string | undefined>(Symbol.prototype, 'description') as (symbol: unknown) => string;
const symbols = new SafeMap<string, symbol>();

/** The value of an own data property under a symbol that its module keeps to itself. */
export function symbolField(object: unknown, description: string): unknown {
  if (!isObject(object) || isProxy(object)) return undefined;
  const known = symbols.get(description);
  if (known !== undefined && hasOwn(object, known)) return peekOwn(object, known);
  const keys = ownKeys(object);
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    if (typeof key !== 'symbol' || descriptionOf(key) !== description) continue;
    symbols.set(description, key);
    return peekOwn(object, key);
  }
  return undefined;
}
