"""ONNX Runtime, files, processes, Dask and encryption."""
