"""The ONNX files, their calibration and card, and how a stage asks its host to run one."""
