"""Runs SciPy's own tests of scipy.fft with the backend set. The arguments go to pytest."""

import sys

import pytest
import scipy.fft

import spiral


class Backend:
    """Counts the calls that the backend serves."""

    __ua_domain__ = spiral.scipy_backend.__ua_domain__
    served = returned = 0

    @classmethod
    def __ua_function__(cls, method, args, kwargs):
        result = spiral.scipy_backend.__ua_function__(method, args, kwargs)
        cls.served += result is not NotImplemented
        cls.returned += result is NotImplemented
        return result


# Unlike set_backend, this reaches the threads and processes that tests start.
scipy.fft.set_global_backend(Backend)
scipy.fft.register_backend("scipy")

if __name__ == "__main__":
    status = pytest.main(
        ["-q", "-p", "no:cacheprovider", "--pyargs", "scipy.fft.tests", *sys.argv[1:]]
    )
    print(f"The backend served {Backend.served} calls, and handed back {Backend.returned}")
    sys.exit(status or Backend.served == 0)
