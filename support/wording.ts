export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const clip = (text: string, width: number): string =>
  text.length > width ? `${text.slice(0, width - 1)}…` : text;

export const ordinal = (n: number): string =>
  n + ((n % 100 > 10 && n % 100 < 14 ? '' : ['', 'st', 'nd', 'rd'][n % 10]) || 'th');

/** A chance, which is never quite none or all. */
export const percent = (chance: number): string =>
  chance < 0.005 ? 'under 1%' : `${Math.min(Math.round(100 * chance), 99)}%`;
