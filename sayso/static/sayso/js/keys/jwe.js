// Sealed evidence, by WebCrypto: a JWE with ECDH-ES+A256KW recipients and A256GCM (RFC 7518).

import { Problem } from "../problem.js";
import { fromBase64Url, fromJson, toBase64Url, utf8 } from "./bytes.js";
import { ECDH, publicJwk } from "./pairs.js";

const { subtle } = crypto;
const ALG = "ECDH-ES+A256KW";

async function agreedKey(privateKey, jwk) {
  const theirs = await subtle.importKey("jwk", jwk, ECDH, true, []);
  const shared = new Uint8Array(await subtle.deriveBits({ name: "ECDH", public: theirs }, privateKey, 256));
  // Section 4.6.2: the round, the secret, the algorithm, no party information, and the key's bits.
  const uint32 = (value) => [0, 0, value >> 8, value & 255];
  const input = [uint32(1), [...shared], uint32(ALG.length), [...utf8(ALG)], uint32(0), uint32(0), uint32(256)];
  const derived = await subtle.digest("SHA-256", new Uint8Array(input.flat()));
  return subtle.importKey("raw", derived, "AES-KW", false, ["wrapKey", "unwrapKey"]);
}

export const entryFor = (recipients, key) => recipients.find(({ header }) => header.kid === key.kid);

export async function contentKey({ header, encrypted_key: wrapped }, held) {
  try {
    const agreed = await agreedKey(held.decryption, header.epk);
    return await subtle.unwrapKey("raw", fromBase64Url(wrapped), agreed, "AES-KW", "AES-GCM", true, ["decrypt"]);
  } catch {
    throw new Problem("Your key does not open this recording. Ask the operator to add it again with the dispute key.");
  }
}

export async function decrypt(jwe, secret) {
  const sealed = await new Blob([fromBase64Url(jwe.ciphertext), fromBase64Url(jwe.tag)]).arrayBuffer();
  const cipher = { name: "AES-GCM", iv: fromBase64Url(jwe.iv), additionalData: utf8(jwe.protected) };
  return fromJson(await subtle.decrypt(cipher, secret, sealed));
}

export async function newEntry(secret, { kid, jwk }) {
  const ephemeral = await subtle.generateKey(ECDH, false, ["deriveBits"]);
  const wrapped = await subtle.wrapKey("raw", secret, await agreedKey(ephemeral.privateKey, jwk), "AES-KW");
  return { header: { alg: ALG, kid, epk: await publicJwk(ephemeral.publicKey) }, encrypted_key: toBase64Url(wrapped) };
}
