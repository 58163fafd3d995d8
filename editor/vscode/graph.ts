// The dependence graph of the slice on show, in a panel. A click on a node goes to its line, or opens its fold.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Line, ShownSlice } from '../messages.ts';
import type { State } from './state.ts';

/** What the panel says of a click: which node it was, and where that is in the panel. */
interface Click {
  node: number;
  top: number;
  scale: number;
}

/** Graphviz names each node in its `<title>`: `n0`, `n1` and so on. At a scale of 0.85 its text has 12 pixels. */
const SCRIPT = `
  const editor = acquireVsCodeApi();
  const start = JSON.parse(document.body.dataset.start);
  const svg = document.querySelector('svg');
  const whole = svg.getBoundingClientRect().width;
  let scale = start.scale ?? Math.min(1, Math.max(0.85, document.body.clientWidth / whole));
  const zoom = (by) => Object.assign(svg.style, { width: whole * (scale *= by) + 'px', height: 'auto' });
  zoom(1);
  for (const button of document.querySelectorAll('button')) button.onclick = () => zoom(Number(button.value));
  for (const element of document.querySelectorAll('.node')) {
    const node = Number(element.querySelector('title').textContent.slice(1));
    const top = () => element.getBoundingClientRect().top;
    const choose = () => editor.postMessage({ node, top: top(), scale });
    Object.assign(element, { onclick: choose, onkeydown: ({ key }) => key === 'Enter' && choose(), tabIndex: 0 });
    if (node !== start.node) continue;
    element.scrollIntoView({ block: 'center', inline: 'center' });
    if (start.top === undefined) continue;
    scrollBy(0, top() - start.top);
    element.focus({ preventScroll: true });
  }`;

const STYLE = `
  body { background: white; padding: 0 }
  nav { position: fixed; top: 8px; right: 8px }
  .node { cursor: pointer }`;

/** It opens on the node of `start`. */
function pageOf(svg: string, start: Partial<Click>): string {
  const nonce = randomUUID();
  return `<!doctype html>
<html lang="en">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
<style nonce="${nonce}">${STYLE}</style>
<body data-start='${JSON.stringify(start)}'>
<nav><button value="0.8" aria-label="Zoom out">−</button> <button value="1.25" aria-label="Zoom in">+</button></nav>
${svg.slice(svg.indexOf('<svg'))}
<script nonce="${nonce}">${SCRIPT}</script>`;
}

export class GraphPanel {
  readonly #state: State;
  #panel: vscode.WebviewPanel | undefined;
  #drawn: { slice: ShownSlice; lines: Line[]; folds: (string | null)[]; opened: string[] } | undefined;

  constructor(state: State) {
    this.#state = state;
    state.onDidChange(() => this.#draw().catch(() => this.dispose()));
  }

  async open(): Promise<void> {
    if (this.#state.slice === undefined) throw new Error('There is no slice to draw. Ask a question first.');
    if (this.#panel === undefined) {
      const options = { enableScripts: true, localResourceRoots: [] };
      this.#panel = vscode.window.createWebviewPanel('whyslice.graph', 'Graph', vscode.ViewColumn.Beside, options);
      this.#panel.onDidDispose(() => (this.#panel = this.#drawn = undefined));
      this.#panel.webview.onDidReceiveMessage((click: Click) => this.#choose(click).catch(() => this.dispose()));
    }
    this.#panel.reveal();
    await this.#draw();
  }

  async #choose(click: Click): Promise<void> {
    const { slice, lines, folds, opened } = this.#drawn!;
    const fold = folds.at(click.node);
    if (!fold) return vscode.commands.executeCommand('whyslice.reveal', lines[click.node]);
    await this.#show(slice, opened.includes(fold) ? opened.filter((id) => id !== fold) : [...opened, fold], {
      ...click,
      fold,
    });
  }

  async #draw(): Promise<void> {
    const { slice, stale } = this.#state;
    if (this.#panel === undefined) return;
    if (slice === undefined) return this.dispose();
    this.#panel.title = stale.length > 0 ? 'Graph (stale)' : 'Graph';
    if (slice !== this.#drawn?.slice) await this.#show(slice, []);
  }

  /** A fold that was clicked stays where it is. */
  async #show(slice: ShownSlice, opened: string[], clicked?: Click & { fold: string }): Promise<void> {
    const {
      svg,
      lines,
      criterion,
      folds = [],
    } = await this.#state.shown!.host.ask('graph', { slice: slice.id, opened });
    if (this.#state.slice !== slice || this.#panel === undefined) return;
    this.#drawn = { slice, lines, folds, opened };
    const node = clicked ? folds.indexOf(clicked.fold) : criterion;
    this.#panel.webview.html = pageOf(svg, { node, top: clicked?.top, scale: clicked?.scale });
  }

  dispose(): void {
    this.#panel?.dispose();
  }
}
