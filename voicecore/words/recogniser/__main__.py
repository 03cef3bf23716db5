"""Converts the weights in the first argument into the folder in the second, and tests them."""

import shutil
import sys
from pathlib import Path

from voicecore.words.recogniser import GRAPH_FILE, WEIGHTS_FILE
from voicecore.words.recogniser.conversion import convert
from voicecore.words.recogniser.letters import Recogniser

if __name__ == "__main__":
    weights, folder = map(Path, sys.argv[1:])
    convert(weights, folder)
    shutil.copymode(folder / GRAPH_FILE, folder / WEIGHTS_FILE)  # onnx makes it private.
    Recogniser(folder)
