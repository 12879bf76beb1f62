"""A verdict or a note appears once in a cell's output, in a real kernel."""

import pytest
from jupyter_client.manager import start_new_kernel

SETUP = "import regression_utils as ru\ndef to_dollars(profit): return profit * 10_000"
CALLS = {
    "ru.check(to_dollars)": "Passed: to_dollars",
    "ru.check_answer('penguin_count', 1)": "Not right yet",
    "ru.hint('cost')": "Hint ",
    "ru.solution('cost')": "One way to write",
    "ru.progress()": " passed in ",
}


@pytest.fixture(scope="module")
def execute_cell():
    """Return a function that runs a cell, and returns each output's type and plain text."""

    def execute(source):
        messages = []
        reply = client.execute_interactive(source, output_hook=messages.append, timeout=60)
        assert reply["content"]["status"] == "ok", reply["content"]
        return [
            (each["msg_type"], each["content"].get("text") or each["content"]["data"]["text/plain"])
            for each in messages
            if each["msg_type"] in ("stream", "display_data", "execute_result")
        ]

    manager, client = start_new_kernel()
    try:
        execute(SETUP)
        yield execute
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.mark.parametrize(("call", "title"), CALLS.items())
def test_result_appears_once(execute_cell, call, title):
    for template, expected_types in {
        "CALL": ["execute_result"],
        "CALL\nprint('after')": ["display_data"],
        "result = CALL": ["display_data"],
        "result = CALL\nresult": ["execute_result"],
        "CALL;": ["display_data"],
        "print(CALL)": ["stream"],
        "result = CALL\nprint(f'{result}')": ["stream"],
        "display(CALL)": ["display_data"],
        "[CALL]": ["execute_result"],
        "for _ in 1, 2: CALL": ["display_data", "display_data"],
        "pass": [],
    }.items():
        outputs = execute_cell(template.replace("CALL", call))
        types = [kind for kind, text in outputs for _ in range(text.count(title))]
        assert types == expected_types, template


def test_results_are_in_order_with_other_output(execute_cell):
    outputs = execute_cell("ru.hint('cost')\nprint('between')\nru.check(to_dollars)")
    assert [text[:4] for _, text in outputs] == ["Hint", "betw", "✓ Pa"]


def test_display_inside_a_checked_function_is_captured(execute_cell):
    source = "def cost(beta, x, y):\n    for i in range(200): display(i)\nru.check(cost)"
    [(_, text)] = execute_cell(source)
    assert "it printed:\n```\n0\n1\n" in text


def test_check_inside_a_function_that_is_called_in_a_loop_appears_once(execute_cell):
    source = "def cost(beta, x, y):\n    ru.check(cost)\nfor _ in range(50): cost(0, 0, 0)"
    [(_, text)] = execute_cell(source)
    assert "`ru.check` is indented" in text
