import { expect, test } from "vitest";
import { JobScheduler } from "../../web/src/engine/scheduler";
import { FakeEngine, runTicks } from "./tab";

function createScheduler() {
  const events: string[] = [];
  const scheduler = new JobScheduler(new FakeEngine(), ({ key }) => events.push(`failed ${key}`));
  const createJob = (key: string, priority: number) => ({
    key,
    priority,
    async run() {
      events.push(`started ${key}`);
      await runTicks(1);
      if (key === "bad") throw new Error();
      return () => events.push(`stored ${key}`);
    },
  });
  return { scheduler, events, createJob };
}

test("an urgent job interrupts another, which then runs again and stores one outcome", async () => {
  const { scheduler, events, createJob } = createScheduler();
  scheduler.setJobs([createJob("listed", 1)]);
  scheduler.setJobs([createJob("listed", 1), createJob("shown", 0)]);
  await runTicks(9);
  expect(events.join()).toBe(
    "started listed,started shown,stored shown,started listed,stored listed",
  );
});

test("a withdrawn job stores nothing, and a failure does not stop the next", async () => {
  const { scheduler, events, createJob } = createScheduler();
  scheduler.setJobs([createJob("old", 1)]);
  scheduler.setJobs([createJob("bad", 1), createJob("next", 1)]);
  await runTicks(9);
  expect(events.join()).toBe("started old,started bad,failed bad,started next,stored next");
});
