// What a user does and sees in the page.

import type { Locator, Page } from "playwright-core";

export interface DataFile {
  name: string;
  buffer: Buffer;
}

export class User {
  constructor(readonly page: Page) {}

  get editor(): Locator {
    return this.page.getByRole("textbox", { name: "Spec", exact: true });
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  param(name: string): Locator {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  /** Waits until the element shows this text. */
  async sees(selector: string, text: string | RegExp): Promise<void> {
    await this.page.locator(selector).filter({ hasText: text, visible: true }).first().waitFor();
  }

  text(selector: string): Promise<string> {
    return this.page.locator(selector).innerText();
  }

  async spec(): Promise<string> {
    return (await this.editor.locator(".cm-line").allTextContents()).join("\n");
  }

  async choose(label: string): Promise<void> {
    await this.page.getByRole("combobox").selectOption({ label });
    await this.page.waitForFunction(
      (name) => document.title.startsWith(`${name} –`),
      label.replace(/ \(.*/, ""),
    );
  }

  async write(spec: string): Promise<void> {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(spec);
  }

  /** Waits for the run to end, and gives the answer's heading. */
  async answer(): Promise<string> {
    await this.page.locator("#answer[data-tone]:not([data-tone=busy])").waitFor();
    return this.text("#status");
  }

  async ask(question: string): Promise<string> {
    await this.button(question).click();
    return this.answer();
  }

  async pick(button: string, ...files: DataFile[]): Promise<void> {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button(button).click()]);
    await chooser.setFiles(files.map((file) => ({ ...file, mimeType: "application/octet-stream" })));
  }

  async drop(selector: string, ...files: DataFile[]): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle(
      (files) => {
        const transfer = new DataTransfer();
        for (const { name, bytes } of files) transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      },
      files.map(({ name, buffer }) => ({ name, bytes: [...buffer] })),
    );
    await this.page.dispatchEvent(selector, "drop", { dataTransfer });
  }

  async download(button: string): Promise<{ name: string; text: string }> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    const chunks = (await (await download.createReadStream()).toArray()) as Buffer[];
    return { name: download.suggestedFilename(), text: Buffer.concat(chunks).toString() };
  }

  async share(): Promise<string> {
    await this.button("Share").click();
    return this.page.getByLabel("Link to this spec").inputValue();
  }
}
