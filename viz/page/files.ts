// What a page reads from its own document, and the files that it gives its reader.
import { fromJson, toJson } from '../../slicer/portable/format.ts';
import { bytesOf } from '../../slicer/portable/unpack.ts';
import { documentOf } from '../html/document.ts';
import type { Report } from '../html/report.ts';

const textOf = (id: string): string => document.getElementById(id)!.textContent;

const through = (part: BlobPart, stream: GenericTransformStream): Response =>
  new Response(new Blob([part]).stream().pipeThrough(stream));

export async function readReport(): Promise<Report> {
  return fromJson(await through(bytesOf(textOf('report')), new DecompressionStream('gzip')).text());
}

export function download(name: string, type: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href));
}

/** A report has its script inside, and a playground has it in a file beside it. */
async function scriptOf({ src, textContent }: HTMLScriptElement): Promise<string> {
  if (src === '') return textContent;
  const response = await fetch(src);
  if (!response.ok) throw new Error(`The server answered ${response.status} for the page's script`);
  return response.text();
}

/** This page's script around another report. */
export async function pageOf(report: Report): Promise<string> {
  const bytes = new Uint8Array(await through(toJson(report), new CompressionStream('gzip')).arrayBuffer());
  const payload = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  const element = document.getElementById('script') as HTMLScriptElement;
  const [script, hash] = [await scriptOf(element), element.dataset.hash!];
  return documentOf({ title: report.title, style: textOf('style'), script, hash, payload });
}
