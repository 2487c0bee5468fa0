const PASSWORD =
  /(password|passwd|passphrase|pwd|\bpw|密码)([\W_]*(confirm\w*|again|field|input|box|\d))?[\s"'\]:：*]*$/i;

/** Whether a field, a var or a column is called so that its value is a password, and not just about one. */
export function isPasswordName(name: string): boolean {
  return PASSWORD.test(name);
}
