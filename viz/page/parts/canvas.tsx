// An SVG picture that pans and zooms, whose nodes are buttons.
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { legibleIn, Viewport } from './viewport.ts';

export interface CanvasNode {
  /** What it stands for, which a screen reader says after its text. */
  label: string;
  isMarked: boolean;
  /** Tells it from the others in the next picture too. */
  id?: string;
  /** Set on a fold. When a click on it brings a new picture, it stays where it is. */
  isOpen?: boolean;
  /** Whether a new picture opens on it, rather than on the marked node. */
  isStart?: boolean;
}

interface Props {
  /** From Graphviz. The last one stays, faded, while this is missing. */
  svg: string | undefined;
  /** For each node `n3`, at 3. */
  nodes: CanvasNode[];
  onNode(index: number): void;
  /** The name of the picture, for a screen reader. */
  label?: string;
  /** Is told how wide the frame is, in ems of the smallest text that can be read. */
  onWidth?(ems: number): void;
  /** More buttons: among those that zoom, and apart from them. */
  children?: ComponentChildren;
  tools?: ComponentChildren;
}

const PAN = 60;
const ARROWS: Partial<Record<string, [number, number]>> = {
  ArrowLeft: [-PAN, 0],
  ArrowRight: [PAN, 0],
  ArrowUp: [0, -PAN],
  ArrowDown: [0, PAN],
};

const indexOf = (node: Element): number => Number((node as SVGElement).dataset.index);

/** Graphviz names a node `n3` and an edge `n3->n4` in a title, which a browser would show as a tooltip. */
function pictureOf(svg: string, nodes: CanvasNode[]): Element {
  const picture = new DOMParser().parseFromString(svg, 'image/svg+xml').documentElement;
  const numbersOf = (part: Element): string => part.querySelector('title')!.textContent.match(/\d+/g)!.join(' ');
  for (const edge of picture.querySelectorAll<SVGElement>('.edge')) edge.dataset.ends = numbersOf(edge);
  for (const node of picture.querySelectorAll<SVGElement>('.node')) {
    node.dataset.index = numbersOf(node);
    const { label, isOpen } = nodes[indexOf(node)];
    // One who operates the page by voice says what can be seen, so that must be the name.
    const text = [...node.querySelectorAll('text')].map((row) => row.textContent).join(' ');
    const spoken = text.replace(/\s+/g, ' ').replace(/^(\d+) /, 'Line $1: ');
    const all = {
      role: 'button',
      tabindex: 0,
      'aria-label': spoken,
      'aria-description': spoken.includes(label) ? undefined : label,
      'aria-expanded': isOpen,
    };
    for (const [name, value] of Object.entries(all)) if (value !== undefined) node.setAttribute(name, String(value));
  }
  for (const title of picture.querySelectorAll('title')) title.remove();
  return picture;
}

