/** Calendar dates as YYYY-MM-DD, in the device's time zone. */

export function getToday(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** A day that the later month lacks becomes its last. */
export function addMonths(date: string, monthCount: number): string {
  const [year = 0, month = 1, day = 1] = date.split("-").map(Number);
  const times = [
    Date.UTC(year, month - 1 + monthCount, day),
    Date.UTC(year, month + monthCount, 0),
  ];
  return new Date(Math.min(...times)).toISOString().slice(0, 10);
}
