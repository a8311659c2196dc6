# Sourced by build_voices: the voices that have a model each, and the 16 kHz vocoders.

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

train_on_slt() {
  python -m tf_tts.prepare --corpus="$recordings/arctic/slt" --audio=16k --data_dir="$work/data_slt"
  train slt --preset=tacotron2_small --data_dir="$work/data_slt" --max_steps=1500 --seed=1
}

build_bundled() {
  train_on_slt
  # A duration model in her voice reads more text than she did, and with more melody.
  train slt_teacher --preset=duration_finetune --data_dir="$work/data_slt" --max_steps=1500 --max_minutes=30 \
    --duration.pitch_range=1.8
  python -m tools.build.kokoro.texts "$recordings" 5500 >"$work/slt_texts.txt"
  python -m tf_tts.synthesize --voice="$work/runs/slt_teacher" --text_file="$work/slt_texts.txt" --output_dir="$work/slt_read"
  train bundled --preset=tacotron2_small --corpus="$work/slt_read" --validation_share=0.005 --test_share=0 --max_seconds=7 \
    --init_from="$work/runs/slt" --max_steps=2600 --max_minutes=60 --learning_rate=2e-3 --weight_decay=0.05 \
    --tacotron.max_pause=0.2 --tacotron.encoder_dropout=0.15 --tacotron.guided_weight=0
  pack "$built_in/voice/bundled" bundled
  sample bundled
}

build_waveglow() {
  local held_out clips=$work/waveglow_clips
  train_on_slt
  train waveglow_plain --preset=waveglow_small --data_dir="$work/data_slt" --max_steps=6542 --max_minutes=60 \
    --waveglow.harmonics_hz=0 --optimizer=adam
  # With no transcripts, these clips keep their true mels.
  mkdir -p "$clips"/{slt_true,bdl_true}
  ln -sf "$recordings"/arctic/slt/wavs/* "$clips/slt_true"
  ln -sf "$recordings"/arctic/bdl/wavs/arctic_b* "$clips/bdl_true"
  held_out=$(grep -v '"split": "train"' "$work/data_slt/index.jsonl" | cut -d '"' -f 4)
  for clip in $held_out; do rm -f "$clips"/*/"$clip".*; done
  python -m tf_tts.prepare --corpus="$recordings/arctic/slt" --corpus="$clips" --corpus_share=0.6 --audio=16k \
    --data_dir="$work/data_waveglow"
  python -m tf_tts.gta --voice="$work/runs/slt" --data_dir="$work/data_waveglow" --output_dir="$work/gta_waveglow"
  train waveglow --preset=waveglow_small --data_dir="$work/gta_waveglow" --init_from="$work/runs/waveglow_plain" \
    --max_steps=2000 --max_minutes=40 --learning_rate=1.5e-3
  pack "$built_in/vocoder/bundled" waveglow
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
  train_on_slt
  python -m tf_tts.gta --voice="$work/runs/slt" --data_dir="$work/data_16k" --output_dir="$work/gta_16k"
  train source_filter_16k --preset=source_filter_small --data_dir="$work/gta_16k" \
    --init_from="$work/runs/source_filter_22k" --max_steps=3500 --learning_rate=7e-4 --source_filter.blur=0.15
  pack "$built_in/vocoder/source_filter-16k" source_filter_16k
}
