import { ts } from "ts-morph";

/** One file as JavaScript, with the metadata that decorators' injection reads. */
export function withDecoratorMetadata(
  path: string,
  source: string,
  settings: { isCommonJs: boolean; definesFields: boolean },
): string {
  return ts.transpileModule(source, {
    fileName: path,
    compilerOptions: {
      target: ts.ScriptTarget.ES2022,
      module: settings.isCommonJs
        ? ts.ModuleKind.CommonJS
        : ts.ModuleKind.ESNext,
      jsx: ts.JsxEmit.Preserve,
      experimentalDecorators: true,
      emitDecoratorMetadata: true,
      useDefineForClassFields: settings.definesFields,
      inlineSourceMap: true,
    },
  }).outputText;
}
