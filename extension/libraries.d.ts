// The files that hatch_build.py adds have the types of their packages.

declare module "*/ort.wasm.bundle.min.mjs" {
  export * from "onnxruntime-web";
}

declare module "*/tokenizers.mjs" {
  export * from "@huggingface/tokenizers";
}
