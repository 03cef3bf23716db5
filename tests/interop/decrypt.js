// Reads {"jwe": ..., "jwk": ...} from standard input, and writes the plaintext.

import { json } from "node:stream/consumers";
import { generalDecrypt, importJWK } from "jose";

const { jwe, jwk } = await json(process.stdin);
const { plaintext } = await generalDecrypt(jwe, await importJWK(jwk, "ECDH-ES+A256KW"));
process.stdout.write(plaintext);
