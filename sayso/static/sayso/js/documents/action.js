// Runs what a button does, once at a time, and puts any failure into words.

import { account } from "../keys/account.js";
import { Problem } from "../problem.js";

export const byId = (id) => document.getElementById(id);
export const jsonIn = (id) => JSON.parse(byId(id).textContent);

export async function act(button, work) {
  if (button.ariaDisabled === "true") return;
  const notice = byId("problem");
  notice.hidden = button.ariaDisabled = true;
  try {
    await work();
  } catch (error) {
    if (error.code === "confirm_first" && !Object.keys(account.passkeys).length) {
      return location.assign(account.urls.confirm);
    }
    if (!(error instanceof Problem)) console.error(error);
    notice.textContent = error instanceof Problem ? error.message : "That failed. Load the page again, in an up-to-date browser.";
    notice.hidden = false;
  } finally {
    button.ariaDisabled = false;
  }
}

export function onPress(button, work) {
  button?.addEventListener("click", () => act(button, work));
}
