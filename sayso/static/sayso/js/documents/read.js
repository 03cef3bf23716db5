// The signer's first page: where their signature goes, and their consent.

import { send } from "../keys/account.js";
import { makeKey, reachableKeys } from "../keys/keyring.js";
import { act, byId, jsonIn } from "./action.js";
import { newBox, showBox } from "./boxes.js";

showBox(newBox("span", "Your signature goes here"), jsonIn("own-box"));

const form = byId("consent");
let key = null;
form.addEventListener("submit", (event) => {
  event.preventDefault();
  act(event.submitter, async () => {
    const wantsNewKey = new URLSearchParams(location.search).has("new_key");
    key ??= (!wantsNewKey && (await reachableKeys())[0]) || (await makeKey());
    const { next } = await send(form.dataset.url, {
      agreed_to: byId("agree").value,
      key: key.id,
      by_voice: event.submitter.value === "voice",
      utc_offset_minutes: -new Date().getTimezoneOffset(),
    });
    location.assign(next);
  });
});
