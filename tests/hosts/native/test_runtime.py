import os
import subprocess
import sys

import pytest

from tools.synthetic import draw_lesion

ANALYSE_AFTER_MAIN_THREAD = """
import sys, threading
from dermalens import analyse

def print_result():
    threading.main_thread().join()
    print(analyse(sys.argv[1]).to_dict())

threading.Thread(target=print_result).start()
"""


@pytest.fixture
def photo_path(tmp_path):
    draw_lesion()[0].save(path := tmp_path / "lesion.png")
    return path


def analyse_in_subprocess(photo_path, *, thread_count):
    environment = os.environ | {"OMP_NUM_THREADS": str(thread_count)}
    command = [sys.executable, "-c", ANALYSE_AFTER_MAIN_THREAD, photo_path]
    return subprocess.check_output(command, env=environment, text=True)


def test_result_is_the_same_on_any_number_of_threads_and_after_the_main_thread(photo_path):
    expected = analyse_in_subprocess(photo_path, thread_count=1)

    assert "'status': 'ok'" in expected
    assert analyse_in_subprocess(photo_path, thread_count=3) == expected
