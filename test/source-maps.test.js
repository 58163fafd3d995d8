// Source maps in the forms that ECMA-426 allows and that tools write, for rankings, slices and stacks alike.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { transformSync } from 'esbuild';
import t from 'tap';
import { stack } from '../dist/index.js';
import { Originals } from '../dist/trace/source-maps/originals.js';
import { project } from './support/project.js';

const SOURCE = 'type Weight = number;\n\nfunction fee(weight: Weight) {\n  return weight.toFixed();\n}\n';
const { code: BUILT, map: text } = transformSync(SOURCE, { loader: 'ts', sourcemap: true });
const MAP = { ...JSON.parse(text), sources: ['../src/fee.ts'] };
const LINK = '//# sourceMappingURL=main.js.map';
const PLACE = 'src/fee.ts:4';
const UNMAPPED = 'dist/main.js:2';

/** Where line 2 of the built file leads: as a statement, and as a frame. */
async function placesIn({ map = {}, link = LINK, files = {}, source = 'src/fee.ts' }) {
  const cwd = project({ [source]: SOURCE, 'dist/main.js': `${BUILT}${link}\n`, ...files });
  const json = JSON.stringify({ ...MAP, ...map }).replace('ROOT', pathToFileURL(cwd).href);
  if (!Object.keys(files).some((name) => name.endsWith('.map')))
    fs.writeFileSync(path.join(cwd, 'dist/main.js.map'), json);
  const built = { path: 'dist/main.js', text: fs.readFileSync(path.join(cwd, 'dist/main.js'), 'utf8') };
  const found = Originals.of(cwd, built)?.lineOf(2);
  const { suspects } = await stack({ cwd, text: `Error\n    at fee (${cwd}/dist/main.js:2:17)` });
  return [
    found ? `${found.file.path}:${found.line}` : UNMAPPED,
    ...suspects.map(({ file, line }) => `${file}:${line}`),
  ];
}

t.test('the source is found', async (t) => {
  const namesakes = { 'fee.ts.bak/x': '', 'src/old/fee.ts': 'other;\n'.repeat(9) };
  for (const [sourceRoot, name] of [
    ['', '../src/fee.ts'],
    ['../src', 'fee.ts'],
    ['../src/', 'fee.ts'],
    ['/', 'fee.ts'],
    ['/', '../src/fee.ts'],
    ['/source/', 'src/fee.ts'],
    ['https://example.com/shop/blob/main', 'fee.ts'],
    [null, '..\\src\\fee.ts'],
    [null, 'src/fee.ts'],
    [null, 'ROOT/src/fee.ts'],
    [null, '/home/runner/work/shop/src/fee.ts'],
    [null, 'file:///D:/a/shop/src/fee.ts'],
    [null, 'D:\\a\\shop\\src\\fee.ts'],
    ['', 'webpack:///./src/fee.ts'],
    ['', 'webpack:///src/fee.ts'],
    ['', 'webpack://@acme/shop/./src/fee.ts'],
    ['', 'webpack://shop/./src/fee.ts?1a2b'],
    ['', 'webpack://shop/./fee.ts'],
    ['', 'webpack://_N_E/(rsc)/./src/fee.ts'],
    [null, 'turbopack:///[project]/src/fee.ts'],
    [null, 'turbopack://[project]/src/fee.ts'],
  ])
    for (const sourcesContent of [[SOURCE], [null]]) {
      const map = { sourceRoot, sources: [name], sourcesContent };
      const how = `${sourceRoot} + ${name}, ${sourcesContent[0] ? 'with' : 'without'} its text`;
      t.same(await placesIn({ map, files: namesakes }), [PLACE, PLACE], how);
    }

  for (const [source, name] of [
    ['src/my fée.ts', '../src/my%20f%C3%A9e.ts'],
    ['src/my fée.ts', '../src/my fée.ts'],
    ['src/c#/100%.ts', '../src/c#/100%.ts'],
    ['src/[id]/fee.ts', 'webpack://shop/./src/[id]/fee.ts'],
  ])
    t.same(await placesIn({ source, map: { sources: [name] } }), [`${source}:4`, `${source}:4`], name);
});

t.test('of two namesakes, only the text can choose', async (t) => {
  const how = { files: { 'old/fee.ts': 'other;\n'.repeat(9) } };
  const map = { sourceRoot: '/', sources: ['fee.ts'] };
  t.same(await placesIn({ ...how, map }), [PLACE, PLACE]);
  t.same(await placesIn({ ...how, map: { ...map, sourcesContent: undefined } }), [UNMAPPED, UNMAPPED]);
});

t.test('the map is found', async (t) => {
  const json = JSON.stringify(MAP);
  const section = (line, map) => ({ offset: { line, column: 0 }, map });
  const empty = { version: 3, sources: [null], mappings: 'AAAA' };
  const rooted = { ...MAP, sourceRoot: '../src', sources: ['fee.ts'] };
  const index = { version: 3, sections: [section(0, rooted), section(3, empty)] };
  for (const [name, how] of Object.entries({
    'an old link': { link: '//@ sourceMappingURL=main.js.map' },
    'no space': { link: '//#sourceMappingURL=main.js.map ' },
    'a block comment': { link: '/*# sourceMappingURL=main.js.map */' },
    'the last link': { link: `//# sourceMappingURL=old.map\r\n${LINK}\r\n//# debugId=1\r\n/* It's built. */` },
    'after code': { link: `fee;${LINK}` },
    'a query': { link: `${LINK}?v=2` },
    'a link to a server': { link: '//# sourceMappingURL=https://example.com/maps/main.js.map' },
    'an encoded link': { link: '//# sourceMappingURL=../my%20maps/a.map', files: { 'my maps/a.map': json } },
    base64: { link: `//# sourceMappingURL=data:application/json;charset=utf-8;base64,${btoa(json)}` },
    'percent-encoded data': { link: `//# sourceMappingURL=data:application/json,${encodeURIComponent(json)}` },
    'a guard': { files: { 'dist/main.js.map': `\ufeff)]}'garbage\n${json}` } },
    'an index map': { files: { 'dist/main.js.map': JSON.stringify(index) } },
  }))
    t.same(await placesIn(how), [PLACE, PLACE], name);

  for (const [name, how] of Object.entries({
    'a link that code follows': { link: `${LINK}\nfee(1);` },
    'a link in a string': { link: `const link = "${LINK}";` },
    'damaged JSON': { files: { 'dist/main.js.map': json.slice(0, 40) } },
    'no mappings': { map: { mappings: [1, 2] } },
    'a source that is gone': { map: { sources: ['../gone/fee.ts'], sourcesContent: [] } },
  }))
    t.same(await placesIn(how), [UNMAPPED, UNMAPPED], name);
});

t.test("code that is not the user's has no source and no frame", async (t) => {
  for (const map of [
    { ignoreList: [0] },
    { x_google_ignoreList: [0] },
    { sources: [null] },
    { mappings: 'AAAA' },
    { sources: ['../node_modules/fees/src/fee.ts'] },
    { sources: ['webpack://@acme/shop/webpack/runtime/define property getters'] },
    { sources: ['webpack://shop/external commonjs "lodash.get"'] },
    { sources: ['turbopack:///[turbopack]/shared/fee.ts'] },
  ])
    t.same(await placesIn({ map }), [UNMAPPED], JSON.stringify(map));
});
