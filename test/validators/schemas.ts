import { z } from "zod";
export const Sku = z.string().regex(/^[A-Z]{3}$/);
export type Sku = z.infer<typeof Sku>;
export const Order = z.object({
  sku: Sku,
  count: z.number().max(9).default(1),
  lines: z
    .array(z.object({ note: z.string().max(2) }))
    .max(2)
    .optional(),
});
export type Order = z.infer<typeof Order>;
export const Range = z
  .object({ from: z.number(), to: z.number() })
  .refine(({ from, to }) => from < to, {
    message: "must be later",
    path: ["to"],
  });
export type Range = z.infer<typeof Range>;
