// What the recorder shows and announces.

const BARS = 28;
const byId = (id) => document.getElementById(id);

export const recorder = byId("recorder");
const [action, advice, meter, prompt] = ["action", "advice", "meter", "prompt"].map(byId);
meter.append(...Array.from({ length: BARS }, () => document.createElement("span")));

export function showState(state, status, label) {
  recorder.dataset.state = state;
  byId("status").textContent = status;
  if (label) action.textContent = label;
  // Not `disabled`, which would take the keyboard's focus away.
  action.ariaDisabled = !label;
  for (const button of recorder.querySelectorAll("[data-sample]")) {
    button.ariaDisabled = !label || state === "listening";
  }
  if (state !== "listening") for (let bar = 0; bar < BARS; bar += 1) showLevel(-100);
}

export function showPrompt(text, progress) {
  byId("progress").textContent = progress;
  prompt.textContent = text;
  if (text) prompt.focus();
}

export function showPhrases(phrases, missed, progress) {
  showPrompt(" ", progress);
  for (const [place, textContent] of phrases.entries()) {
    const phrase = document.createElement(missed.includes(place) ? "mark" : "span");
    prompt.append(Object.assign(phrase, { textContent }), " ");
  }
}

export function showAdvice(text) {
  advice.hidden = !text;
  advice.textContent = text;
}

export function showLevel(db) {
  const level = Math.max(0, Math.min(1, (db + 60) / 50));
  meter.firstElementChild.style.setProperty("--level", level.toFixed(2));
  meter.append(meter.firstElementChild);
  meter.ariaValueNow = Math.round(100 * level);
}

/** Calls `handler` with the sample voice that was chosen, or with nothing for the microphone. */
export function onPress(handler) {
  recorder.addEventListener("click", ({ target }) => {
    if (target.matches("button") && target.ariaDisabled !== "true") handler(target.dataset.sample);
  });
}
