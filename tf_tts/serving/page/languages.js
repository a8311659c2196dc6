// A language's name, and something to say in it. A trained voice may have any tag, even one that is not well-formed.
const NAMES = new Intl.DisplayNames("en", { type: "language", languageDisplay: "standard", fallback: "none" });
const SAMPLES = new Map(Object.entries({
  de: "Guten Tag! So klinge ich, wenn ich einen Text vorlese.",
  en: "Hello! This is how I sound when I read your text.",
  es: "¡Hola! Así suena mi voz cuando leo un texto.",
  fr: "Bonjour ! Voici ma voix quand je lis votre texte.",
  it: "Ciao! Questa è la mia voce quando leggo un testo.",
  pt: "Olá! Esta é a minha voz quando leio um texto.",
}));

function locale(tag) {
  try {
    return new Intl.Locale(tag.replaceAll("_", "-"));
  } catch {
    return new Intl.Locale("mis"); // the code for a language that has none
  }
}

export const languageName = (tag) => NAMES.of(locale(tag).baseName) ?? "another language";

// In a language that has no sentence here, the days of the week, which the browser knows.
export function sampleText(tag) {
  const weekday = new Intl.DateTimeFormat(locale(tag), { weekday: "long" });
  const days = [1, 2, 3, 4, 5].map((day) => weekday.format(new Date(2024, 0, day)));
  return SAMPLES.get(locale(tag).language) ?? `${days.join(", ")}.`;
}
