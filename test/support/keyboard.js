// A page as a reader with no mouse has it, and as axe-core judges it.
import axe from 'axe-core';

const MOST_TABS = 120;

/** Runs in the page. Gives what is wrong with how the focus shows, if anything. */
function faultOfFocus(element) {
  const { document, getComputedStyle } = globalThis;
  if (getComputedStyle(element).outlineStyle === 'none') return 'it has no outline';
  const [{ left, top, width, height }] = element.getClientRects();
  return element.contains(document.elementFromPoint(left + width / 2, top + height / 2)) ? '' : 'it is out of sight';
}

export function keyboardOf(page) {
  async function keys(...names) {
    for (const name of names) await page.keyboard.press(name);
  }

  /** Presses a key until the target has the focus, and throws unless that can be seen. */
  async function reach(target, key) {
    const element = await target.first().elementHandle();
    const way = () =>
      element.evaluate((each) => {
        const { activeElement } = each.ownerDocument;
        if (activeElement === each) return undefined;
        return activeElement.compareDocumentPosition(each) & each.DOCUMENT_POSITION_FOLLOWING ? 'Tab' : 'Shift+Tab';
      });
    for (let count = 0, next; (next = await way()) !== undefined; count++) {
      if (count === MOST_TABS) throw new Error(`The keyboard does not reach ${target}`);
      await keys(key ?? next);
    }
    const fault = await element.evaluate(faultOfFocus);
    if (fault !== '') throw new Error(`${target} has the focus, but ${fault}`);
  }

  async function goToLine(line) {
    await keys('c', 'Home');
    for (let at = 1; at <= line; at++) {
      await page.locator(`.row.cursor[data-line="${at}"]`).waitFor();
      if (at < line) await keys('ArrowDown');
    }
  }

  return {
    keys,
    reach,
    goToLine,
    async press(name) {
      await reach(page.getByRole('button', { name }).or(page.locator('summary', { hasText: name })));
      await keys('Enter');
    },
    /** A value or a button on a line of the source. */
    async pressOnLine(line, name) {
      await goToLine(line);
      await reach(page.locator(`[data-line="${line}"]`).getByRole('button', { name }), 'ArrowRight');
      await keys('Enter');
    },
    /** Types lines over those of these numbers, and runs the program. */
    async edit(lines) {
      await keys('1');
      await page.locator('.cm-content').waitFor();
      await keys('c');
      for (const [line, text] of Object.entries(lines)) {
        await keys('Control+Home', ...Array(line - 1).fill('ArrowDown'), 'End', 'Shift+Home');
        await page.keyboard.insertText(text);
      }
      await keys('Control+Enter');
    },
  };
}

/** The serious and critical ones, in both themes. */
export async function violationsIn(page) {
  if (await page.evaluate(() => globalThis.axe === undefined)) await page.evaluate(axe.source);
  const found = [];
  for (const theme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme: theme });
    await page.locator(`:root[data-theme="${theme}"]`).waitFor();
    const violations = await page.evaluate(async () => {
      const result = await globalThis.axe.run({ resultTypes: ['violations'], preload: false });
      return result.violations;
    });
    for (const { id, impact, nodes } of violations)
      if (impact === 'serious' || impact === 'critical')
        found.push(...nodes.map(({ html, failureSummary }) => `${theme}, ${id}: ${html} ${failureSummary}`));
  }
  return found;
}
