// A lesson's Markdown as HTML that runs no script and loads nothing, with a button in place of each command.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Marked, type Token, type Tokens } from 'marked';
import { decodeText } from '../../support/decode.ts';
import { refuse, WhysliceError } from '../../support/problem.ts';
import type { Lesson, LessonStep, ProgramText } from '../../viz/html/course.ts';
import { escape } from '../../viz/html/document.ts';
import { Shell } from './shell.ts';

const IMAGES = new Map(
  Object.entries({ svg: 'svg+xml', png: 'png', jpg: 'jpeg', jpeg: 'jpeg', gif: 'gif', webp: 'webp', avif: 'avif' }),
);
/** Any other tag, and any with an attribute, is shown as text. */
const HARMLESS_TAG = /(<\/?(?:details|summary|kbd|sub|sup|b|i|em|strong|code)>|<details open>|<br ?\/?>)/;
const PAGE_ONLY = /^\s*<!--\s*page:([^]*?)-->\s*$/;

const withCode = (text: string): string => escape(text).replace(/`([^`]+)`/g, '<code>$1</code>');
const block = (text: string): string => `<pre tabindex="0"><code>${escape(text.trimEnd())}</code></pre>`;
const pathIn = (href: string): string =>
  href
    .replace(/[?#].*/, '')
    .replace(/(%[\da-f]{2})+/gi, (code) => Buffer.from(code.replaceAll('%', ''), 'hex').toString());

function harmless(html: string): string {
  const parts = html.replace(/<!--[^]*?-->/g, '').split(HARMLESS_TAG);
  return parts.map((part, i) => (i % 2 === 1 ? part : part.replaceAll('<', '&lt;'))).join('');
}

/** An exported page is published, so it takes no file from outside the lessons' folder, and no hidden one. */
function dataUrlOf(folder: string, href: string): string {
  if (/^data:image\//.test(href)) return href;
  const help = `Put a file that ends in ${[...IMAGES.keys()].join(', ')} in the folder of the lesson.`;
  if (/^([a-z][\w+.-]*:|\/\/)/i.test(href)) refuse('usage', `The page loads no image from ${href}`, help);
  const file = path.resolve(folder, pathIn(href));
  if (!existsSync(file)) refuse('missing-file', `There is no image ${href}`, help);
  const type = IMAGES.get(path.extname(file).slice(1).toLowerCase());
  const parts = path.relative(realpathSync(folder), realpathSync(file)).split(path.sep);
  if (type === undefined || parts.some((part) => part.startsWith('.') || part === 'node_modules'))
    refuse('usage', `${href} is no image of the lessons' folder`, help);
  return `data:image/${type};base64,${readFileSync(file, 'base64')}`;
}

/** `programs` has the name of the program for each lesson's file, so that links between lessons work. */
export function lessonOf(file: string, files: ProgramText[], programs: Map<string, string>): Lesson {
  const markdown = decodeText(readFileSync(file)).replace(/\r\n?/g, '\n');
  const [shell, steps] = [new Shell(files), [] as LessonStep[]];
  let title: string | undefined;

  /** Gives a problem the line of the lesson that has this text. */
  function at<T>(text: string, work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof WhysliceError)) throw error;
      const rows = markdown.split('\n');
      const index = rows.findIndex((row) => row.includes(text));
      const place = { file: path.relative('.', file), ...(index >= 0 && { line: index + 1, text: rows[index] }) };
      throw new WhysliceError({ ...error.problem, place });
    }
  }

  /** The page shows the answer itself, so the output that the lesson quotes is left out. */
  function command(session: string, index: number): string {
    const [, line] = /^\$ (.*)/.exec(session) ?? [];
    const outcome = line === undefined ? 'unknown' : at(line, () => shell.follow(line, session));
    if (typeof outcome === 'string') return outcome === 'unknown' ? block(session) : '';
    // One command may print a slice and the next draw it, while the page does both at once.
    if (index > 0 && isDeepStrictEqual(outcome.step, steps.at(-1))) return '';
    return `<button class="step" data-step="${steps.push(outcome.step) - 1}">${withCode(outcome.label)}</button>`;
  }

  const marked: Marked = new Marked({
    // marked takes what follows a tag such as `<kbd>` for HTML, and would not escape it.
    walkTokens: (token: Token) => void (token.type === 'text' && ((token as Tokens.Text).escaped = false)),
    renderer: {
      heading({ tokens, depth, text }) {
        if (depth === 1 && title === undefined) return ((title = text.replaceAll('`', '')), '');
        // The page's own question is its first heading, and the lesson's title a second.
        const level = Math.min(Math.max(depth + 1, 3), 6);
        return `<h${level}>${this.parser.parseInline(tokens)}</h${level}>`;
      },
      html({ text }) {
        const [, own] = PAGE_ONLY.exec(text) ?? [];
        return own === undefined
          ? harmless(text)
          : marked.parseInline(own.trim(), { async: false }).replace(/^[^]+$/, '<p>$&</p>');
      },
      code: ({ text, lang }) =>
        lang === 'console'
          ? text
              .split(/^(?=\$ )/m)
              .map(command)
              .join('')
          : block(text),
      checkbox: ({ checked }) => (checked ? '☑ ' : '☐ '),
      image({ href, text }) {
        // The button of the command that made it draws it, at a size that can be read.
        if (shell.written.has(path.posix.basename(href))) return '';
        return `<img src="${escape(at(href, () => dataUrlOf(path.dirname(file), href)))}" alt="${escape(text)}">`;
      },
      link({ href, tokens }) {
        const inner = this.parser.parseInline(tokens);
        const program = programs.get(path.resolve(file, '..', pathIn(href)));
        if (/^(https?:\/\/|mailto:)/i.test(href))
          return `<a href="${escape(href)}" target="_blank" rel="noreferrer">${inner}</a>`;
        return program ? `<button class="link" data-program="${escape(program)}">${inner}</button>` : inner;
      },
    },
  });
  const html = marked.parse(markdown, { async: false });
  return { title: title ?? path.basename(file, '.md'), html, steps };
}
