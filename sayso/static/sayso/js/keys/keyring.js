// Finding, making and unlocking this person's keys.

import { Problem } from "../problem.js";
import { account, send } from "./account.js";
import { toBase64Url, utf8 } from "./bytes.js";
import { loadHeld, saveHeld } from "./device.js";
import { generate, sign, unwrap, wrap } from "./pairs.js";
import { touchPasskey } from "./passkey.js";

export const keyById = (id) => account.keys.find((key) => key.id === id);

/** The keys that this browser can use, newest first. */
export async function reachableKeys() {
  const held = await Promise.all(account.keys.map((key) => key.protection === "passkey" || loadHeld(key.id)));
  return account.keys.filter((_, place) => held[place]);
}

export async function makeKey() {
  const { passkey, prfOutput } = Object.keys(account.passkeys).length ? await touchPasskey() : {};
  const { held, jwks } = await generate({ extractable: Boolean(prfOutput) });
  const claim = [JSON.stringify({ alg: "ES256" }), account.claim].map((part) => toBase64Url(utf8(part))).join(".");
  const proof = `${claim}.${toBase64Url(await sign(held, utf8(claim)))}`;
  const underPasskey = prfOutput && { passkey_id: passkey, wrapped: await wrap(held, prfOutput) };
  const key = await send(account.urls.register, { ...jwks, proof, ...underPasskey });
  if (!prfOutput) await saveHeld(key.id, held);
  account.keys.unshift(key);
  return key;
}

/** Unlocks one of these keys: one on this device, or else that of whichever passkey is at hand. */
export async function unlockAny(keys, options) {
  const here = keys.find(({ protection }) => protection === "device");
  if (here) {
    const held = await loadHeld(here.id);
    if (!held) throw new Problem("Your key is no longer in this browser. Start again with a new one.");
    return { key: here, held };
  }
  const { passkey, prfOutput } = await touchPasskey(keys.flatMap(({ wraps }) => Object.keys(wraps)));
  const key = keys.find(({ wraps }) => passkey in wraps);
  return { key, held: await unwrap(key.wraps[passkey], prfOutput, options) };
}

export const unlock = async (key, options) => (await unlockAny([key], options)).held;

export async function wrapForAnother(key, passkey) {
  const held = await unlock(key, { extractable: true });
  const { prfOutput } = await touchPasskey([passkey]);
  if (!prfOutput) throw new Problem("That passkey cannot protect a key.");
  await send(key.wrap_url, { passkey_id: passkey, wrapped: await wrap(held, prfOutput) });
}
