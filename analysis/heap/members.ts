import type { Origin } from '../../trace/format.ts';
import { append, isObject, SafeMap, SafeWeakMap } from '../intrinsics.ts';

/** The origins of an entry of a Map or Set. A removed entry keeps the origin of its removal. */
export interface Member {
  key: Origin;
  value: Origin;
}

/** The shadow of a collection's entries. It keeps no key alive. */
export class Members {
  readonly #primitives = new SafeMap<unknown, Member>();
  readonly #objects = new SafeWeakMap<object, Member>();
  /** What explains a key that has no entry here: the last `clear`, and the removals that were folded. */
  cleared: Origin;

  constructor(cleared: Origin) {
    this.cleared = cleared;
  }

  get(key: unknown): Member | undefined {
    return isObject(key) ? this.#objects.get(key) : this.#primitives.get(key);
  }

  set(key: unknown, member: Member): void {
    if (isObject(key)) this.#objects.set(key, member);
    else this.#primitives.set(key, member);
  }

  /** Forgets which removal took which key, and returns how many keys are left. */
  foldRemoved(isPresent: (key: unknown) => boolean, joinAll: (origins: Origin[]) => Origin): number {
    const origins = [this.cleared];
    this.#primitives.forEach((member, key) => {
      if (isPresent(key)) return;
      this.#primitives.delete(key);
      append(origins, member.key);
    });
    this.cleared = joinAll(origins);
    return this.#primitives.size;
  }
}
