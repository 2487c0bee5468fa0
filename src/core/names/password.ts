const PASSWORD =
  /(password|passwd|passphrase|pwd|\bpw|密码)([\W_]*(confirm\w*|again|field|input|box|\d))?[\s"'\]:：*]*$/i;

/** Whether a field, a var or a column is called so that its value is a password, and not just about one. */
export function isPasswordName(name: string): boolean {
  return PASSWORD.test(name);
}

/** Local servers are given keys such as `ollama`, which are also words on pages. */
export function isRealKey(key = ''): boolean {
  return key.length >= 9;
}
