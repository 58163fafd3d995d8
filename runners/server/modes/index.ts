import type { Rewriter, Rewriting } from '../rewriter.ts';
import { counting } from './counting.ts';
import { hooking } from './hooking.ts';
import { tracing } from './tracing.ts';

export const rewriterFor = (how: Rewriting): Rewriter =>
  how.mode === 'trace' ? tracing(how) : how.mode === 'hooks' ? hooking() : counting(how);
