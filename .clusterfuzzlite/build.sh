#!/bin/bash
# Builds the fuzz targets into $OUT, each with its seed corpus and dictionary. Run it from the repository root.
set -euo pipefail

mkdir -p "${OUT:?set OUT to the folder for the results}"
triple=$(rustc -vV | sed -n 's/^host: //p')
for target in base16_diff base32_diff base45_diff base58_diff base64_diff z85_diff alphabets_diff checksums_diff structured parsers; do
  cargo fuzz build "$target"
  cp "fuzz/target/$triple/release/$target" "$OUT/"
  zip --quiet --junk-paths --filesync "$OUT/${target}_seed_corpus.zip" "corpus/$target"/*
  cp "fuzz/dictionaries/$target.dict" "$OUT/"
done
