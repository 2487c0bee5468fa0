code:
  do: { fill: Script, with: &code "function add(a, b) {\n  if (a) {\n    return [a + b, \"(\"];\n  }\n}\n" }
  value: *code
long:
  do:
    {
      fill: Script,
      with: &long "def f(x):\n    if x:\n        return {'a': 1}\n    return None\n\n\nf(1)\nf(2)\nf(3)\nf(4)\nf(5)\nf(6)\nf(7)\nf(8)\nf(9)\nf(10)\nf(11)\nf(12)",
    }
  value: *long
textarea: { do: { fill: Script, with: *code }, value: *code }
read-only: { impossible: { fill: Script, with: *code } }
