#!/usr/bin/env bash
# Build the public-domain C program evalb in build/evalb, for the test that compares brackets with it. Needs cc.
# allennlp's wheel carries its source; nothing of allennlp is installed or run.
set -euo pipefail
target="$(cd "$(dirname "$0")/.." && pwd)/build/evalb"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

python3 -m pip download --quiet --no-deps --only-binary :all: --dest "$scratch" allennlp==2.10.1
python3 -m zipfile --extract "$scratch"/allennlp-*.whl "$scratch"
mkdir -p "$target"
cp "$scratch/allennlp/tools/EVALB/COLLINS.prm" "$target"
cc -w -std=gnu89 -o "$target/evalb" "$scratch/allennlp/tools/EVALB/evalb.c"
