// What runs a live page's programs: the server of `explore`, or the playground's workers.
import type { Problem } from '../../../support/problem.ts';
import type { Inquiry, Response } from '../../html/course.ts';
import type { Reply, RunRequest } from '../../html/report.ts';

export const STOPPED: Problem = { code: 'interrupted', message: 'You have stopped the run' };

export interface BackEnd {
  /** With `signal` aborted, the run is ended. */
  run(order: RunRequest, signal: AbortSignal): Promise<Reply>;
  inquire(inquiry: Inquiry): Promise<{ response: Response } | { problem: Problem }>;
  /** Set if programs run in the browser, where they can harm nothing. */
  isSandboxed: boolean;
}
