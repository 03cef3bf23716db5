const URL_SAFE = { alphabet: "base64url", omitPadding: true };

export const utf8 = (text) => new TextEncoder().encode(text);
export const fromJson = (bytes) => JSON.parse(new TextDecoder().decode(bytes));
export const toBase64 = (bytes) => new Uint8Array(bytes).toBase64();
export const toBase64Url = (bytes) => new Uint8Array(bytes).toBase64(URL_SAFE);
export const fromBase64Url = (text) => Uint8Array.fromBase64(text, URL_SAFE);
