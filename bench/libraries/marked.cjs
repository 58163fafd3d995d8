const { marked } = require('marked');
const section = (n) => `## Part ${n}

Some *light* and **heavy** words, \`code ${n}\`, and [a link](https://example.com/${n} "title") & <b>markup</b>.

1. First
2. Second
   - inner ~~old~~

> A quote
> of two lines

| a | b |
|---|--:|
| ${n} | ${n * n} |

\`\`\`js
let x = ${n};
\`\`\`
`;
const pages = [];
for (let page = 0; page < (process.env.SMALL ? 1 : 120); page++)
  pages.push(marked.parse([0, 1, 2, 3, 4].map(section).join('\n')));
const links = marked.parseInline('[last](https://example.com/end) *word*');
const result = (module.exports = links);
