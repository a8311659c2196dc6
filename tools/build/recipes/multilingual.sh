# Sourced by build_voices: the model of Spanish, French, Italian, Portuguese and German, which begins from the English one.

build_multilingual() {
  local data=(--audio=22k --trim_db=60 --language=mul --validation_share=0.01 --test_share=0)
  read_with_kokoro 3600
  with_teacher multilingual read_languages "$work/kokoro-js/voices" "$work/multilingual"
  use_environment .venv --editable ".[espeak]"
  for name in kore michael; do
    python -m tools.build.multilingual_corpus "$work/kokoro/$name" en-US "$work/multilingual/$name" --clips=130
  done
  local recipe=(--preset=duration_speakers --text.units=espeak --precision=bfloat16 --samples=0)

  # German comes later, so that the first run can measure how well the model learns a language that it never heard.
  python -m tf_tts.prepare "${data[@]}" --corpus="$work/multilingual" --data_dir="$work/data_without_german"
  train without_german "${recipe[@]}" --data_dir="$work/data_without_german" --init_from="$built_in/voice/english" \
    --duration.adversarial_weight=0 --learning_rate=4e-3 --min_learning_rate=1.5e-3 --max_steps=3000

  python -m tools.build.multilingual_corpus "$recordings/kerstin" de "$work/german/kerstin"
  python -m tf_tts.prepare "${data[@]}" --corpus="$work/multilingual" --corpus="$work/german/kerstin" \
    --data_dir="$work/data_multilingual"
  recipe+=(--data_dir="$work/data_multilingual")
  train multilingual_plain "${recipe[@]}" --init_from="$work/runs/without_german" --learning_rate=3.5e-3 \
    --min_learning_rate=8e-4 --max_steps=4500
  train multilingual "${recipe[@]}" --init_from="$work/runs/multilingual_plain" --max_steps=1200 --batch_size=8 \
    --buckets=3 --learning_rate=8e-4 --warmup_steps=20 --beta1=0.8 --duration.adversarial_weight=0.1
  pack voices/multilingual multilingual

  local -A texts=(
    [de]="Diese Stimme braucht nur 1 Prozessorkern. Hast du das gewusst?"
    [es]="Esta voz solo necesita 1 núcleo del procesador. ¿Lo sabías?"
    [fr]="Cette voix ne pèse que 12 Mo. Vous le saviez ?"
    [it]="A questa voce basta 1 processore. Lo sapevi?"
    [pt]="Esta voz só precisa de 1 núcleo do processador. Você sabia?"
  )
  for code in "${!texts[@]}"; do
    use_environment .venv --editable "./voices/$code"
    for name in $(sed -n 's/ = "tf_tts_voice_..".*//p' "voices/$code/pyproject.toml"); do
      python -m tf_tts.synthesize --voice="$name" --text="${texts[$code]}" --output="docs/samples/$name.mp3"
    done
  done
}
