import subprocess
import sys

import pytest

from detection import methods


@pytest.mark.parametrize("name", methods.METHODS)
def test_a_method_is_built_once(name):
    method = methods.load(name, threads=1)
    assert method is methods.load(name=name, threads=1)
    assert 0 < method.low <= method.high <= 255


def test_an_unknown_name_is_refused_with_the_choices():
    with pytest.raises(ValueError, match=r"'magic'.*segmenter"):
        methods.load("magic", threads=1)


def test_listing_the_methods_loads_no_runtime():
    script = "import sys, detection.methods; assert not {'onnxruntime', 'torch'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
