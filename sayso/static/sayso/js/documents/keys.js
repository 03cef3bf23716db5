// The page of a person's keys.

import { keyById, makeKey, reachableKeys, wrapForAnother } from "../keys/keyring.js";
import { byId, onPress } from "./action.js";

onPress(byId("make-key"), () => makeKey().then(() => location.reload()));
for (const button of document.querySelectorAll("[data-passkey]")) {
  const { key, passkey } = button.dataset;
  onPress(button, () => wrapForAnother(keyById(key), Number(passkey)).then(() => location.reload()));
}
for (const key of await reachableKeys()) {
  document.querySelector(`[data-here="${key.id}"]`).hidden = key.protection !== "device";
}
