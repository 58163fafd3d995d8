const segmenter = new Intl.Segmenter();
const WIDE = /^[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60]|\p{Emoji_Presentation}|\ufe0f/u;

/** Cuts text to at most `columns`, and tells how many it takes. */
export function fit(text: string, columns: number): { text: string; width: number } {
  if (/^[ -~]*$/.test(text))
    return text.length <= columns
      ? { text, width: text.length }
      : { text: `${text.slice(0, columns - 1)}…`, width: columns };
  const cells = [...segmenter.segment(text.slice(0, 8 * columns))].map(({ segment }) => ({
    segment,
    width: WIDE.test(segment) ? 2 : 1,
  }));
  let width = cells.reduce((total, cell) => total + cell.width, 0);
  if (width <= columns) return { text: text.slice(0, 8 * columns), width };
  while (width >= columns) width -= cells.pop()!.width;
  return { text: `${cells.map(({ segment }) => segment).join('')}…`, width: width + 1 };
}
