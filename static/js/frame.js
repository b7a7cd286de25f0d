/** Unpacks a binary frame. `app/picture/frame.py` packs it. */

const TYPES = { u2: Uint16Array, u4: Uint32Array };

/**
 * @param {ArrayBuffer} buffer
 * @returns {any} Its header, with a picture's arrays.
 */
export function unpack(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  /** @type {Record<string, Uint16Array | Uint32Array>} */
  const arrays = {};
  let offset = 4 + length;
  for (const [name, type, size] of header.arrays) {
    arrays[name] = new TYPES[/** @type {"u2" | "u4"} */ (type)](buffer, offset, size);
    offset += arrays[name].byteLength;
  }
  return {
    ...header,
    runs: arrays.runs,
    boundary: { sizes: arrays.boundary_sizes, vertices: arrays.boundary },
    cells: { sizes: arrays.cells_sizes, vertices: arrays.cells },
  };
}
