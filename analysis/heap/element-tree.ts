// An array that is searched or spliced again and again keeps its elements' origins in a tree, in place of its shadow's
// flat list. Single elements cost more there, so it goes back to the list when only those are used.
import type { Origin } from '../../trace/format.ts';
import { shielded } from '../intrinsics.ts';
import { join } from '../record/steps.ts';
import { OriginTree } from './origin-tree.ts';
import type { ElementSequence, Shadow } from './shadow.ts';

export class ElementTree extends OriginTree implements ElementSequence {
  readonly #shadow: Shadow;
  /** How many more single elements may be used before the next range is. That many pay for going back. */
  #usesLeft = 0;

  /** It takes the place of the shadow's list, whose absence keeps instrumented code off its fast paths. */
  constructor(shadow: Shadow, origins: Origin[]) {
    super(origins);
    this.#shadow = shadow;
    shadow.elements = undefined;
    shadow.offset = 0;
  }

  /** Call it before each use of a range, as untraced code may have changed the array's length. */
  renew(length: number): this {
    this.resize(length);
    this.#usesLeft = length;
    return this;
  }

  override at(index: number): Origin {
    const origin = super.at(index);
    if (--this.#usesLeft < 0) this.flatten();
    return origin;
  }

  override set(index: number, origin: Origin): void {
    // A sparse array must not get a node for each hole.
    if (--this.#usesLeft >= 0 && index <= 2 * this.size) super.set(index, origin);
    else shielded(this.flatten())[index] = origin;
  }

  /** Gives the shadow its list back. Each element then also depends on `change`. */
  flatten(change: Origin = 0): Origin[] {
    const origins = this.toArray();
    for (let i = 0; change !== 0 && i < origins.length; i++) origins[i] = join(origins[i], change);
    this.#shadow.extra!.tree = undefined;
    return (this.#shadow.elements = origins);
  }
}
