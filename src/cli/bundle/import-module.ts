/** Code that runs from cached bytecode has no `import()`, so the launcher lends it this. */
export const importModule = (url: string): Promise<any> => import(url);
