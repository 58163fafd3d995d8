// Answers a live page's questions about a program's text. It runs in a browser too, so it reads no file.
import { refuse } from '../support/problem.ts';
import type { Inquiry, Response } from '../viz/html/course.ts';

/** `inquiry` comes from a page, so it may be anything. */
export function inquire(inquiry: Inquiry): Response {
  return refuse('refused', `There is no question of the kind ${inquiry.kind}`);
}
