// The suspects of a stack trace, for the terminal.
import picocolors from 'picocolors';
import type { StackAnalysis } from '../stacktrace/analyse.ts';
import { fit } from './fit.ts';
import { codeFrame } from './frame.ts';
import { printable } from './printable.ts';
import { TOP, type RankingOptions } from './ranking.ts';
import { WIDTH } from './style.ts';
import { renderText } from './terminal.ts';

const MOST_ERRORS = 5;

function headingOf({ message, isCause, isSuppressed }: StackAnalysis['data']['errors'][number]): string {
  if (isCause) return `caused by ${message}`;
  return isSuppressed ? `suppressed: ${message}` : message;
}

function crashOf({ data: { culprit }, slicing }: StackAnalysis, options: RankingOptions): string[] {
  if (slicing === undefined) return [];
  const { expression, value, origin } = culprit ?? {};
  const from = origin ? ` It first appeared at ${origin.file}:${origin.line}, in \`${origin.expression}\`.` : '';
  const headings = culprit && [`Where did this ${value} come from?`, `\`${expression}\` is ${value}.${from}`];
  return ['', renderText(slicing.data, slicing.explain(), options, headings).trimEnd()];
}

export function renderStack(analysis: StackAnalysis, options: RankingOptions): string {
  const { color = false, top = TOP } = options;
  const { errors, suspects } = analysis.data;
  if (suspects.length === 0 && analysis.slicing === undefined) return '';
  const [colors, width] = [picocolors.createColors(color), Math.max(options.width ?? WIDTH, 40)];
  const messages = [...new Set(errors.map(headingOf))].filter(Boolean);
  const blocks = suspects.slice(0, top).flatMap(({ file, line, column, function: name, score, depth, error }) => {
    const lines = analysis.linesOf(file);
    const about = [
      name && `in ${name}`,
      `score ${score.toFixed(2)}`,
      messages.length > 1 && error,
      !lines && 'not found here',
    ];
    const place = [file, line, column].filter(Boolean).join(':');
    return [
      '',
      `${colors.bold(String(depth).padEnd(4) + printable(place))}  ${colors.dim(fit(printable(about.filter(Boolean).join(', ')), width).text)}`,
      ...(lines ? codeFrame(lines, [line], colors, width - 4).map((row) => `    ${row}`) : []),
    ];
  });
  const rows = [
    ...messages.slice(0, MOST_ERRORS).map((message) => colors.bold(fit(printable(message), width).text)),
    ...(messages.length > MOST_ERRORS ? [`and ${messages.length - MOST_ERRORS} more`] : []),
    ...blocks,
    ...(suspects.length > top ? ['', `${suspects.length - top} more; \`--top N\` shows them.`] : []),
    ...crashOf(analysis, options),
  ];
  return `${rows.join('\n').trimStart()}\n`;
}
