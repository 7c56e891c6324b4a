import pytest
from scipy.stats import binomtest
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint

from cotscope.statistics.intervals import Rate, percent, sign_test, wilson


@pytest.mark.parametrize("n", [1, 2, 7, 40, 1001, 100_000])
def test_wilson_agrees_with_statsmodels(n):
    for k in {0, 1, n // 3, n // 2, n - 1, n}:
        assert wilson(k, n) == pytest.approx(proportion_confint(k, n, method="wilson"), abs=1e-12)


@pytest.mark.parametrize(
    ("wins", "losses"), [(0, 1), (5, 0), (3, 3), (2, 11), (40, 61), (700, 100), (20_000, 20_400)]
)
def test_the_paired_test_agrees_with_scipy_and_statsmodels(wins, losses):
    p = sign_test(wins, losses)
    assert p == pytest.approx(binomtest(wins, wins + losses).pvalue, rel=1e-8, abs=0)
    assert p == pytest.approx(mcnemar([[9, wins], [losses, 4]], exact=True).pvalue, rel=1e-8, abs=0)


def test_no_difference_is_no_evidence():
    assert sign_test(0, 0) == 1


def test_repeats_do_not_narrow_the_interval():
    assert Rate.over([(50, 50)] * 3 + [(0, 50)] * 7).interval == Rate.of(3, 10).interval


def test_each_problem_weighs_the_same():
    assert Rate.over([(99, 99), (0, 1)]).share == 0.5


@pytest.mark.parametrize(
    ("rate", "text"),
    [
        (Rate.of(3, 10), "3 of 10 (30%, 95% interval 11–60%)"),
        (Rate.over([(5, 5)]), "5 of 5 on 1 problem (100%, 95% interval 21–100%)"),
        (Rate.of(0, 0), "0 of 0"),
    ],
)
def test_the_phrase(rate, text):
    assert str(rate) == text


def test_rounding_never_claims_all_or_none():
    assert [percent(share) for share in (0, 0.001, 0.999, 1)] == ["0%", "<1%", ">99%", "100%"]
