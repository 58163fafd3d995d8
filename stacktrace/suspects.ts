// The user's frame at depth d scores 1/d. A place takes its best score over all stacks, those of causes too.
import type { FramePlace, Places } from './places.ts';
import type { Stack } from './stack.ts';

export interface FrameSuspect extends FramePlace {
  score: number;
  /** Among the user's frames, from 1. */
  depth: number;
  /** The message above the stack that it is highest in. */
  error: string;
}

/** Of frames that score the same, that of the deepest cause comes first. */
function causesFirst(stacks: Stack[]): Stack[] {
  const chains: Stack[][] = [];
  for (const stack of stacks) {
    if (stack.isCause && chains.length > 0) chains.at(-1)!.unshift(stack);
    else chains.push([stack]);
  }
  return chains.flat();
}

/** Best first. Frames of files that are not `isSource` are passed over. */
export function suspectsIn(stacks: Stack[], places: Places, isSource: (file: string) => boolean): FrameSuspect[] {
  const best = new Map<string, FrameSuspect>();
  for (const { message, frames } of causesFirst(stacks)) {
    const own = frames.flatMap((frame) => places.of(frame) ?? []).filter(({ file }) => isSource(file));
    own.forEach((place, i) => {
      const key = `${place.line}:${place.file}`;
      if ((best.get(key)?.depth ?? Infinity) > i + 1)
        best.set(key, { ...place, score: 1 / (i + 1), depth: i + 1, error: message });
    });
  }
  return [...best.values()].sort((a, b) => a.depth - b.depth);
}
