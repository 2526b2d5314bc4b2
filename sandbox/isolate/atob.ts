const digits = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

/** An isolate has only the language, and the HTML parser unpacks its table of entities with this. */
globalThis.atob = (text) => {
  let [bits, count, bytes] = [0, 0, ''];
  for (const digit of text.replace(/[=\s]/g, '')) {
    bits = (bits << 6) | digits.indexOf(digit);
    count += 6;
    if (count < 8) continue;
    count -= 8;
    bytes += String.fromCharCode((bits >> count) & 0xff);
  }
  return bytes;
};
