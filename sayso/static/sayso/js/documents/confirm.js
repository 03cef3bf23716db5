// Signing, with the key that only this browser can use.

import { send } from "../keys/account.js";
import { toBase64 } from "../keys/bytes.js";
import { keyById, unlock } from "../keys/keyring.js";
import { sign } from "../keys/pairs.js";
import { touchPasskey } from "../keys/passkey.js";
import { pause } from "../post.js";
import { byId, jsonIn, onPress } from "./action.js";

const TRIES = 5;
const button = byId("sign");

async function signOnce(held, { prepareUrl, submitUrl }) {
  const toSign = Uint8Array.fromBase64((await send(prepareUrl)).to_sign);
  return send(submitUrl, {
    signed_sha256: new Uint8Array(await crypto.subtle.digest("SHA-256", toSign)).toHex(),
    signature: toBase64(await sign(held, toSign)),
  });
}

onPress(button, async () => {
  const held = await unlock(keyById(button.dataset.key));
  const confirming = jsonIn("confirming");
  for (let tries = 1; ; tries += 1) {
    try {
      return location.assign((await signOnce(held, button.dataset)).next);
    } catch (problem) {
      if (["wrong_state", "cannot_sign"].includes(problem.code)) return location.reload();
      if (problem.code === "confirm_first" && confirming.length && tries === 1) {
        await touchPasskey(confirming); // Unlocking the key has not confirmed it already.
      } else if (problem.code === "revision_moved" && tries < TRIES) {
        await pause(tries * Math.random()); // Another signer came first.
      } else {
        throw problem;
      }
    }
  }
});
