// What a page reads from its own document, and the files that it gives its reader.
import { fromJson, toJson } from '../../slicer/portable/format.ts';
import { bytesOf } from '../../slicer/portable/unpack.ts';
import { documentOf } from '../html/document.ts';
import type { Report } from '../html/report.ts';

const textOf = (id: string): string => document.getElementById(id)!.textContent;

const through = (part: BlobPart, stream: GenericTransformStream): ReadableStream<Uint8Array> =>
  new Blob([part]).stream().pipeThrough(stream);

export const base64Of = (bytes: Uint8Array): string =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));

export async function compress(text: string, format: CompressionFormat): Promise<Uint8Array> {
  return new Uint8Array(await new Response(through(text, new CompressionStream(format))).arrayBuffer());
}

/** A few bytes can unpack to more than a tab can hold, so beyond `most` it throws a RangeError. */
export async function decompress(bytes: BlobPart, format: CompressionFormat, most = Infinity): Promise<string> {
  const [reader, decoder] = [through(bytes, new DecompressionStream(format)).getReader(), new TextDecoder()];
  let [text, size] = ['', 0];
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    if ((size += chunk.value.length) > most) throw new RangeError(`It unpacks to more than ${most} bytes`);
    text += decoder.decode(chunk.value, { stream: true });
  }
  return text;
}

export async function readReport(from = document, most = Infinity): Promise<Report> {
  return fromJson(await decompress(bytesOf(from.getElementById('report')!.textContent), 'gzip', most));
}

export function download(name: string, type: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href));
}

/** This page's script around another report. */
export async function pageOf(report: Report): Promise<string> {
  const payload = base64Of(await compress(toJson(report), 'gzip'));
  const hash = document.getElementById('script')!.dataset.hash!;
  return documentOf({ title: report.title, style: textOf('style'), script: textOf('script'), hash, payload });
}
