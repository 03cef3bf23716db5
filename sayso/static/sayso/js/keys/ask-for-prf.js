// A passkey may give PRF outputs only if it was asked at creation, and allauth drops that request.

const create = navigator.credentials?.create.bind(navigator.credentials);
if (create) {
  navigator.credentials.create = ({ publicKey, ...rest }) =>
    create({ ...rest, publicKey: { ...publicKey, extensions: { ...publicKey.extensions, prf: {} } } });
}
