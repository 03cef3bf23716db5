// Lets parties whose keys came late open the recordings that this person can.

import { account, send } from "../keys/account.js";
import { contentKey, entryFor, newEntry } from "../keys/jwe.js";
import { reachableKeys, unlock } from "../keys/keyring.js";
import { get } from "../post.js";
import { byId, onPress } from "./action.js";

const keys = await reachableKeys();
let { due } = keys.length ? await get(account.urls.shares).catch(() => ({ due: [] })) : { due: [] };
const dueFrom = (key) => due.filter(({ recipients }) => entryFor(recipients, key));

async function shareWith(key) {
  const shares = dueFrom(key);
  if (!shares.length) return;
  const held = await unlock(key);
  for (const share of shares) {
    const secret = await contentKey(entryFor(share.recipients, key), held);
    await send(share.url, { kid: share.kid, entry: await newEntry(secret, share) });
    due = due.filter((each) => each !== share);
  }
}

// A key on this device needs no touch, so nobody has to be asked.
for (const key of keys.filter(({ protection }) => protection === "device")) await shareWith(key).catch(() => {});

const names = new Set(keys.flatMap(dueFrom).map(({ name }) => name));
byId("sharing-text").textContent = `${new Intl.ListFormat("en").format(names)} cannot yet listen to a recording on a document that you share.`;
byId("sharing").hidden = !names.size;
byId("sharing").dataset.checked = "";
onPress(byId("share"), async () => {
  for (const key of keys) await shareWith(key);
  byId("sharing").hidden = true;
});
