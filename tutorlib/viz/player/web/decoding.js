// The inverse of run_encoding.py.

const ARRAY_TYPES = {
  int8: Int8Array,
  uint8: Uint8Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

const decodeBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

/** Return a Response whose body is the zlib stream in `base64`, decompressed. */
function decompress(base64) {
  return new Response(new Blob([decodeBase64(base64)]).stream().pipeThrough(new DecompressionStream("deflate")));
}

/** Return a function that replaces the references in a value by their nodes and arrays. */
function createDecoder({ nodes, arrays, buffer }) {
  const alignedBytes = buffer.buffer.slice(buffer.byteOffset, buffer.byteOffset + buffer.byteLength);
  const [encodedNodes, decodedNodes] = [JSON.parse(nodes), []];
  const typedArrays = arrays.map(([dtype, offset, byteLength]) => {
    const ArrayType = ARRAY_TYPES[dtype];
    return new ArrayType(alignedBytes, offset, byteLength / ArrayType.BYTES_PER_ELEMENT);
  });
  return function decode(value) {
    if (Array.isArray(value)) return value.map(decode);
    if (value === null || typeof value !== "object") return value;
    if ("$" in value) return typedArrays[value.$];
    if ("#" in value) return (decodedNodes[value["#"]] ??= decode(encodedNodes[value["#"]]));
    return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, decode(field)]));
  };
}
