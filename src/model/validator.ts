/** A value that a module exports: a schema, or a DTO class. */
export interface ExportedValue {
  /** An absolute path, or the specifier of an installed package. */
  module: string;
  /** The export, then any members. */
  path: string[];
}

/** From a schema to one inside it: a property, or a method with its argument. */
export type SchemaStep = string | [method: string, argument: string];

/** Code of the project's own that runs on a value once it is decoded. */
export interface Validator extends ExportedValue {
  /** Absent for the whole schema. */
  part?: SchemaStep[];
  /** The value is a class, whose initialisers run. */
  dto?: {
    /** The packages to run on it, for decorators that no constraint can state. */
    validator: string | undefined;
    transformer: string | undefined;
    /** The properties that `transformer` must leave alone. */
    untransformed: string[];
    /** The properties whose transforms expect the text of a URL's query. */
    asText: [property: string, form: TextForm][];
    /** The properties whose initialisers are undone, as they are left out of a patch. */
    withoutDefault: string[];
    /** It has methods, so the function receives an instance. */
    isInstance: boolean;
  };
  typeBox?: {
    package: string;
    /** Whether its codecs run. */
    decodes: boolean;
    /** The formats that it needs a test for. */
    formats: string[];
  };
  /** Known beforehand: it never has to be waited for, or it always does. */
  timing?: "sync" | "async";
  /** The function declares the schema's input, so the output is dropped. */
  keepsInput?: true;
  /** The schema is for these properties of an object together. */
  keys?: string[];
  /** The schema is for this property of an object. */
  property?: string;
  /** The schema also runs when that property is left out, to give its default. */
  fills?: true;
}

/** How a value is written in a URL's query. */
export type TextForm =
  { json: true } | { separator: string } | { yes: string; no: string };
