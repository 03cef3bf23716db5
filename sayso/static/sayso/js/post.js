// Calling the server. A refusal becomes a Problem with the server's code and words.

import { Problem } from "./problem.js";

const RETRIES = 4;
const WORTH_RETRYING = ["overloaded", "verdict_pending", "ticket_open"];

export async function post(url, options) {
  for (let retry = 0; ; retry += 1) {
    let response, answer;
    try {
      response = await fetch(url, { method: "POST", ...options });
      answer = await response.json();
    } catch {
      throw new Problem("We could not reach the server. Check your connection, then try again.");
    }
    if (response.ok) return answer;
    if (retry === RETRIES || !WORTH_RETRYING.includes(answer.error)) {
      throw new Problem(answer.message, answer.error);
    }
    await pause(retry + 1);
  }
}

export const get = (url) => post(url, { method: "GET" });
export const pause = (seconds) => new Promise((resume) => setTimeout(resume, 1000 * seconds));
