"""Compiles animatricks/core/maths/_kernels.c into the wheel. With no C compiler it is pure Python, and slower."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from setuptools import Distribution, Extension
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

MODULE = "animatricks.core.maths._kernels"
# Fused multiply-adds would make the bytes of a shot depend on the processor.
FLAGS = [] if os.name == "nt" else ["-O3", "-fno-math-errno", "-fno-trapping-math", "-ffp-contract=off", "-g0"]


class KernelsHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        source = Path(self.root, *MODULE.split(".")).with_suffix(".c")
        extension = Extension(MODULE, [str(source)], [np.get_include()], extra_compile_args=FLAGS)
        command = build_ext(Distribution({"ext_modules": [extension]}))
        with tempfile.TemporaryDirectory() as objects:
            command.build_lib, command.build_temp, command.force = self.root, objects, True
            command.ensure_finalized()
            try:
                command.run()
            except (BaseError, CCompilerError) as error:
                self.app.display_warning(f"The compiled kernels are left out, so baking will be slower: {error}")
                return
        if version != "editable":
            build_data["artifacts"].append(Path(command.get_ext_filename(MODULE)).as_posix())
            build_data.update(pure_python=False, infer_tag=True)
