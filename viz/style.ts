// What all text for the terminal shares.
import type picocolors from 'picocolors';

export interface TextOptions {
  color?: boolean;
  /** In columns. The default is 120. */
  width?: number;
}

export type Colors = ReturnType<typeof picocolors.createColors>;

export const WIDTH = 120;
