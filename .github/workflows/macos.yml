name: macOS
on: [push, pull_request]
permissions: read-all
jobs:
  confinement:
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: cargo build --locked
      # The canary runs first, so this exits with 2 unless the profile holds and lets each runtime start.
      - run: target/debug/basediff audit --quick npm:bs58@6.0.0 pypi:based58==0.1.1 crate:hex@0.4.3
