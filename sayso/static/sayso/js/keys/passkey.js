// One touch of a passkey: it proves the person to the server, and gives this page its PRF output.

import { Problem } from "../problem.js";
import { account, send } from "./account.js";
import { utf8 } from "./bytes.js";

const PRF_INPUT = utf8("sayso signer key 1");

/** Resolves to the passkey's id at the server, and `prfOutput` if it can give one. */
export async function touchPasskey(among = Object.keys(account.passkeys)) {
  const { publicKey: options } = await send(account.urls.challenge);
  const allowed = among.map((passkey) => account.passkeys[passkey]);
  options.allowCredentials = options.allowCredentials.filter(({ id }) => allowed.includes(id));
  let credential;
  try {
    const publicKey = PublicKeyCredential.parseRequestOptionsFromJSON(options);
    publicKey.extensions = { prf: { eval: { first: PRF_INPUT } } };
    credential = await navigator.credentials.get({ publicKey });
  } catch {
    throw new Problem("No passkey was used. It may have been cancelled, or be on another device. Try again.");
  }
  // toJSON() includes the PRF output, which must never reach the server.
  const answer = JSON.stringify({ ...credential.toJSON(), clientExtensionResults: {} });
  const { passkey } = await send(account.urls.answer, new URLSearchParams({ credential: answer }));
  return { passkey, prfOutput: credential.getClientExtensionResults().prf?.results?.first };
}
