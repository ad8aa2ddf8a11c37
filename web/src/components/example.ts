const NAME = "synthetic-example.jpg";

/** The drawn lesion that ships with the page. Undefined if it cannot be downloaded. */
export async function fetchExample(): Promise<File | undefined> {
  const response = await fetch(new URL(NAME, import.meta.url)).catch(() => undefined);
  const content = response?.ok && (await response.blob().catch(() => undefined));
  return content ? new File([content], NAME) : undefined;
}
