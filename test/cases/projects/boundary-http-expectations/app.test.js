const request = require('supertest');
const app = require('./app');
jest.setTimeout(60000);
test('status', async () => {
  await request(app).get('/items/1').expect(200);
});
test('body', () => {
  return request(app).post('/orders').send({ qty: 2 }).expect(201).expect({ label: 'order of 2', cents: 2498 });
});
test('error', (done) => {
  request(app).get('/profile?user=ann').expect(200, done);
});
test('header', async () => {
  await request(app).get('/limits').expect('Retry-After', '60');
});
test('subset', async () => {
  const response = await request(app).post('/orders').send({ qty: 2 });
  expect(response.body).toMatchObject({ cents: 2498 });
});
