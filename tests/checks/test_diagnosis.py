"""A mistake is named only if every trial matches it."""

from dataclasses import replace

import pytest

from tests.checks.homework import evaluate, get_model_answer
from tutorlib.checks import Mistake, format_text, load_exercise

EXERCISE = load_exercise("hw02.purity")


def diagnose_answer(function, **fields):
    mistake = Mistake("doubled", "twice the purity", "Halve it.", **fields)
    return evaluate(replace(EXERCISE, mistakes=[mistake]), function, enforce_bans=False)


def compute_double(truth, found):
    return 2 * get_model_answer(EXERCISE)(truth, found)


def raise_on_one_cluster(truth, found):
    if len(set(found)) == 1:
        raise ValueError
    return compute_double(truth, found)


def test_a_prediction_names_a_cause():
    verdict = diagnose_answer(
        compute_double, predicts=lambda trial: 2 * trial.truth.compute_share()
    )
    assert "Likely mistake: twice the purity" in format_text(verdict)
    assert not verdict.needs_hint
    assert not diagnose_answer(
        compute_double, predicts=lambda t: 3 * t.truth.compute_share()
    ).mistake


@pytest.mark.parametrize("ignores_errors", [False, True])
def test_a_trial_that_raised_matches_only_if_it_is_ignored(ignores_errors):
    def predict_double(trial):
        return (
            trial.result
            if trial.error and ignores_errors
            else 2 * trial.truth.compute_share()
        )

    verdict = diagnose_answer(raise_on_one_cluster, predicts=predict_double)
    assert bool(verdict.mistake) == ignores_errors


def test_a_prediction_needs_an_incorrect_result():
    assert not diagnose_answer(lambda *args: 1 / 0, predicts=lambda t: t.result).mistake


def test_one_predicate_of_a_tuple_must_hold_for_every_trial():
    halves = (lambda trial: len(trial.args[0]) < 30, lambda t: len(t.args[0]) >= 30)
    assert not diagnose_answer(compute_double, shows=halves).mistake
    assert diagnose_answer(compute_double, shows=(*halves, lambda t: t.wrong)).mistake


def test_an_error_in_one_variant_rules_out_only_that_variant():
    variants = (
        lambda trial: 1 / 0,
        lambda t: 3 * t.truth.compute_share(),
        lambda t: 2 * t.truth.compute_share(),
    )
    assert diagnose_answer(compute_double, predicts=variants).mistake
    assert not diagnose_answer(compute_double, predicts=variants[:2]).mistake


def test_a_mistake_may_have_its_own_comparison():
    fields = {
        "predicts": lambda trial: trial.truth.compute_share(),
        "same": lambda a, b: a > b,
    }
    assert diagnose_answer(compute_double, **fields).mistake
