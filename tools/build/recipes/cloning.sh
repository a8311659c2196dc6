# Sourced by build_voices: the speaker encoder, and the cloning voice, which must be made again after it.

build_encoder() {
  local mix=$work/encoder_mix
  [ -e "$mix" ] || python -m tools.build.readers.encoder_corpus "$mix" "$recordings"/{speakers/train,LibriSpeech,many}
  local recipe=(--preset=speaker_encoder_small --corpus="$mix/speakers" --data_dir="$work/data_encoder"
    --encoder.held_out_share=0 --encoder.noise_dir="$mix/noises" --encoder.impulse_dir="$mix/rooms" --encoder.max_snr=30
    --encoder.crop_frames=128 --samples=0)
  train encoder_first "${recipe[@]}" --encoder.augment_share=0.25 --encoder.min_snr=10 --max_steps=2325
  train encoder "${recipe[@]}" --init_from="$work/runs/encoder_first" --reinit=network/projection \
    --encoder.augment_share=0.5 --encoder.min_snr=5 --encoder.time_mask=0 --encoder.frequency_mask=0 \
    --learning_rate=3e-3 --max_steps=3700
  pack "$built_in/encoder/bundled" encoder
}

build_cloning() {
  read_with_kokoro 3600
  if [ ! -e "$work/readers.done" ]; then
    use_environment .venv --editable ".[transcribe]"
    python -m tools.build.readers.transcribe "$recordings/many" "$work/many.json"
    python -m tools.build.readers.cloning_corpus "$work"/{readers,many.json,kokoro} "$recordings"/{LibriSpeech,many}
    touch "$work/readers.done"
  fi
  python -m tf_tts.prepare --audio=22k --trim_db=60 --validation_share=0.01 --test_share=0 --corpus="$work/readers" \
    --data_dir="$work/data_cloning"
  local recipe=(--preset=duration_cloning --data_dir="$work/data_cloning" --precision=bfloat16 --samples=0)
  train cloning_first "${recipe[@]}" --schedule=constant --max_steps=3000
  train cloning "${recipe[@]}" --init_from="$work/runs/cloning_first" --learning_rate=3e-3 --max_steps=8500
  pack "$built_in/voice/cloning" cloning
}
