// What the page of a playground and its engine tell each other.
import type { Inquiry } from './course.ts';
import type { RunRequest } from './report.ts';

export type ToEngine =
  | { type: 'run'; id: number; order: RunRequest; timeout: number }
  | { type: 'inquire'; id: number; inquiry: Inquiry }
  | { type: 'stop'; id: number };

export type FromEngine =
  | { type: 'ready' }
  | { type: 'reply'; id: number; json: string }
  /** It comes with the port for that sandbox. */
  | { type: 'add-sandbox'; id: number }
  | { type: 'remove-sandbox'; id: number };
