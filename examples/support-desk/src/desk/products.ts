import type { Db } from "./db.js";
import type { Cents, Sku } from "./values.js";

export interface Product {
  sku: Sku;
  name: string;
  price: Cents;
  /**
   * What the shop pays for one.
   * @hidden
   */
  cost: Cents;
  stock: number;
}

/**
 * Find products by part of their name, with their price and stock.
 * @tool
 * @readonly
 * @group orders
 * @label Searching products
 */
export function searchProducts(
  db: Db,
  query = "",
  inStockOnly = false,
): Promise<Product[]> {
  return db.all<Product>`
    select * from products
    where strpos(lower(name), lower(${query})) > 0
      and (stock > 0 or not ${inStockOnly})
    order by name`;
}
