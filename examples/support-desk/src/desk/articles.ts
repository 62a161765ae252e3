import type { Db } from "./db.js";
import { DeskError, notFound } from "./errors.js";
import type { PageSize, Text } from "./values.js";

/** @pattern ^[a-z0-9][a-z0-9-]*$ */
export type Slug = string;

export interface Article {
  slug: Slug;
  /** @maxLength 100 */
  title: Text;
  /** Markdown. */
  body: Text;
  /** Null for a draft. */
  publishedAt: Date | null;
}

export const helpCentre = {
  /**
   * Search the published help articles, the best match first.
   * @tool
   * @readonly
   * @group articles
   * @label Searching the help centre for {query}
   * @param query Words that must all appear, or alternatives joined by "or".
   */
  searchArticles(db: Db, query: Text, limit: PageSize = 5) {
    return db.all<Pick<Article, "slug" | "title"> & { excerpt: string }>`
      select slug, title,
        ts_headline('english', body, query, 'StartSel=**, StopSel=**') as excerpt
      from articles,
        to_tsvector('english', title || ' ' || body) as words,
        websearch_to_tsquery('english', ${query}) as query
      where published_at is not null and words @@ query
      order by ts_rank(words, query) desc, slug
      limit ${limit}`;
  },

  /**
   * Get the whole of a help article or draft.
   * @tool
   * @readonly
   * @group articles
   * @label Reading {slug}
   */
  async getArticle(db: Db, slug: Slug): Promise<Article> {
    const article = await db.first<Article>`
      select * from articles where slug = ${slug}`;
    return article ?? notFound("article", slug);
  },

  /**
   * Write a draft article, or replace the draft that has its slug.
   * @tool
   * @idempotent
   * @group articles
   * @label Drafting "{title}"
   */
  async saveDraft(
    db: Db,
    { slug, title, body }: Omit<Article, "publishedAt">,
  ): Promise<Article> {
    const draft = await db.first<Article>`
      insert into articles (slug, title, body) values (${slug}, ${title}, ${body})
      on conflict (slug) do update set title = excluded.title, body = excluded.body
      where articles.published_at is null
      returning *`;
    if (!draft) throw new DeskError(`${slug} is published. Withdraw it first.`);
    return draft;
  },

  /**
   * Publish a draft article, or withdraw a published one.
   * @tool
   * @idempotent
   * @group articles
   * @label Changing who can see {slug}
   * @param published False turns the article back into a draft.
   */
  async publishArticle(db: Db, slug: Slug, published = true): Promise<Article> {
    const article = await db.first<Article>`
      update articles
      set published_at = case when ${published} then coalesce(published_at, now()) end
      where slug = ${slug} returning *`;
    return article ?? notFound("article", slug);
  },
};
