// Runs on the audio thread, and hands the page the microphone's samples in blocks of about 40 ms.

registerProcessor(
  "capture",
  class extends AudioWorkletProcessor {
    block = new Float32Array(128 * Math.round((sampleRate * 0.04) / 128));
    filled = 0;

    process([[samples]]) {
      if (!samples) return true;
      this.block.set(samples, this.filled);
      this.filled += samples.length;
      if (this.filled === this.block.length) {
        this.port.postMessage(this.block.slice());
        this.filled = 0;
      }
      return true;
    }
  },
);
