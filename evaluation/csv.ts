// CSV as tools and spreadsheets save it.

export interface CsvRow {
  /** Where it starts in the file. */
  line: number;
  cells: string[];
}

export const DELIMITERS = [',', ';', '\t', '|'];

/** Rows with nothing in them are left out. */
export function rowsOf(text: string, delimiter: string): CsvRow[] {
  const cell = new RegExp(` *(?:"([^"]*(?:""[^"]*)*)" *|([^${delimiter}\\n]*))([${delimiter}\\n]|$)`, 'y');
  const rows: CsvRow[] = [];
  let line = 1;
  let row: CsvRow = { line, cells: [] };
  for (let end = '\n'; end !== '';) {
    const [, quoted, plain, after] = cell.exec(text)!;
    row.cells.push((quoted?.replaceAll('""', '"') ?? plain).trim());
    line += quoted?.match(/\n/g)?.length ?? 0;
    end = after;
    if (end === delimiter) continue;
    if (row.cells.some(Boolean)) rows.push(row);
    row = { line: ++line, cells: [] };
  }
  return rows;
}
