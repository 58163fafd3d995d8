// Lines of a file, with those around them.
import type { LineIndex } from '../support/line-index.ts';
import { fit } from './fit.ts';
import { printable } from './printable.ts';
import type { Colors } from './style.ts';

export function codeFrame(lines: LineIndex, marked: number[], colors: Colors, width: number): string[] {
  const shown = [...new Set(marked.flatMap((line) => [line - 1, line, line + 1]))]
    .filter((line) => marked.includes(line) || (line >= 1 && line <= lines.count && lines.textOf(line).trim() !== ''))
    .sort((a, b) => a - b);
  const texts = shown.map((line) => printable(lines.textOf(line).slice(0, 8 * width)).trimEnd());
  const indent = Math.min(...texts.map((text) => text.search(/\S|$/)));
  const digits = String(shown.at(-1)).length;
  return shown.flatMap((line, i) => {
    const code = fit(texts[i].slice(indent), width - digits - 5).text;
    const gutter = colors.dim(`${String(line).padStart(digits)} |`);
    const row = marked.includes(line) ? `${colors.red('>')} ${gutter} ${code}` : `  ${gutter} ${colors.dim(code)}`;
    return i > 0 && line > shown[i - 1] + 1 ? [colors.dim(`  ${' '.repeat(digits)} :`), row] : [row];
  });
}
