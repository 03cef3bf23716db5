// What the server knows of this person's keys, and sending it more.

import { post } from "../post.js";

export const account = JSON.parse(document.getElementById("keyring").textContent);

export function send(url, content = {}) {
  const body = content instanceof URLSearchParams ? content : JSON.stringify(content);
  return post(url, { headers: { "X-CSRFToken": account.csrf }, body });
}
