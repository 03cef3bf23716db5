// Records one take from a source, and ends by itself when the person has finished.

import { Problem } from "../problem.js";
import { encodeWav } from "./wav.js";

const RATE_HZ = 48000;
const NO_SIGNAL_MS = 4000;
const NOTHING_SAID_SECONDS = 10;
const LEAST_SPEECH_SECONDS = 1.5;
const LEAST_TAKE_SECONDS = 2;
const QUIETEST_SPEECH_DB = -60;

const MUTED = "No sound is coming from the microphone. Check that it is not muted, then try again.";
const NOTHING_HEARD = "We heard nothing. Check that the right microphone is on, and move closer.";
const TOO_SHORT = "That was too short. Read the whole sentence before you press Done.";

function levelDb(block) {
  const power = block.reduce((sum, sample) => sum + sample * sample, 0) / block.length;
  return 10 * Math.log10(Math.max(power, 1e-12));
}

/** Seconds of speech so far, and of quiet since. The room's level is judged from the take itself. */
function speechAndPause(levels, blockSeconds) {
  const sorted = levels.toSorted((a, b) => a - b);
  const room = sorted[Math.floor(sorted.length / 10)];
  const threshold = Math.max(room + 10, sorted.at(-1) - 30, QUIETEST_SPEECH_DB);
  const isSpeech = (level) => level > threshold;
  return {
    speech: levels.filter(isSpeech).length * blockSeconds,
    pause: (levels.length - 1 - levels.findLastIndex(isSpeech)) * blockSeconds,
  };
}

/** Resolves to a WAV blob. `onListening(finish)` is called once sound really flows. */
export async function recordTake(source, { maxSeconds, finalPauseSeconds, onListening, onLevel }) {
  let context = new AudioContext();
  if (context.sampleRate > 2 * RATE_HZ) {
    context.close();
    context = new AudioContext({ sampleRate: RATE_HZ });
  }
  const { promise: ended, resolve: finish, reject } = Promise.withResolvers();
  const fail = (advice) => reject(new Problem(advice));
  const blocks = [];
  const levels = [];
  let blockSeconds = 0;
  let flowingSeconds = 0;
  let noSignal = setTimeout(fail, NO_SIGNAL_MS, MUTED);

  function receive({ data: block }) {
    blockSeconds = block.length / context.sampleRate;
    if (!flowingSeconds && block.every((sample) => sample === 0)) return;
    clearTimeout(noSignal);
    noSignal = setTimeout(fail, NO_SIGNAL_MS, MUTED);
    flowingSeconds += blockSeconds;
    if (flowingSeconds <= source.settlingSeconds) return;
    if (!blocks.length) onListening(finish);
    blocks.push(block);
    levels.push(levelDb(block));
    onLevel(levels.at(-1));

    const seconds = blocks.length * blockSeconds;
    const { speech, pause } = speechAndPause(levels, blockSeconds);
    const patience = speech >= LEAST_SPEECH_SECONDS ? finalPauseSeconds : NOTHING_SAID_SECONDS;
    if (pause >= patience || seconds >= maxSeconds - 1) finish();
  }

  try {
    await context.audioWorklet.addModule(new URL("capture-worklet.js", import.meta.url));
    const mono = { channelCount: 1, channelCountMode: "explicit", numberOfOutputs: 0 };
    const capture = new AudioWorkletNode(context, "capture", mono);
    capture.port.onmessage = receive;
    (await source.connect(context, { finish, fail })).connect(capture);
    await ended.finally(() => capture.port.close());
  } finally {
    clearTimeout(noSignal);
    source.close();
    context.close();
  }
  if (blocks.length * blockSeconds < LEAST_TAKE_SECONDS) throw new Problem(TOO_SHORT);
  if (speechAndPause(levels, blockSeconds).speech < 0.3) throw new Problem(NOTHING_HEARD);
  return encodeWav(blocks, context.sampleRate);
}
