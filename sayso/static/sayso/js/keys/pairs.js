// A signer's two P-256 keys: one signs, and one opens recordings.

import { Problem } from "../problem.js";
import { fromJson, toBase64, utf8 } from "./bytes.js";

const { subtle } = crypto;
const ECDSA = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
export const ECDH = { name: "ECDH", namedCurve: "P-256" };
const IV_BYTES = 12;

export async function publicJwk(key) {
  const { kty, crv, x, y } = await subtle.exportKey("jwk", key);
  return { kty, crv, x, y };
}

export async function generate({ extractable }) {
  const signing = await subtle.generateKey(ECDSA, extractable, ["sign"]);
  const decryption = await subtle.generateKey(ECDH, extractable, ["deriveBits"]);
  return {
    held: { signing: signing.privateKey, decryption: decryption.privateKey },
    jwks: { signing_jwk: await publicJwk(signing.publicKey), decryption_jwk: await publicJwk(decryption.publicKey) },
  };
}

export const sign = (held, bytes) => subtle.sign(ECDSA, held.signing, bytes);

// The stored form: base64 of a 12-byte IV and the AES-GCM ciphertext of both private JWKs.
async function wrappingKey(prfOutput) {
  const secret = await subtle.importKey("raw", prfOutput, "HKDF", false, ["deriveKey"]);
  const hkdf = { name: "HKDF", hash: "SHA-256", salt: new Uint8Array(), info: utf8("sayso wrapped key 1") };
  return subtle.deriveKey(hkdf, secret, { name: "AES-GCM", length: 256 }, false, ["encrypt", "decrypt"]);
}

export async function wrap(held, prfOutput) {
  const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
  const jwks = { signing: await subtle.exportKey("jwk", held.signing), decryption: await subtle.exportKey("jwk", held.decryption) };
  const sealed = await subtle.encrypt({ name: "AES-GCM", iv }, await wrappingKey(prfOutput), utf8(JSON.stringify(jwks)));
  return toBase64([...iv, ...new Uint8Array(sealed)]);
}

export async function unwrap(wrapped, prfOutput, { extractable = false } = {}) {
  const bytes = Uint8Array.fromBase64(wrapped);
  let jwks;
  try {
    const cipher = { name: "AES-GCM", iv: bytes.subarray(0, IV_BYTES) };
    jwks = fromJson(await subtle.decrypt(cipher, await wrappingKey(prfOutput), bytes.subarray(IV_BYTES)));
  } catch {
    throw new Problem(
      "Your passkey did not unlock your key on this device. The key is unharmed: use the device that you made it on, or make a new one.",
    );
  }
  return {
    signing: await subtle.importKey("jwk", jwks.signing, ECDSA, extractable, ["sign"]),
    decryption: await subtle.importKey("jwk", jwks.decryption, ECDH, extractable, ["deriveBits"]),
  };
}
