// A test that is one visit to the page, by a browser that has never seen it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { BrowserContextOptions } from "playwright-core";
import { openSite } from "./browser.ts";
import { User } from "./user.ts";

export const site = await openSite();
after(site.close);

/** It also fails if the page throws, logs an error, opens a dialog, or asks for what is not its own. */
export function visit(
  name: string,
  act: (user: User) => Promise<void>,
  options: BrowserContextOptions = {},
): void {
  test(name, async () => {
    const context = await site.browser.newContext(options);
    context.setDefaultTimeout(30_000);
    const faults: string[] = [];
    const own = [site.url, `blob:${new URL(site.url).origin}/`, "data:"];
    context.on("request", (request) => {
      if (!own.some((start) => request.url().startsWith(start))) faults.push(`asked for ${request.url()}`);
    });
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("dialog", (dialog) => faults.push(`a dialog said ${dialog.message()}`));
    try {
      const user = new User(await context.newPage());
      await user.page.goto(site.url);
      await user.sees("#status", "Solution 1");
      await act(user);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}
