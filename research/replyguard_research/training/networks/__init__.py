"""The networks: how they are built, fitted and written as ONNX."""
