// The three calls of a voice step. Audio goes to the verifier alone, and with no cookies.

import { post } from "../post.js";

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
      return post(ticket.upload_url, { headers, body, credentials: "omit" });
    },
  };
}
