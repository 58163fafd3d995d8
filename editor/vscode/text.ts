// Keeps the user's code and values from being read as VS Code's own markup.

const ZERO_WIDTH_SPACE = '\u200b';

/** A notification makes a link of `[text](command:…)`, and a list makes an icon of `$(name)`. */
export const plain = (text: string): string => text.replace(/(?<=[\]$])(?=\()/g, ZERO_WIDTH_SPACE);
