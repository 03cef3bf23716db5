/** Returns blocks of samples as 16-bit mono PCM WAV, the one format that verifiers take. */
export function encodeWav(blocks, rateHz) {
  const size = 2 * blocks.reduce((count, block) => count + block.length, 0);
  const view = new DataView(new ArrayBuffer(44 + size));
  const bytes = new Uint8Array(view.buffer);
  const text = (offset, value) => bytes.set(new TextEncoder().encode(value), offset);

  text(0, "RIFF");
  view.setUint32(4, 36 + size, true);
  text(8, "WAVEfmt ");
  view.setUint32(16, 16, true); // The size of the format chunk.
  view.setUint16(20, 1, true); // PCM.
  view.setUint16(22, 1, true); // Channels.
  view.setUint32(24, rateHz, true);
  view.setUint32(28, 2 * rateHz, true); // Bytes a second.
  view.setUint16(32, 2, true); // Bytes a frame.
  view.setUint16(34, 16, true); // Bits a sample.
  text(36, "data");
  view.setUint32(40, size, true);

  let offset = 44;
  for (const block of blocks) {
    for (const sample of block) {
      view.setInt16(offset, Math.round(Math.max(-1, Math.min(1, sample)) * 32767), true);
      offset += 2;
    }
  }
  return new Blob([view], { type: "audio/wav" });
}
