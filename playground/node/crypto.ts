// The browser's own digests have to be waited for, and are missing on a page that is not served securely.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

/** whyslice asks only for the SHA-256 of one text, in hexadecimal. */
export const createHash = (): { update(text: string): { digest(): string } } => ({
  update: (text) => ({ digest: () => bytesToHex(sha256(utf8ToBytes(text))) }),
});
