"""PyTorch scripts that make the ONNX files in `dermalens.models`. See docs/training.md."""
