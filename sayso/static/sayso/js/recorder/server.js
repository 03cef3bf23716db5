// The three calls of a voice step. Audio goes to the verifier alone, and with no cookies.

import { pause, post } from "../post.js";
import { Problem } from "../problem.js";

const UNREACHABLE = "Your browser could not reach the verifier, so this did not count as a try.";

// Sayso may be there when another host is not. The code sends the recorder on to ask it.
async function uploadElsewhere(send) {
  for (const seconds of [0, 1, 2]) {
    await pause(seconds);
    try {
      return await send();
    } catch (problem) {
      if (problem.code) throw problem;
    }
  }
  throw new Problem(UNREACHABLE, "service_unreachable");
}

export function connect({ ticketUrl, outcomeUrl, csrf, stage }) {
  const ask = (url, form) => post(url, { headers: { "X-CSRFToken": csrf }, body: new URLSearchParams(form) });
  return {
    ticket: () => ask(ticketUrl, { stage }),
    outcome: (ticket) => ask(outcomeUrl, { use: ticket.use }),
    upload(ticket, takes) {
      const body = new FormData();
      for (const take of takes) body.append("audio", take, "take.wav");
      for (const [name, text] of Object.entries(ticket.enclosures ?? {})) body.append(name, text);
      const headers = { Authorization: `Bearer ${ticket.ticket}` };
      const send = () => post(ticket.upload_url, { headers, body, credentials: "omit" });
      const isHere = new URL(ticket.upload_url, location.href).origin === location.origin;
      return isHere ? send() : uploadElsewhere(send);
    },
  };
}
