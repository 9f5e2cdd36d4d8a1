from words import commonest, count_words, longest_word

TEXT = "The cat saw the other cat and the dog"


def test_counting_ignores_case():
    assert count_words("Row row row your boat") == {"row": 3, "your": 1, "boat": 1}
    assert count_words("") == {}


def test_the_first_of_the_longest_wins():
    assert longest_word(TEXT) == "other"
    assert longest_word("one two") == "one"


def test_ties_are_alphabetical():
    assert commonest(TEXT) == ["the", "cat", "and"]
    assert commonest(TEXT, how_many=1) == ["the"]
