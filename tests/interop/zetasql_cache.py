"""Import this before ZetaSQL, which otherwise spends half a minute compiling its WebAssembly at every start."""

import json
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile

import wasmtime


class CachingConfig(wasmtime.Config):
    def __init__(self):
        super().__init__()
        folder = Path(sys.prefix, "compiled-wasm")
        with NamedTemporaryFile("w", suffix=".toml") as settings:
            print(f"[cache]\ndirectory = {json.dumps(str(folder))}", file=settings, flush=True)
            self.cache = settings.name


wasmtime.Config = CachingConfig
