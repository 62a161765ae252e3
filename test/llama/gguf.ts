// Writes GGUF version 3, the file format of llama.cpp's models.

const TYPE_IDS = {
  uint32: 4,
  int32: 5,
  float32: 6,
  bool: 7,
  string: 8,
  array: 9,
};
const FLOAT_TENSOR = 0;
const ALIGNMENT = 32;

class ByteWriter {
  chunks = [];
  length = 0;

  bytes(chunk) {
    this.chunks.push(chunk);
    this.length += chunk.length;
  }
  #fixed(size, method, value) {
    const chunk = Buffer.alloc(size);
    chunk[method](value);
    this.bytes(chunk);
  }
  bool = (value) => this.#fixed(1, "writeUInt8", Number(value));
  int32 = (value) => this.#fixed(4, "writeInt32LE", value);
  uint32 = (value) => this.#fixed(4, "writeUInt32LE", value);
  uint64 = (value) => this.#fixed(8, "writeBigUInt64LE", BigInt(value));
  float32 = (value) => this.#fixed(4, "writeFloatLE", value);

  string(value) {
    this.uint64(Buffer.byteLength(value));
    this.bytes(Buffer.from(value));
  }
  align() {
    while (this.length % ALIGNMENT) this.bytes(Buffer.of(0));
  }
}

/**
 * `metadata` maps each key to `[type, value or list]`. `tensors` maps each name
 * to its rows of numbers, where a single row is a vector.
 */
export function gguf(metadata, tensors) {
  const [file, data] = [new ByteWriter(), new ByteWriter()];
  file.bytes(Buffer.from("GGUF"));
  file.uint32(3);
  file.uint64(Object.keys(tensors).length);
  file.uint64(Object.keys(metadata).length);
  for (const [key, [type, value]] of Object.entries(metadata)) {
    file.string(key);
    if (Array.isArray(value)) file.uint32(TYPE_IDS.array);
    file.uint32(TYPE_IDS[type]);
    if (Array.isArray(value)) file.uint64(value.length);
    for (const item of [value].flat()) file[type](item);
  }
  for (const [name, rows] of Object.entries(tensors)) {
    const shape = [rows[0].length, ...(rows.length > 1 ? [rows.length] : [])];
    file.string(name);
    file.uint32(shape.length);
    shape.forEach(file.uint64);
    file.uint32(FLOAT_TENSOR);
    file.uint64(data.length);
    data.bytes(Buffer.from(new Float32Array(rows.flat()).buffer));
    data.align();
  }
  file.align();
  return Buffer.concat([...file.chunks, ...data.chunks]);
}