export function Canvas(props: Props): JSX.Element {
  const { svg, nodes, onNode, label = 'Dependence graph', children, tools } = props;
  const [frame, sheet] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const viewport = useRef<Viewport>(undefined!);
  const latest = useRef(props);
  latest.current = props;
  /** The fold that was chosen last, and where it was. */
  const anchor = useRef<{ id?: string; x: number; y: number }>(undefined);
  const isAnchored = useRef(false);
  const [sight, setSight] = useState({ above: 0, below: 0, isLegible: true });

  const find = (test: (node: CanvasNode) => boolean | undefined): SVGElement | undefined =>
    sheet.current!.querySelector<SVGElement>(`[data-index="${latest.current.nodes.findIndex(test)}"]`) ?? undefined;
  const open = (): void => viewport.current.open(find(({ isStart }) => isStart) ?? find(({ isMarked }) => isMarked));

  useLayoutEffect(() => {
    viewport.current = new Viewport(frame.current!, sheet.current!, () => {
      const [above, below] = viewport.current.countHidden();
      setSight({ above, below, isLegible: viewport.current.isLegible });
    });
    let width = 0;
    const observer = new ResizeObserver(() => {
      const before = width;
      width = frame.current!.clientWidth / legibleIn(frame.current!);
      latest.current.onWidth?.(width);
      // Opening a fold can add a row to the caption, which is no reason to lose the reader's place.
      if (width !== before || !isAnchored.current) open();
    });
    observer.observe(frame.current!);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (svg === undefined) return;
    const hadFocus = sheet.current!.contains(document.activeElement);
    viewport.current.show(pictureOf(svg, nodes));
    const before = anchor.current;
    const fold = before && find(({ id }) => id === before.id);
    [anchor.current, isAnchored.current] = [undefined, fold !== undefined];
    if (fold) {
      const { x, y } = fold.getBoundingClientRect();
      viewport.current.moveBy(before.x - x, before.y - y);
    } else open();
    if (hadFocus) (fold ?? frame.current!).focus({ preventScroll: true });
  }, [svg]);

  const drawn = useRef<string>(undefined);
  useLayoutEffect(() => {
    if (svg === undefined) return;
    const isMarked = (index: string | undefined): boolean => nodes[Number(index)]?.isMarked;
    for (const part of sheet.current!.querySelectorAll<SVGElement>('.node, .edge'))
      part.classList.toggle('marked', (part.dataset.ends ?? part.dataset.index!).split(' ').some(isMarked));
    const marked = find((node) => node.isMarked);
    // A new picture has just been put in its place.
    if (marked && drawn.current === svg) viewport.current.reveal(marked);
    drawn.current = svg;
  }, [svg, nodes.map(({ isMarked }) => isMarked).join()]);

  function choose({ target }: Event): void {
    const node = (target as Element).closest('.node');
    if (node === null || svg === undefined) return;
    if (!viewport.current.isLegible) viewport.current.open(node);
    const [{ id, isOpen }, { x, y }] = [nodes[indexOf(node)], node.getBoundingClientRect()];
    anchor.current = isOpen === undefined ? undefined : { id, x, y };
    onNode(indexOf(node));
  }

  function press(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    if (arrow) viewport.current.scroll(...arrow);
    else if (event.key === 'Enter' || event.key === ' ') choose(event);
    else return;
    event.preventDefault();
  }

  function follow({ target }: FocusEvent): void {
    if ((target as Element).matches('.node:focus-visible')) viewport.current.reveal(target as Element);
  }

  // Both stay while there is more either way, so that neither goes from under the pointer or the focus.
  const more = (count: number, where: string, sign: string, pages: number): JSX.Element | false =>
    sight.above + sight.below > 0 && (
      <button
        aria-disabled={count === 0}
        aria-label={`${count} more ${where}`}
        title={`${count} more ${where}`}
        onClick={() => viewport.current.scroll(0, pages * frame.current!.clientHeight)}
      >
        {sign} {count}
      </button>
    );

  return (
    <div class="canvas">
      <div
        class="frame"
        ref={frame}
        tabIndex={0}
        role="group"
        aria-label={label}
        aria-busy={svg === undefined}
        onClick={choose}
        onKeyDown={press}
        onFocusIn={follow}
      >
        <div class="sheet" ref={sheet} />
      </div>
      <div class="zoom">
        {tools}
        <span class="spacer" />
        <div class="segments">
          {more(sight.above, 'above', '↑', -0.8)}
          {more(sight.below, 'below', '↓', 0.8)}
          {children}
          <button aria-label="Zoom out" onClick={() => viewport.current.zoomBy(0.8)}>
            −
          </button>
          <button
            title={sight.isLegible ? 'Show the whole graph' : 'Zoom in until the text can be read'}
            onClick={sight.isLegible ? () => viewport.current.fit() : open}
          >
            {sight.isLegible ? 'Fit' : 'Read'}
          </button>
          <button aria-label="Zoom in" onClick={() => viewport.current.zoomBy(1.25)}>
            +
          </button>
        </div>
      </div>
    </div>
  );
}
