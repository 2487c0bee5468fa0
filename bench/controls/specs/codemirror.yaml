code:
  do: { fill: Script, with: &code "function add(a, b) {\n  if (a) {\n    return [a + b, \"(\"];\n  }\n}\n" }
  value: *code
long: { do: { fill: Script, with: *code }, value: *code }
