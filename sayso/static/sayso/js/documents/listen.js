// Opens a recording in this browser, and exports the key to it.

import { contentKey, decrypt, entryFor } from "../keys/jwe.js";
import { makeKey, reachableKeys, unlockAny } from "../keys/keyring.js";
import { get } from "../post.js";
import { byId, jsonIn, onPress } from "./action.js";

const reachable = await reachableKeys();
const fitting = reachable.filter(({ kid }) => jsonIn("kids").includes(kid));
const otherwise = byId(reachable.length > fitting.length ? "awaited" : "keyless");
(fitting.length ? byId("closed") : otherwise).hidden = false;

const addressOf = (content, type) => URL.createObjectURL(new Blob([content], { type }));

onPress(byId("make-key"), async () => {
  await makeKey();
  location.reload();
});

onPress(byId("open"), async () => {
  const { key, held } = await unlockAny(fitting).catch((problem) => {
    otherwise.hidden = false; // The passkey may be on another device.
    throw problem;
  });
  const sealed = await get(byId("listening").dataset.url);
  const secrets = {};
  for (const [part, jwe] of Object.entries(sealed)) {
    const entry = jwe && entryFor(jwe.recipients, key);
    if (entry) secrets[part] = await contentKey(entry, held);
  }
  const { recording } = await decrypt(sealed.evidence, secrets.evidence);
  const keys = [];
  for (const [kid, secret] of Object.entries(secrets)) {
    keys.push({ kty: "oct", kid, k: (await crypto.subtle.exportKey("jwk", secret)).k });
  }
  const player = document.querySelector("audio");
  player.src = addressOf(Uint8Array.fromBase64(recording), "audio/wav");
  byId("export").href = addressOf(JSON.stringify({ keys }), "application/json");
  byId("closed").hidden = otherwise.hidden = true;
  byId("opened").hidden = false;
  player.focus();
});
