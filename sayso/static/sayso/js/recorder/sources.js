// Where sound comes from. A source has `connect(context)`, which gives an audio node, and `close()`.

import { Problem } from "../problem.js";

const ADVICE = {
  NotAllowedError:
    "This site may not use your microphone. Allow it from the icon in the address bar, then try again.",
  NotFoundError: "We found no microphone. Connect one, then try again.",
  NotReadableError:
    "The microphone could not be started. Close other programs that use it, then try again.",
};
const UNSUPPORTED = "This browser cannot record here. Try an up-to-date browser.";

export async function openMicrophone() {
  let stream;
  try {
    // These filters are on by default, and they change how a voice sounds.
    const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
    stream = await navigator.mediaDevices.getUserMedia({ audio: { ...audio, channelCount: 1 } });
  } catch (error) {
    throw new Problem(ADVICE[error.name] ?? UNSUPPORTED);
  }
  const [track] = stream.getAudioTracks();
  return {
    settlingSeconds: 0.5, // The first moments of a microphone are often broken.
    async connect(context, { fail }) {
      track.onended = () => fail("The microphone was disconnected. Connect it, then try again.");
      track.onmute = () => fail("The microphone was muted. Turn it on, then try again.");
      return context.createMediaStreamSource(stream);
    },
    close: () => track.stop(),
  };
}

/** A demo instance's synthetic voice, played aloud and recorded as a microphone would be. */
export async function openSample(url, who, text) {
  const response = await fetch(`${url}?${new URLSearchParams({ who, text })}`);
  if (!response.ok) throw new Problem("The sample voice is not available.");
  const wav = await response.arrayBuffer();
  return {
    settlingSeconds: 0,
    async connect(context, { finish }) {
      const player = new AudioBufferSourceNode(context, { buffer: await context.decodeAudioData(wav) });
      player.onended = finish;
      player.connect(context.destination);
      player.start();
      return player;
    },
    close() {},
  };
}
