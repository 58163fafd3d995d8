const see = () => {};

{
  const wait = 60; //+
  const type = 'text/plain'; //-
  const headers = new Headers({ 'Retry-After': String(wait), 'content-type': type }); //+
  headers.set('x-other', 'a'); //-
  see(headers.get('retry-after')); //? headers.get('retry-after')
}

{
  const headers = new Headers([['vary', 'old']]);
  headers.set('vary', 'stale'); //-
  headers.set('Vary', 'origin'); //+
  headers.append('VARY', 'accept'); //+
  headers.append('etag', 'x'); //-
  const { vary } = Object.fromEntries(new Headers(headers)); //+
  see(vary); //? vary
}

{
  const headers = new Headers({ cookie: 'a', age: '1' });
  headers.delete('age'); //-
  headers.delete('cookie'); //+
  see(headers.has('cookie')); //? headers.has('cookie')
}

{
  const status = 400 + 29; //+
  const text = 'busy'; //-
  const wait = '5'; //-
  const response = new Response(text, { status, headers: { 'retry-after': wait } }).clone(); //+
  see(response.ok); //? response.ok
}

{
  const total = 12 * 3; //+
  const name = 'tea'; //-
  const status = 201; //-
  const response = Response.json({ name, order: { total } }, { status }); //+
  const body = await response.clone().json(); //+
  see(body.order.total); //? body.order.total
}

{
  class Money {
    cents = 250; //+
    toJSON() {
      return { euros: this.cents / 100 }; //+
    }
  }
  const note = 'paid'; //-
  const first = Response.json({ note, price: new Money() }); //+
  const second = new Response(first.body, first); //+
  const { price } = JSON.parse(await second.text()); //+
  see(price.euros); //? price.euros
}

{
  const qty = 3; //+
  const coupon = 'none'; //-
  const token = 'abc'; //-
  const handle = async (request) => Response.json({ cents: (await request.json()).qty * 400 }); //+
  const init = { method: 'POST', headers: { token }, body: JSON.stringify({ qty, coupon }) }; //+
  const { cents } = await (await handle(new Request(new Request('http://shop.test/', init)))).json(); //+
  see(cents); //? cents
}

{
  const id = 7; //+
  const body = 'text'; //-
  const request = new Request(`http://shop.test/items/${id}`, { method: 'PUT', body }); //+
  see(request.url); //? request.url
}

{
  const form = new FormData();
  form.append('name', 'tea'); //-
  form.append('qty', String(2 + 1)); //+
  const fields = await new Request('http://shop.test/', { method: 'POST', body: form }).formData(); //+
  see(fields.get('qty')); //? fields.get('qty')
}

{
  const target = 'http://shop.test/login'; //+
  const status = 307; //-
  const location = Response.redirect(target, status).headers.get('location'); //+
  see(location); //? location
}

{
  class Reply extends Response {
    constructor(text, status) {
      super(text, { status }); //+
    }
  }
  const text = 'gone'; //+
  const status = 410; //-
  const read = await new Reply(text, status).text(); //+
  see(read); //? read
}

{
  const line = 'a'.repeat(2); //+
  const stream = new ReadableStream({
    start(controller) {
      controller.enqueue(Buffer.from(line)); //+
      controller.close();
    },
  });
  const response = new Response(stream);
  const copy = response.clone();
  const { value } = await response.body.getReader().read();
  const both = (await copy.text()) + value.length; //+
  see(both); //? both
}

{
  const page = '<' + 'html>'; //+
  const message = await new Response(page).json().catch((error) => error.message); //+
  see(message); //? message
}

{
  const [cached, fresh] = [new Response('old'), new Response('new')];
  const isStale = 2 > 1; //+
  const body = isStale ? fresh.body : cached.body; //+
  const chosen = await new Response(body).text();
  see(chosen); //? chosen
}
