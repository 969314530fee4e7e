"""Retrain the segmenter and write it as an ONNX file."""

import argparse
import math
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from detection.training.segmenter.recipes import RECIPES


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m detection.training", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the sets named in the model card")
    parser.add_argument("--out", type=Path, required=True, help="the ONNX file; float weights are put beside it")
    parser.add_argument("--recipe", choices=RECIPES, default="shipped")
    parser.add_argument("--steps", type=int, help="instead of the recipe's number")
    parser.add_argument("--minutes", type=float, default=math.inf, help="finish within this long, in fewer steps")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--device", help="cpu or cuda (default: cuda if there is one)")
    parser.add_argument("--encoder", type=Path, help="the pretrained encoder (default: from the Hugging Face hub)")
    parser.add_argument("--start-from", type=Path, help="the float weights of an earlier run, to train further")
    options = parser.parse_args(arguments)
    if options.minutes <= 0 or (options.steps is not None and options.steps <= 0):
        parser.error("--steps and --minutes must be above zero")
    recipe = RECIPES[options.recipe]

    try:
        from detection.training.segmenter.run import retrain

        retrain(
            replace(recipe, steps=options.steps or recipe.steps),
            options.data,
            options.out,
            minutes=options.minutes,
            seed=options.seed,
            device=options.device,
            encoder=options.encoder,
            start_from=options.start_from,
            report=partial(print, flush=True),
        )
    except ModuleNotFoundError as error:
        sys.exit(f"{error}. Training needs more libraries: pip install -e '.[train]'")
    except FileNotFoundError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
