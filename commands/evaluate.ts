// The library's `evaluate`: what was measured, with the ways to show it.
import type { EvaluateOptions } from '../evaluation/evaluate.ts';
import type { EvaluationData } from '../evaluation/result.ts';
import { demandOneOf, type AnyProblem } from '../support/problem.ts';
import type { TextOptions } from '../viz/style.ts';

export const EVALUATION_FORMATS = ['text', 'csv', 'json', 'svg'] as const;
export type EvaluationFormat = (typeof EVALUATION_FORMATS)[number];
export type { EvaluateOptions };

export interface Evaluation extends EvaluationData {
  warnings: AnyProblem[];
  /** The real path of each file that was read. */
  inputs: string[];
  render(format: EvaluationFormat, options?: TextOptions): Promise<string>;
}

/** Judges rankings against known faults. Rejects with a WhysliceError on bad input. */
export async function evaluate(options: EvaluateOptions): Promise<Evaluation> {
  const { data, warnings, inputs } = await (await import('../evaluation/evaluate.ts')).evaluate(options);
  return {
    ...data,
    warnings,
    inputs,
    async render(format, textOptions = {}) {
      demandOneOf('format', format, EVALUATION_FORMATS);
      if (format === 'json') return `${JSON.stringify(data, null, 2)}\n`;
      if (format === 'csv') return (await import('../viz/evaluation/csv.ts')).renderCsv(data);
      if (format === 'svg') return (await import('../viz/evaluation/chart.ts')).renderChart(data);
      return (await import('../viz/evaluation/text.ts')).renderEvaluation(data, textOptions);
    },
  };
}
