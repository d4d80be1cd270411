- id: coverc-check
  name: coverc check
  description: Judge the claims of .cover specs.
  entry: coverc check
  language: rust
  files: \.cover$
  require_serial: true
