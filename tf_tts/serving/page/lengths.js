// Lengths of time, as people write them.
export const counted = (number, unit) => `${number.toLocaleString("en")} ${unit}${number === 1 ? "" : "s"}`;

// "23:27"
export function asClock(seconds) {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

// "23 minutes 27 seconds"
export function inWords(seconds) {
  const whole = Math.round(seconds);
  const [minutes, rest] = [Math.floor(whole / 60), whole % 60];
  return [minutes && counted(minutes, "minute"), (rest || !minutes) && counted(rest, "second")].filter(Boolean).join(" ");
}
