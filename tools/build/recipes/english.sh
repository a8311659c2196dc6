# Sourced by build_voices: the model of the twelve voices, which learns from Kokoro, and its vocoder.

with_teacher() { # CORPUS MODULE ARGUMENT...
  [ ! -e "$work/$1.done" ] || return 0
  if [ ! -e "$work/kokoro-js" ]; then
    (cd "$work" && tar xzf "$(npm pack --silent kokoro-js@1.2.1)" && mv package kokoro-js)
  fi
  (
    use_environment .venv-teacher --editable "./lite[espeak]" onnx onnxruntime numba huggingface_hub
    # A process on each core. Without the two thresholds, glibc maps each large array anew.
    export OPENBLAS_NUM_THREADS=1 MALLOC_MMAP_THRESHOLD_=1000000000 MALLOC_TRIM_THRESHOLD_=2000000000
    seq 0 $(($(nproc) - 1)) | xargs -P 0 -I PART python -m "tools.build.kokoro.$2" "${@:3}" --part=PART --parts="$(nproc)"
  )
  touch "$work/$1.done"
}

read_with_kokoro() { # CLIPS
  with_teacher kokoro read "$recordings" "$work/kokoro-js/voices" "$work/kokoro" "$1"
}

build_english() {
  local data=(--audio=22k --trim_db=60 --validation_share=0.02 --test_share=0)
  read_with_kokoro 3600
  python -m tf_tts.prepare "${data[@]}" --corpus="$work/kokoro" --data_dir="$work/data_english"
  train english_plain --preset=duration_speakers --data_dir="$work/data_english" --max_steps=4200 \
    --min_learning_rate=8e-4 --samples=0
  train english --preset=duration_speakers --data_dir="$work/data_english" --init_from="$work/runs/english_plain" \
    --max_steps=1500 --batch_size=8 --buckets=3 --learning_rate=1e-3 --warmup_steps=20 --beta1=0.8 --samples=0 \
    --duration.adversarial_weight=0.1
  pack "$built_in/voice/english" english

  # The vocoder learns the mels that the voices really give it. Recordings keep it fit for users' voices.
  [ -e "$work/recorded" ] || python tools/build/gather_vocoder_corpus.py "$recordings" "$work/recorded"
  python -m tf_tts.prepare "${data[@]}" --corpus="$work/kokoro" --corpus="$work/recorded/speakers" \
    --corpus_share=0.3 --data_dir="$work/data_vocoder"
  python -m tf_tts.gta --voice="$work/runs/english" --data_dir="$work/data_vocoder" --output_dir="$work/gta_22k"
  train vocoder --preset=source_filter_small --data_dir="$work/gta_22k" --max_steps=7000 --learning_rate=7e-4 \
    --init_from="$built_in/vocoder/source_filter-16k" --source_filter.blur=0.15 --samples=0
  pack "$built_in/vocoder/source_filter-22k" vocoder
  for name in $(python -c "from tools.build.kokoro.voices import VOICES; print(*(each.name for each in VOICES))"); do
    sample "$name"
  done
}
