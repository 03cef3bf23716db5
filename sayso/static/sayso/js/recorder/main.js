// One voice step: get a ticket, record a take for each of its prompts, upload, learn the outcome.

import { Problem } from "../problem.js";
import { connect } from "./server.js";
import { openMicrophone, openSample } from "./sources.js";
import { recordTake } from "./take.js";
import { onPress, recorder, showAdvice, showLevel, showPhrases, showPrompt, showState } from "./view.js";

const PAGE_IS_STALE = ["step_moved", "step_gone", "forbidden"];
const TICKET_IS_DEAD = ["expired_message", "ticket_spent"];
const TOO_LATE = "That took too long, so it did not count as a try.";
// People stop to look ahead in a statement.
const FINAL_PAUSE_SECONDS = { sentence: 1.8, statement: 3 };
const OFF = "Your microphone is off.";

const settings = recorder.dataset;
const server = connect(settings);
// By sentence, so that after a refused enrolment only the faulty takes are read again.
const takes = new Map();
let ticket = null;
let finishTake = null;
let missedPhrases = [];

const nextPrompt = () => ticket.prompts.find((prompt) => !takes.has(prompt));

function offerPrompt() {
  const { prompts, phrases } = ticket;
  const place = `Sentence ${prompts.indexOf(nextPrompt()) + 1} of ${prompts.length}`;
  if (phrases) showPhrases(phrases, missedPhrases, "Your statement");
  else showPrompt(nextPrompt(), prompts.length > 1 ? place : "Your sentence");
  showState("ready", "Press Record, then read it aloud.", "Record");
}

function offerRetry(advice) {
  showAdvice(advice);
  if (ticket && nextPrompt()) return showState("ready", OFF, "Record");
  if (!ticket && !missedPhrases.length) showPrompt("", "");
  showState("idle", OFF, "Try again");
}

async function begin(sample) {
  showState("busy", "Getting ready…");
  // The microphone comes first, so that a missing one never starts an attempt.
  if (!sample) (await openMicrophone()).close();
  ticket = await server.ticket();
}

async function record(sample) {
  const prompt = nextPrompt();
  showState("busy", "Starting the microphone…");
  const source = await (sample ? openSample(settings.sampleUrl, sample, prompt) : openMicrophone());
  const take = await recordTake(source, {
    maxSeconds: Number(settings.maxSeconds),
    finalPauseSeconds: FINAL_PAUSE_SECONDS[ticket.phrases ? "statement" : "sentence"],
    onLevel: showLevel,
    onListening(finish) {
      finishTake = finish;
      showState("listening", "Listening. Speak now.", "Done");
    },
  }).finally(() => (finishTake = null));
  takes.set(prompt, take);
}

async function submit() {
  showState("busy", "Checking…");
  let refusal = "";
  try {
    await server.upload(ticket, ticket.prompts.map((prompt) => takes.get(prompt)));
  } catch (problem) {
    if (!problem.code || problem.code === "overloaded") throw problem; // The same upload can be tried again.
    refusal = TICKET_IS_DEAD.includes(problem.code) ? TOO_LATE : problem.message;
  }
  const result = await server.outcome(ticket);
  const { phrases } = ticket;
  ticket = null;
  missedPhrases = result.missed_phrases;
  if (result.stage !== settings.stage) {
    if (result.outcome === "accept") showState("accepted", "Thank you. That worked.");
    return location.reload();
  }
  for (const prompt of takes.keys()) if (!result.good_prompts.includes(prompt)) takes.delete(prompt);
  const advice = (result.outcome === "abandoned" && refusal) || result.advice;
  if (missedPhrases.length) {
    showPhrases(phrases, missedPhrases, "What we did not hear is marked");
    return offerRetry(`${advice} Not heard: ${missedPhrases.map((place) => `“${phrases[place]}”`).join(" ")}`);
  }
  offerRetry(takes.size ? `${advice} The other sentences were fine, and are kept.` : advice);
}

async function advance(sample) {
  showAdvice("");
  if (!ticket) {
    await begin(sample);
    if (!sample && nextPrompt()) return offerPrompt();
  }
  // A sample voice needs no time to look a sentence over, so it reads them all.
  while (nextPrompt()) {
    if (sample) offerPrompt();
    await record(sample);
    if (!sample && nextPrompt()) return offerPrompt();
  }
  await submit();
}

onPress(async (sample) => {
  if (finishTake) return finishTake();
  try {
    await advance(sample);
  } catch (error) {
    if (PAGE_IS_STALE.includes(error.code)) return location.reload();
    if (!(error instanceof Problem)) console.error(error);
    offerRetry(error instanceof Problem ? error.message : "Recording failed. Load the page again.");
  }
});
