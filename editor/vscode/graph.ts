// The dependence graph of the slice on show, in a panel. A click on a node goes to its line.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Line, ShownSlice } from '../messages.ts';
import type { State } from './state.ts';

/** Graphviz names each node in its `<title>`: `n0`, `n1` and so on. */
const SCRIPT = `
  const editor = acquireVsCodeApi();
  const svg = document.querySelector('svg');
  const whole = svg.getBoundingClientRect().width;
  let scale = Math.min(1, Math.max(0.6, document.body.clientWidth / whole));
  const zoom = (by) => Object.assign(svg.style, { width: whole * (scale *= by) + 'px', height: 'auto' });
  zoom(1);
  for (const button of document.querySelectorAll('button')) button.onclick = () => zoom(Number(button.value));
  for (const node of document.querySelectorAll('.node')) {
    const name = node.querySelector('title').textContent;
    if (name === document.body.dataset.criterion) node.scrollIntoView({ block: 'center', inline: 'center' });
    const open = () => editor.postMessage(Number(name.slice(1)));
    Object.assign(node, { onclick: open, onkeydown: ({ key }) => key === 'Enter' && open(), tabIndex: 0 });
  }`;

const STYLE = `
  body { background: white; padding: 0 }
  nav { position: fixed; top: 8px; right: 8px }
  .node { cursor: pointer }`;

function pageOf(svg: string, criterion: number): string {
  const nonce = randomUUID();
  return `<!doctype html>
<html lang="en">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
<style nonce="${nonce}">${STYLE}</style>
<body data-criterion="n${criterion}">
<nav><button value="0.8" aria-label="Zoom out">−</button> <button value="1.25" aria-label="Zoom in">+</button></nav>
${svg.slice(svg.indexOf('<svg'))}
<script nonce="${nonce}">${SCRIPT}</script>`;
}

export class GraphPanel {
  readonly #state: State;
  #panel: vscode.WebviewPanel | undefined;
  #drawn: { slice: ShownSlice; lines: Line[] } | undefined;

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
      this.#panel.webview.onDidReceiveMessage((node: number) =>
        vscode.commands.executeCommand('whyslice.reveal', this.#drawn!.lines[node]),
      );
    }
    this.#panel.reveal();
    await this.#draw();
  }

  async #draw(): Promise<void> {
    const { shown, slice, stale } = this.#state;
    if (this.#panel === undefined) return;
    if (slice === undefined) return this.dispose();
    this.#panel.title = stale.length > 0 ? 'Graph (stale)' : 'Graph';
    if (slice === this.#drawn?.slice) return;
    const { svg, lines, criterion } = await shown!.host.ask('graph', { slice: slice.id });
    if (this.#state.slice !== slice || this.#panel === undefined) return;
    this.#drawn = { slice, lines };
    this.#panel.webview.html = pageOf(svg, criterion);
  }

  dispose(): void {
    this.#panel?.dispose();
  }
}
