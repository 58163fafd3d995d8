import { createHash } from 'node:crypto';
import querystring from 'node:querystring';
import { StringDecoder } from 'node:string_decoder';
import { promisify } from 'node:util';
import { gunzipSync, gzip } from 'node:zlib';
const see = () => {};

{
  const url = new URL('https://shop.example/list');
  const page = 2; //+
  const sort = 'name'; //-
  url.searchParams.set('page', 1); //-
  url.searchParams.set('page', page); //+
  url.searchParams.set('sort', sort); //-
  url.hash = 'top'; //-
  see(url.searchParams.get('page')); //? url.searchParams.get('page')
}

{
  const url = new URL('https://shop.example/list'); //+
  url.pathname = '/old'; //-
  url.pathname = '/new'; //+
  url.port = '8080'; //+
  url.searchParams.append('a', 1); //+
  see(url.href); //? url.href
}

{
  const base = 'https://shop.example/api/'; //-
  const path = '/items'; //+
  const url = new URL(path, base); //+
  url.searchParams.set('a', 1); //-
  see(url.pathname); //? url.pathname
}

{
  const base = 'https://shop.example/api'; //+
  const url = new URL('items', base); //+
  see(url.pathname); //? url.pathname
}

{
  const url = new URL('https://shop.example/');
  const params = url.searchParams;
  params.set('a', 1); //-
  url.search = '?a=2'; //+
  see(params.get('a')); //? params.get('a')
}

{
  const url = new URL('https://shop.example/'); //+
  const id = 4; //+
  url.searchParams.set('id', id); //+
  const text = `${url}`; //+
  see(text); //? text
}

{
  const a = 1; //-
  const b = 2; //+
  const params = new URLSearchParams({ a, b }); //+
  const fields = Object.fromEntries(params); //+
  see(fields.b); //? fields.b
}

{
  const params = new URLSearchParams([['tag', 'x']]);
  params.append('tag', 'y'); //+
  params.append('tag', 'z'); //-
  see(params.getAll('tag')[1]); //? params.getAll('tag')[1]
}

{
  const params = new URLSearchParams('a=1&b=2');
  const key = 'a'; //+
  params.delete(key); //+
  params.set('b', 3); //-
  see(params.has('a')); //? params.has('a')
}

{
  const fields = { size: 1 }; //+
  querystring.stringify(fields); //-
  createHash('sha1').update(Buffer.from('a')).digest(); //-
  see(fields.size); //? fields.size
}

{
  const salt = 's'; //+
  const bytes = Buffer.alloc(1);
  bytes[0] = 7; //+
  const hash = createHash('sha1'); //+
  hash.update(salt); //+
  hash.update(bytes); //+
  const digest = hash.digest('hex'); //+
  see(digest); //? digest
}

{
  const text = 'abc'; //+
  const copy = gunzipSync(await promisify(gzip)(text)).toString(); //+
  see(copy); //? copy
}

{
  const decoder = new StringDecoder('utf8');
  decoder.write(Buffer.from('ab')); //-
  decoder.write(Buffer.from([0xc3])); //+
  const letter = decoder.write(Buffer.from([0xa9])); //+
  see(letter); //? letter
}

{
  const a = 'ab'; //-
  const b = 'cd'; //+
  const text = await new Blob([a, b]).slice(2).text(); //+
  see(text); //? text
}

{
  const page = 2; //+
  const sort = 'name'; //-
  const query = querystring.stringify({ page, sort }); //+
  const fields = querystring.parse(query); //+
  see(fields.page); //? fields.page
}

{
  const params = new URLSearchParams();
  params.append('page', 2); //+
  const url = new URL('https://shop.example/');
  url.search = params; //+
  const text = JSON.stringify({ url }); //+
  see(text); //? text
}
