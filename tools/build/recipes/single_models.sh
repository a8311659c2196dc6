# Sourced by build_voices: the voices that have a model each, and the 16 kHz vocoder.

read_with_piper() {
  for name in john ljspeech; do
    [ -e "$work/piper/$name/metadata.csv" ] || (
      use_environment .venv-piper piper-tts==1.8.0 huggingface_hub
      python tools/build/read_with_piper.py "en_US-$name-medium" 100 "$work/piper/$name" \
        "$recordings/ljspeech/all_transcripts.csv" "$recordings/arctic/slt/metadata.csv"
    )
  done
}

build_bdl() {
  train bdl --preset=duration_finetune --init_from=john --corpus="$recordings/arctic/bdl" --audio=16k \
    --max_steps=2000 --max_minutes=30
  pack voices/bdl bdl
}

build_bundled() {
  train bundled --preset=tacotron2_small --corpus="$recordings/arctic/slt" --max_steps=5128 \
    --tacotron.max_pause=0
  pack "$built_in/voice/bundled" bundled
  sample bundled
}

build_duration() { # NAME
  local data=(--validation_share=0.01 --test_share=0 --trim_db=40 --max_seconds=8.5)
  read_with_piper
  train base --preset=duration_small "${data[@]}" --max_steps=7000 --duration.adversarial_weight=0 --beta1=0.9 \
    --corpus="$work/piper/john" --corpus="$work/piper/ljspeech" \
    --corpus="$recordings/arctic/slt" --corpus="$recordings/arctic/bdl"
  train "$1" --preset=duration_small "${data[@]}" --corpus="$work/piper/$1" --init_from="$work/runs/base" \
    --max_steps=2400 --batch_size=4 --buckets=4 --learning_rate=1.2e-3 --warmup_steps=30
  pack "$built_in/voice/$1" "$1"
  sample "$1"
}

build_source_filter_16k() {
  local data=(--corpus="$work/mix/speakers" --validation_share=0.015 --test_share=0 --trim_db=45)
  read_with_piper
  [ -e "$work/mix" ] || python tools/build/gather_vocoder_corpus.py "$recordings" "$work/mix" --piper="$work/piper"
  python -m tf_tts.prepare "${data[@]}" --audio=22k --data_dir="$work/data_22k"
  train spectral --preset=source_filter_small --data_dir="$work/data_22k" --balance_speakers --max_steps=2500 \
    --source_filter.adversarial_weight=0
  train source_filter_22k --preset=source_filter_small --data_dir="$work/data_22k" --balance_speakers \
    --init_from="$work/runs/spectral" --max_steps=7000 --learning_rate=1e-3 \
    --source_filter.adversarial_weight=0.2 --source_filter.blur=0.3
  python -m tf_tts.prepare "${data[@]}" --corpus="$work/mix/slt_transcribed" --corpus_share=0.6 --data_dir="$work/data_16k"
  python -m tf_tts.gta --voice=bundled --data_dir="$work/data_16k" --output_dir="$work/gta_16k"
  train source_filter_16k --preset=source_filter_small --data_dir="$work/gta_16k" \
    --init_from="$work/runs/source_filter_22k" --max_steps=3500 --learning_rate=7e-4 --source_filter.blur=0.15
  pack "$built_in/vocoder/source_filter-16k" source_filter_16k
}
