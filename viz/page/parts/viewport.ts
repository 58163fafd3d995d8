// Where a picture is in its frame, and how large.
import { select, type Selection } from 'd3-selection';
import { zoom, zoomIdentity, zoomTransform, type ZoomTransform } from 'd3-zoom';

/** In pixels, at the usual size of the page's type. */
export const LEGIBLE_TEXT = 12;
const LARGEST_TEXT = 17;
const USUAL_TYPE = 14;
const PIXELS_PER_POINT = 4 / 3;
const SCALES: [number, number] = [0.02, 5];
/** What is left around a node that is brought into view. */
const MARGIN = 24;
/** So much of the picture always stays in the frame. */
const KEPT = 80;

const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

/** The size in pixels of text that can be read in this element. It is larger for a projector. */
export const legibleIn = (element: Element): number =>
  (LEGIBLE_TEXT * parseFloat(getComputedStyle(element).fontSize)) / USUAL_TYPE;

export class Viewport {
  readonly #frame: HTMLElement;
  readonly #sheet: HTMLElement;
  readonly #selection: Selection<HTMLElement, unknown, null, undefined>;
  readonly #zoom = zoom<HTMLElement, unknown>().scaleExtent(SCALES).clickDistance(4);
  /** Of the picture's smallest text, in pixels before any zoom. */
  #text = LEGIBLE_TEXT;

  constructor(frame: HTMLElement, sheet: HTMLElement, onMove: () => void) {
    [this.#frame, this.#sheet, this.#selection] = [frame, sheet, select(frame)];
    this.#zoom
      // The wheel scrolls, as in the source beside it. With Ctrl, which is also what a pinch sends, it zooms.
      .filter((event: MouseEvent) => (event.type === 'wheel' ? event.ctrlKey : !event.button))
      .constrain(({ x, y, k }) =>
        zoomIdentity
          .translate(
            clamp(x, KEPT - k * sheet.offsetWidth, frame.clientWidth - KEPT),
            clamp(y, KEPT - k * sheet.offsetHeight, frame.clientHeight - KEPT),
          )
          .scale(k),
      )
      .on('zoom', ({ transform: { x, y, k } }: { transform: ZoomTransform }) => {
        sheet.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
        onMove();
      });
    this.#selection.call(this.#zoom).on('dblclick.zoom', null);
    frame.addEventListener('wheel', (event) => {
      // Once the picture is at its end, the page around it scrolls.
      if (!event.ctrlKey && this.scroll(event.deltaX, event.deltaY)) event.preventDefault();
    });
  }

  get #scale(): number {
    return zoomTransform(this.#frame).k;
  }

  get #legibleScale(): number {
    return legibleIn(this.#frame) / this.#text;
  }

  get isLegible(): boolean {
    return this.#scale >= 0.85 * this.#legibleScale;
  }

  show(picture: Element): void {
    this.#sheet.replaceChildren(picture);
    const sizes = [...picture.querySelectorAll('text')].map((text) => Number(text.getAttribute('font-size')));
    this.#text = PIXELS_PER_POINT * Math.min(...sizes, LARGEST_TEXT);
  }

  #place(x: number, y: number, k = this.#scale): void {
    this.#zoom.transform(this.#selection, zoomIdentity.translate(x, y).scale(k));
  }

  moveBy(right: number, down: number): void {
    const { x, y } = zoomTransform(this.#frame);
    this.#place(x + right, y + down);
  }

  /** Goes no further than the picture does. False if it is there already. */
  scroll(right: number, down: number): boolean {
    const [outer, inner] = [this.#frame.getBoundingClientRect(), this.#sheet.getBoundingClientRect()];
    const x = clamp(right, Math.min(inner.left - outer.left, 0), Math.max(inner.right - outer.right, 0));
    const y = clamp(down, Math.min(inner.top - outer.top, 0), Math.max(inner.bottom - outer.bottom, 0));
    this.moveBy(-x, -y);
    return Math.abs(x) + Math.abs(y) >= 1;
  }

  zoomBy(factor: number): void {
    this.#zoom.scaleBy(this.#selection, factor);
  }

  /** Centres the picture. Where it is larger than the frame, it is `node` that is centred, or else the top. */
  #centre(k: number, node?: Element): void {
    const { clientWidth, clientHeight } = this.#frame;
    const [width, height] = [k * this.#sheet.offsetWidth, k * this.#sheet.offsetHeight];
    this.#place(0, 0, k);
    const [outer, box] = [this.#frame.getBoundingClientRect(), node?.getBoundingClientRect()];
    const [x, y] = box ? [box.x + box.width / 2 - outer.x, box.y + box.height / 2 - outer.y] : [width / 2, 0];
    const offset = (room: number, size: number, middle: number): number =>
      size <= room ? (room - size) / 2 : clamp(room / 2 - middle, room - size, 0);
    this.#place(offset(clientWidth, width, x), offset(clientHeight, height, y));
  }

  get #fittingScale(): number {
    const [{ clientWidth, clientHeight }, { offsetWidth, offsetHeight }] = [this.#frame, this.#sheet];
    const largest = (this.#legibleScale * LARGEST_TEXT) / LEGIBLE_TEXT;
    return Math.min(clientWidth / offsetWidth, clientHeight / offsetHeight, largest) || largest;
  }

  /** Shows the whole picture, however small that makes it. */
  fit(): void {
    this.#centre(this.#fittingScale);
  }

  /** Shows as much as can be read, around a node. */
  open(node?: Element): void {
    this.#centre(Math.max(this.#fittingScale, this.#legibleScale), node);
  }

  /** Moves no more than it takes to see the node. */
  reveal(node: Element): void {
    const [outer, inner] = [this.#frame.getBoundingClientRect(), node.getBoundingClientRect()];
    const shift = (before: number, after: number): number =>
      before < 0 ? before - MARGIN : after > 0 ? after + MARGIN : 0;
    this.scroll(
      shift(inner.left - outer.left, inner.right - outer.right),
      shift(inner.top - outer.top, inner.bottom - outer.bottom),
    );
  }

  /** How many nodes are not wholly in view, above the frame and below it. */
  countHidden(): [above: number, below: number] {
    const { top, bottom } = this.#frame.getBoundingClientRect();
    const boxes = [...this.#sheet.querySelectorAll('.node')].map((node) => node.getBoundingClientRect());
    return [boxes.filter((box) => box.top < top).length, boxes.filter((box) => box.bottom > bottom).length];
  }
}
