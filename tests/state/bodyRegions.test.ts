import { expect, test } from "vitest";
import {
  BODY_VIEWS,
  computeCentre,
  describeRegion,
  locatePin,
} from "../../web/src/components/bodyRegions";
import { addMonths } from "../../web/src/state/dates";

const findRegion = (view: string, description: string) =>
  BODY_VIEWS[view].regions.find((region) => describeRegion(region) === description);

test.each([
  ["front", "left forearm", "limb", "right"],
  ["back", "back of the left forearm", "limb", "left"],
  ["back", "back of the left hand", "limb", "left"],
  ["head", "left lower eyelid", "eyelid", "right"],
  ["hands", "nail of the left thumb", "nail", "left"],
  ["feet", "left sole", "palm_sole", "left"],
])(
  "in the view %s, the %s has the site %s, on the viewer's %s",
  (view, description, site, half) => {
    const region = findRegion(view, description);
    const pin = locatePin(view, region, computeCentre(region));
    expect([pin.site, pin.side, pin.location.x < 0.5 ? "left" : "right"]).toEqual([
      site,
      "left",
      half,
    ]);
  },
);

test("a pin on the spine is in the midline", () => {
  const pin = locatePin("back", findRegion("back", "upper back, left side"), [99, 100]);
  expect([pin.side, pin.location.description]).toEqual(["midline", "Upper back, midline"]);
});

test("a recall never slips into the month after", () => {
  expect([addMonths("2027-11-30", 3), addMonths("2027-01-07", 12)]).toEqual([
    "2028-02-29",
    "2028-01-07",
  ]);
});
