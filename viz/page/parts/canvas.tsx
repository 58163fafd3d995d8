// An SVG picture that pans and zooms.
import { select } from 'd3-selection';
import { zoom, zoomIdentity, zoomTransform } from 'd3-zoom';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';

interface Props {
  /** From Graphviz. The last one stays, faded, while this is missing. */
  svg: string | undefined;
  /** For each node `n3`, at 3: its name for a screen reader, and whether it is marked. */
  nodes: { label: string; isMarked: boolean }[];
  onNode(index: number): void;
  /** More buttons. */
  children?: ComponentChildren;
}

const SCALES: [number, number] = [0.1, 5];
/** A larger picture is shown in part, since its text could not be read. */
const FITTING = { least: 0.62, most: 1.25 };
const PAN = 60;
/** The height that is left to the buttons. */
const FOOT = 28;

const indexOf = (node: Element): number => Number((node as SVGElement).dataset.index);

export function Canvas({ svg, nodes, onNode, children }: Props): JSX.Element {
  const [frame, sheet] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const behaviour = useMemo(() => zoom<HTMLDivElement, unknown>().scaleExtent(SCALES).clickDistance(4), []);
  const act = <Args extends unknown[]>(
    action: (on: ReturnType<typeof select<HTMLDivElement, unknown>>, ...args: Args) => void,
    ...args: Args
  ): void => action(select(frame.current!), ...args);

  function reveal(): void {
    const node = sheet.current!.querySelector('.node.marked')?.getBoundingClientRect();
    if (node === undefined) return;
    const outer = frame.current!.getBoundingClientRect();
    const { k } = zoomTransform(frame.current!);
    const shift = (low: number, high: number): number => (low > 0 ? low + PAN / 2 : high < 0 ? high - PAN / 2 : 0) / k;
    act(
      behaviour.translateBy,
      shift(outer.left - node.left, outer.right - node.right),
      shift(outer.top - node.top, outer.bottom - node.bottom),
    );
  }

  function fit(least: number): void {
    const [{ clientWidth, clientHeight }, { offsetWidth, offsetHeight }] = [frame.current!, sheet.current!];
    const em = parseFloat(getComputedStyle(frame.current!).fontSize) / 14;
    const height = clientHeight - FOOT * em;
    const k = Math.max(Math.min(clientWidth / offsetWidth, height / offsetHeight, FITTING.most * em), least * em);
    act(
      behaviour.transform,
      zoomIdentity.translate((clientWidth - k * offsetWidth) / 2, (height - k * offsetHeight) / 2).scale(k),
    );
  }

  const settle = (): void => (fit(FITTING.least), reveal());

  useLayoutEffect(() => {
    behaviour.on(
      'zoom',
      ({ transform: { x, y, k } }) => (sheet.current!.style.transform = `translate(${x}px, ${y}px) scale(${k})`),
    );
    act(behaviour);
    const observer = new ResizeObserver(settle);
    observer.observe(frame.current!);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (svg === undefined) return;
    const picture = new DOMParser().parseFromString(svg, 'image/svg+xml').documentElement;
    for (const node of picture.querySelectorAll<SVGElement>('.node')) {
      node.dataset.index = node.querySelector('title')!.textContent.slice(1);
      for (const [name, value] of Object.entries({
        role: 'button',
        tabindex: '0',
        'aria-label': nodes[indexOf(node)].label,
      }))
        node.setAttribute(name, value);
    }
    for (const title of picture.querySelectorAll('title')) title.remove();
    sheet.current!.replaceChildren(picture);
    fit(FITTING.least);
  }, [svg]);

  useLayoutEffect(() => {
    if (svg === undefined) return;
    for (const node of sheet.current!.querySelectorAll('.node'))
      node.classList.toggle('marked', nodes[indexOf(node)].isMarked);
    reveal();
  }, [svg, nodes.map(({ isMarked }) => isMarked).join()]);

  function choose({ target }: Event): void {
    const node = (target as Element).closest('.node');
    if (node !== null && svg !== undefined) onNode(indexOf(node));
  }

  function press(event: KeyboardEvent): void {
    const [x, y] = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key] ?? [];
    if (x !== undefined) act(behaviour.translateBy, x * PAN, y! * PAN);
    if (event.key === 'Enter') choose(event);
  }

  return (
    <div class="canvas">
      <div
        class="frame"
        ref={frame}
        tabIndex={0}
        role="group"
        aria-label="Dependence graph"
        aria-busy={svg === undefined}
        onClick={choose}
        onKeyDown={press}
      >
        <div class="sheet" ref={sheet} />
      </div>
      <div class="segments zoom">
        {children}
        <button aria-label="Zoom out" onClick={() => act(behaviour.scaleBy, 0.8)}>
          −
        </button>
        <button onClick={() => fit(0)}>Fit</button>
        <button aria-label="Zoom in" onClick={() => act(behaviour.scaleBy, 1.25)}>
          +
        </button>
      </div>
    </div>
  );
}
