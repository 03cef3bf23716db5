"""The second opinion: wav2vec 2.0, which spells out what it hears."""

GRAPH_FILE, WEIGHTS_FILE = "graph.onnx", "weights.bin"
