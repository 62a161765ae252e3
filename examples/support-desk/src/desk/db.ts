import type { PGlite, Transaction } from "@electric-sql/pglite";

/**
 * Runs SQL written as tagged templates. Every `${value}` is sent as a
 * parameter, and rows come back with camelCase keys.
 * @context
 */
export class Db {
  constructor(private readonly connection: PGlite | Transaction) {}

  async all<Row>(sql: TemplateStringsArray, ...values: unknown[]) {
    const { rows } = await this.connection.sql<object>(sql, ...values);
    return rows.map(withCamelCaseKeys) as Row[];
  }

  async first<Row>(sql: TemplateStringsArray, ...values: unknown[]) {
    return (await this.all<Row>(sql, ...values)).at(0);
  }

  /** For statements that always give a row, such as a plain `insert`. */
  async one<Row>(sql: TemplateStringsArray, ...values: unknown[]) {
    const row = await this.first<Row>(sql, ...values);
    if (!row) throw new Error(`No row from: ${sql.join("?")}`);
    return row;
  }

  async run(sql: TemplateStringsArray, ...values: unknown[]) {
    await this.connection.sql(sql, ...values);
  }

  /** Rolls back if `work` throws. Inside a transaction, it joins that one. */
  transaction<Result>(work: (db: Db) => Promise<Result>): Promise<Result> {
    return "transaction" in this.connection
      ? this.connection.transaction((inner) => work(new Db(inner)))
      : work(this);
  }
}

function withCamelCaseKeys(row: object): object {
  return Object.fromEntries(
    Object.entries(row).map(([column, value]) => [
      column.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase()),
      value,
    ]),
  );
}
