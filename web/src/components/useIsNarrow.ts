import { useEffect, useState } from "preact/hooks";

const query = matchMedia("(max-width: 55.99rem)"); // as in the style sheets

/** Whether the page has a phone's single column. */
export function useIsNarrow(): boolean {
  const [isNarrow, setIsNarrow] = useState(query.matches);
  useEffect(() => {
    const update = () => setIsNarrow(query.matches);
    query.addEventListener("change", update);
    return () => query.removeEventListener("change", update);
  }, []);
  return isNarrow;
}
