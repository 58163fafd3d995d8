// The HTML around a page's script and data. The page uses it too, to save a copy of itself.

export interface Parts {
  title: string;
  style: string;
  script: string;
  /** The script's SHA-256, in base64. No other script may run. */
  hash: string;
  /** The report: JSON, gzipped, in base64. So nothing of the user's can end its element. */
  payload: string;
  /** Whether it may talk to the server that it came from. */
  isLive?: boolean;
  /** Whether it may load a playground's engine and sandbox from there. */
  isPlayground?: boolean;
}

export const escape = (text: string): string => text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);

export function documentOf({ title, style, script, hash, payload, isLive, isPlayground }: Parts): string {
  const policy = [
    "default-src 'none'",
    // Graphviz is WebAssembly.
    `script-src 'sha256-${hash}' 'wasm-unsafe-eval'`,
    "style-src 'unsafe-inline'",
    'img-src data:',
    `connect-src ${isLive ? "'self'" : "'none'"}`,
    ...(isPlayground ? ["worker-src 'self'", "frame-src 'self'"] : []),
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
<title>${escape(title)}</title>
</head>
<body>
<div id="page"><p class="empty">The report is opening. If this line stays, the file is cut short or damaged, or JavaScript is off.</p></div>
<style id="style">${style}</style>
<script id="report" type="application/gzip">${payload}</script>
<script id="script" data-hash="${hash}">${script}</script>
</body>
</html>
`;
}
