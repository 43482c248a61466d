// Writes a zip file whose entries are stored as they are, which is all that BCF needs.

/** The 1st of January 1980, the first day that a zip file can have. */
const ZIP_DATE = 0x21;
const CRC_TABLE = Array.from({ length: 256 }, (_, byte) =>
  [...Array(8)].reduce((crc) => (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0), byte),
);

/** Each field is a value and its count of bytes, lowest first. @param {number[][]} fields */
function littleEndian(...fields) {
  return Uint8Array.from(
    fields.flatMap(([value, size]) => Array.from({ length: size }, (_, i) => (value >>> (8 * i)) & 255)),
  );
}

/** @param {[string, string | Uint8Array<ArrayBuffer>][]} files */
export function zipOf(files) {
  /** @type {Uint8Array<ArrayBuffer>[][]} */
  const [entries, directory] = [[], []];
  const sizeOf = (/** @type {Uint8Array[]} */ parts) => parts.reduce((sum, own) => sum + own.length, 0);
  for (const file of files) {
    const [name, bytes] = file.map((own) => (typeof own === "string" ? new TextEncoder().encode(own) : own));
    const crc = ~bytes.reduce((own, byte) => (own >>> 8) ^ CRC_TABLE[(own ^ byte) & 255], -1);
    const header = [
      [20, 2],
      [0, 2],
      [0, 2],
      [0, 2],
      [ZIP_DATE, 2],
      [crc, 4],
      [bytes.length, 4],
      [bytes.length, 4],
      [name.length, 2],
      [0, 2],
    ];
    directory.push(
      littleEndian([0x02014b50, 4], [20, 2], ...header, [0, 2], [0, 2], [0, 2], [0, 4], [sizeOf(entries), 4]),
      name,
    );
    entries.push(littleEndian([0x04034b50, 4], ...header), name, bytes);
  }
  const end = littleEndian(
    [0x06054b50, 4],
    [0, 4],
    [files.length, 2],
    [files.length, 2],
    [sizeOf(directory), 4],
    [sizeOf(entries), 4],
    [0, 2],
  );
  return new Blob([...entries, ...directory, end], { type: "application/octet-stream" });
}
