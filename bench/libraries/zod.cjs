const { z } = require('zod');
const Order = z.object({
  id: z.number().int().nonnegative(),
  email: z.email(),
  state: z.enum(['open', 'paid']).default('open'),
  note: z.string().trim().max(40).optional(),
  lines: z
    .array(z.object({ price: z.coerce.number().positive(), unit: z.union([z.literal('kg'), z.literal('m')]) }))
    .min(1),
});
const outcomes = [];
for (let id = 0; id < (process.env.SMALL ? 8 : 10000); id++) {
  const lines = [{ price: String(id % 50), unit: id % 2 ? 'kg' : 'm' }];
  outcomes.push(Order.safeParse({ id, email: `n${id}@example.com`, note: ` note ${id} `, lines }));
}
const result = (module.exports = `${outcomes[7].data.note} ${outcomes[0].error.issues[0].message}`);
