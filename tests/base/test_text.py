import pytest

from recorder.base.text import decode


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("a0: Type 水印", "gbk"), ("Café", "utf-8"), ("Нажмите ОК", "utf-8"), ("水印", "utf-8"), ("Ωμέγα", "utf-8")],
)
def test_short_text_is_not_taken_for_another_encoding(text, encoding):
    assert decode(text.encode(encoding), "plan.txt") == text
