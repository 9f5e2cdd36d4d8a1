from array import array
from math import log2
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from naturalness.kneser_ney import Twin

from workbench.errors import InputError
from workbench.naturalness.engine import START, STOP, DamagedModelError, NgramModel

SENTENCE = st.lists(st.sampled_from("aaabbcé"), max_size=25)
SENTENCES = st.lists(SENTENCE, max_size=6)
ORDER = st.sampled_from([1, 2, 3, 5, 10, 12])
ARPA = "\\data\\\nngram 1=4\nngram 2=1\nngram 3=1\n\n\\1-grams:\n-99 <s> -0.5\n-1 a -0.25\n-2e0 b\n-0.5 </s>\n\\2-grams:\n-0.1 <s> a -0.125\n\\3-grams:\n-0.2 <s> a b\n\\end\\\n"


def trained(sentences, order):
    model = NgramModel.empty(order)
    for sentence in sentences:
        model.learn(model.add_words(sentence))
    return model


def chances(model, sentence):
    return model.chances(array("I", [START, *model.number(sentence), STOP]), 1)[0]


def reopened(model):
    return NgramModel.from_image(b"".join(model.image()))


@given(SENTENCES, SENTENCE, ORDER)
def test_equals_the_twin(sentences, other, order):
    model, twin = trained(sentences, order), Twin(sentences, order)
    for sentence in (*sentences, other, ["unknown", *other]):
        assert chances(model, sentence) == pytest.approx(twin.chances(sentence), rel=1e-9)
    assert sum(map(model.ngrams, range(1, order + 1))) == len(twin.counts)


@given(SENTENCES, SENTENCES, SENTENCE, ORDER, st.randoms())
def test_changes_to_a_saved_model_equal_counting_afresh(saved, added, other, order, random):
    model, kept = reopened(trained(saved, order)), list(saved)
    for sentence in added:
        model.learn(model.add_words(sentence))
        kept.append(sentence)
        if random.random() < 0.6:
            model.forget(model.number(kept.pop(random.randrange(len(kept)))))
    twin = Twin(kept, order)
    for sentence in (*saved, *added, other):
        assert chances(model, sentence) == pytest.approx(twin.chances(sentence), rel=1e-9)


def test_long_sentences_cross_blocks_and_grow_tables():
    random = Random(1)
    sentences = [[str(int(random.paretovariate(1))) for _ in range(900)] for _ in range(3)]
    model = trained(sentences[:2], 10)
    expected = Twin(sentences[:2], 10).chances(sentences[2][:300] + sentences[0][:300])
    assert chances(model, sentences[2][:300] + sentences[0][:300]) == pytest.approx(expected, rel=1e-9)
    words = array("I", [START, *model.number(sentences[2]), STOP])
    assert model.bits(words) == pytest.approx(-sum(map(log2, chances(model, sentences[2]))))


@settings(max_examples=40)
@given(SENTENCES.filter(any), SENTENCE, ORDER)
def test_an_arpa_file_gives_the_same_chances(tmp_path_factory, sentences, forgotten, order):
    path, model = tmp_path_factory.getbasetemp() / "model.arpa", reopened(trained([forgotten, *sentences], order))
    model.forget(model.number(forgotten))
    model.write_arpa(path)
    read = NgramModel.from_arpa(path)
    for sentence in (*sentences, sentences[0][::-1]):
        assert chances(read, sentence) == pytest.approx(chances(model, sentence), rel=1e-4)


def test_reads_a_pruned_arpa_file_as_windows_saves_it(tmp_path):
    (tmp_path / "a").write_bytes(ARPA.replace("\n", "\r\n").encode("utf-8-sig"))
    model = NgramModel.from_arpa(tmp_path / "a")
    assert chances(model, ["a", "b"]) == pytest.approx([10**-0.1, 10**-0.2, 10**-0.5])
    assert chances(model, ["a", "a", "b"])[1:3] == pytest.approx([10 ** (-0.125 - 0.25 - 1), 10 ** (-0.25 - 2)])
    assert model.perplexity([["a", "unknown"]]) == pytest.approx(10 ** ((0.1 + 0.5) / 2))


@pytest.mark.parametrize(
    ("old", "new", "line"), [("-1 a", "x a", 8), ("1=4", "1=5", 11), ("\\end\\\n", "", 14), ("-0.1", "0.1", 12)]
)
def test_names_the_line_of_a_bad_arpa_file(tmp_path, old, new, line):
    (tmp_path / "a").write_text(ARPA.replace(old, new))
    with pytest.raises(InputError, match=f"line {line}\\."):
        NgramModel.from_arpa(tmp_path / "a")


def test_recalls_and_compares():
    model = trained([list("abcd"), list("xbcy"), list("abce")], 4)
    assert (model.recall(model.number("xbc")), model.recall(model.number("abc"))) == ("y", None)
    costs = model.compare(model.number("x"), model.number("ab"), model.number("c"))
    assert costs == [model.bits(model.number(words), 1) for words in ("xac", "xbc")]


def test_refuses_a_damaged_image_and_a_sentence_never_learned():
    image = b"".join(trained(["abc"], 3).image())
    for damaged in (image[:-1], b"\1" + image[1:], image[:100]):
        with pytest.raises(DamagedModelError):
            NgramModel.from_image(damaged)
    model = NgramModel.from_image(image)
    with pytest.raises(DamagedModelError):
        model.forget(model.add_words("z"))
