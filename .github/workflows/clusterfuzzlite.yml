name: ClusterFuzzLite
on: pull_request
permissions: read-all
jobs:
  fuzz:
    runs-on: ubuntu-latest
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with: { language: rust, sanitizer: address, github-token: "${{ secrets.GITHUB_TOKEN }}" }
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with: { mode: code-change, fuzz-seconds: 300, sanitizer: address, github-token: "${{ secrets.GITHUB_TOKEN }}" }
