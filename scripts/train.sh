#!/usr/bin/env bash
# Rebuilds models/adapter.safetensors from the corpus, and resumes a run that was stopped.
#
#   scripts/train.sh [--epochs N] [--seed N]   train
#   scripts/train.sh check [FILE...]           list requests whose marked roles do not assemble to their spec
#   scripts/train.sh calibrate FILE.jsonl...   list misreadings, and score each level of caution
set -euo pipefail
root="$(cd "$(dirname "$0")/.." && pwd)"
python="$root/target/training/venv/bin/python"

cargo build --quiet --manifest-path "$root/Cargo.toml" --target-dir "$root/target" --example corpus
case "${1:-}" in
check | calibrate) exec python3 "$root/scripts/training/$1.py" "${@:2}" ;;
esac
[[ -x $python ]] || python3 -m venv "$root/target/training/venv"
"$python" -m pip install --quiet -r "$root/scripts/training/requirements.txt"
exec "$python" "$root/scripts/training/train.py" "$@"
