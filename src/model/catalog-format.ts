/** The format of `catalog.json`. Every earlier version must go on opening. */
export const CATALOG_VERSION = 1;
