// The three calls of a voice step. Audio goes to the verifier alone, and with no cookies.

import { Problem } from "./problem.js";

const RETRIES = 4;
const WORTH_RETRYING = ["overloaded", "verdict_pending", "ticket_open"];

async function post(url, options) {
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
    await new Promise((resume) => setTimeout(resume, 1000 * (retry + 1)));
  }
}

export function connect({ ticketUrl, outcomeUrl, csrf, stage }) {
  const ask = (url, form) => post(url, { headers: { "X-CSRFToken": csrf }, body: new URLSearchParams(form) });
  return {
    ticket: () => ask(ticketUrl, { stage }),
    outcome: (ticket) => ask(outcomeUrl, { use: ticket.use }),
    upload(ticket, takes) {
      const body = new FormData();
      for (const take of takes) body.append("audio", take, "take.wav");
      const headers = { Authorization: `Bearer ${ticket.ticket}` };
      return post(ticket.upload_url, { headers, body, credentials: "omit" });
    },
  };
}
