import type { Lesion, Photo, Visit } from "../state/record";
import { usePicture } from "../viewer/usePicture";
import { useGuide } from "./context";

const findCloseUp = ({ photos }: Visit) =>
  photos.find(({ role }) => role !== "overview") ?? photos[0];

/** One photo of each visit that has any, earliest first. */
export const listSeries = ({ visits }: Lesion) =>
  visits.flatMap((visit) => {
    const photo = findCloseUp(visit);
    return photo ? { date: visit.date, photo } : [];
  });

export function usePhotoUrl(photo?: Photo): string | undefined {
  const { engine, record } = useGuide();
  return usePicture(engine, photo && record.images[photo.id], true);
}

export function Picture({ photo }: { photo: Photo }) {
  return <img class="picture" src={usePhotoUrl(photo)} alt={useGuide().words.photo.yours} />;
}
