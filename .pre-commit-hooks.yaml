- id: coverc-check
  name: coverc check
  description: Judge the claims of .cover specs.
  entry: coverc check
  language: rust
  files: \.cover$
  require_serial: true
- id: coverc-fmt
  name: coverc fmt
  description: Lay .cover specs out in the standard style.
  entry: coverc fmt
  language: rust
  files: \.cover$
