from dermalens.hosts.native.processes import map_with_progress


def test_an_item_that_kills_its_process_stops_no_other():
    def line(number):
        return "__import__('os')._exit(1)" if number in (2, 3, 11) else f"{number}"

    answers = map_with_progress(eval, [*map(line, range(14))], jobs=2, on_crash=lambda _: None)
    assert list(answers) == [0, 1, None, None, 4, 5, 6, 7, 8, 9, 10, None, 12, 13]
