// The last page of a draft: placing boxes, and sending.

import { account } from "../keys/account.js";
import { makeKey } from "../keys/keyring.js";
import { makePlaceable } from "./placing.js";

const form = document.getElementById("review");
const least = { width: Number(form.dataset.leastWidth), height: Number(form.dataset.leastHeight) };
form.querySelectorAll(".signer").forEach((row, place) => makePlaceable(row, least, place));

// With a key made now, every recording is sealed to the sender too. Without one, it still goes.
let keyTried = account.keys.length > 0;
form.addEventListener("submit", async (event) => {
  const { submitter } = event;
  if (submitter.name !== "send") return;
  submitter.ariaDisabled = true;
  if (keyTried) return;
  keyTried = true;
  event.preventDefault();
  await makeKey().catch(() => {});
  form.requestSubmit(submitter);
});
