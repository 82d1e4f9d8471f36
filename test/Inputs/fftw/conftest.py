import pytest
from libraries import ours


@pytest.fixture(params=["f64", "f32"])
def fftw(request):
    with ours(request.param).afresh() as library:
        yield library
