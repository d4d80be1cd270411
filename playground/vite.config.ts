import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses, so that the page works from any folder of any host.
  base: "./",
  build: { modulePreload: false, chunkSizeWarningLimit: 700 },
  preview: { host: "127.0.0.1" },
});
