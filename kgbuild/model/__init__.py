"""The networks, their training and their inference. Only this package imports torch."""

import os

# Each library reads its variable once, as it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Or ONNX Runtime reports to its makers.
os.environ.setdefault("TORCH_CPP_LOG_LEVEL", "ERROR")  # The exporter warns of what it then solves.
