// Reports each place that makes NaN out of operands that were not NaN.
import { relative } from 'node:path';
import { inspect } from 'node:util';
import type { Analysis, SourceSite } from 'whyslice';

const found = new Map<SourceSite, string>();

export default {
  binary({ site, operator, left, right, result }) {
    if (Number.isNaN(result) && ![left, right].some(Number.isNaN) && !found.has(site))
      found.set(site, `${inspect(left)} ${operator} ${inspect(right)}`);
  },
  end() {
    for (const [{ file, line, column }, sum] of found)
      console.error(`${relative('.', file)}:${line}:${column}: ${sum} is NaN`);
  },
} satisfies Analysis;
